/* The set of slots, on both sides of where it turns from a map into bits. */
#include "ecs/query/slot_set.h"
#include "ecs/world.h"
#include "tests/support/fixture.h"

enum {
    ENTITIES = 64 * 100 - 1, /* so that the last slot's bit starts a word */
    STRIDE = 101,            /* which has no factor in common with that */
};

static bool add(fixture *f, slot_set *set, uint32_t slot)
{
    cr_assert(slot_set_reserve(&f->world->entities, set));
    return slot_set_add(set, slot);
}

WORLD_TEST(slot_set, each_slot_is_new_once)
{
    for (int i = 0; i < ENTITIES; i++)
        spawn(f, NULL);
    slot_set set = {0};
    cr_assert(add(f, &set, NO_SLOT));
    cr_assert_eq(set.bits.count, 0, "one member costs a bit for every entity");
    for (uint32_t i = 0; i < ENTITIES; i++) {
        cr_assert_not(slot_set_has(&set, i * STRIDE % ENTITIES));
        cr_assert(add(f, &set, i * STRIDE % ENTITIES));
        cr_assert(slot_set_has(&set, i * STRIDE % ENTITIES));
        cr_assert_not(add(f, &set, i / 2 * STRIDE % ENTITIES));
        cr_assert_not(add(f, &set, NO_SLOT));
    }
    cr_assert_eq(set.few.count, 0);
    for (uint32_t slot = 0; slot < ENTITIES; slot++)
        cr_assert_not(add(f, &set, slot));

    slot_set_clear(f->world->allocator, &set);
    cr_assert(add(f, &set, 0));
    slot_set_clear(f->world->allocator, &set);
}
