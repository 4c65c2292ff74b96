/* Numbering a forest depth first, so that an entity's descendants are one range of the numbers. */
#include "ecs/base/hash.h"
#include "ecs/query/walk.h"

/* Its number is the entity's own, and then the one after its last descendant's. */
static map_entry *range_of(const run_store *numbered, uint32_t slot)
{
    return map_find(&numbered->map, (uint64_t)slot + 1);
}

static void push(query_run *run, u32_array *stack, uint32_t slot)
{
    if (!ARRAY_PUSH(run->world->allocator, stack, slot))
        run_fail(run, ECS_ERR_NO_MEMORY);
}

/* Each entity stays on the stack until its descendants are done, and so is on top twice. */
static void number_tree(query_run *run, direction down, uint32_t root, run_store *numbered)
{
    u32_array *stack = &numbered->slots;
    stack->count = 0;
    push(run, stack, root);
    while (stack->count > 0 && run_goes_on(run)) {
        uint32_t slot = stack->items[stack->count - 1];
        uint32_t next = (uint32_t)numbered->map.count;
        map_entry *range = range_of(numbered, slot);
        if (range) {
            range->number |= next;
            stack->count--;
        } else if ((range = run_remember(run, numbered, (uint64_t)slot + 1))) {
            range->number = pair_key(next, 0);
            const edge_list *children = direction_list(run->world, down, slot);
            for (uint32_t i = 0; children && i < children->count; i++)
                push(run, stack, list_halves(children)[i].other);
        }
    }
}

void forest_number(query_run *run, const definition *relation, run_store *numbered)
{
    direction down = {relation, .is_backwards = true};
    const u32_array *parents = direction_roster(down);
    for (size_t i = 0; i < parents->count && run_charge(run, 1); i++) {
        if (read_first_target(run->world, relation, parents->items[i]) == NO_SLOT)
            number_tree(run, down, parents->items[i], numbered);
    }
}

bool forest_is_below(const run_store *numbered, uint32_t lower, uint32_t upper)
{
    const map_entry *inner = range_of(numbered, lower);
    const map_entry *outer = range_of(numbered, upper);
    return inner && outer && inner->number >> 32 > outer->number >> 32 &&
           inner->number >> 32 < (uint32_t)outer->number;
}
