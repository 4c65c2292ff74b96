/* Following changes, and comparing the outcome with the world. */
#include "tests/support/mirror.h"

#include <string.h>

/* An assertion that passes is too slow to make for every value. */
static void insist(bool condition, const char *fault, ecs_entity entity)
{
    if (!condition)
        cr_assert_fail("%s, on entity %llu", fault, (unsigned long long)entity);
}

static bool holds(const mirror_cell *cell, ecs_entity entity, const void *value, size_t size)
{
    return value ? cell->holder == entity && memcmp(cell->bytes, value, size) == 0 : !cell->holder;
}

static uint32_t index_of(ecs_entity entity)
{
    insist((uint32_t)entity < MIRROR_INDEXES, "the mirror is too small", entity);
    return (uint32_t)entity;
}

void mirror_hear(void *context, const ecs_change *change)
{
    mirror *copy = context;
    for (size_t i = 0; change->definition && i < MIRROR_COMPONENTS && copy->components[i]; i++) {
        if (strcmp(copy->components[i], change->definition->name) != 0)
            continue;
        mirror_cell *cell = &copy->cells[index_of(change->entity)][i];
        size_t size = change->definition->size;
        insist(holds(cell, change->entity, change->before, size), "the old value is wrong",
               change->entity);
        insist(!holds(cell, change->entity, change->after, size), "nothing changed",
               change->entity);
        *cell = (mirror_cell){change->after ? change->entity : 0};
        if (change->after)
            memcpy(cell->bytes, change->after, size);
    }
}

void mirror_hook(ecs_world *world, const ecs_change *change, void *context)
{
    (void)world;
    mirror_hear(context, change);
}

typedef struct {
    mirror *copy;
    ecs_world *world;
    ecs_entity entity;
} intake;

static void take_in_value(void *context, const ecs_definition *component, const void *value)
{
    const intake *from = context;
    mirror_hear(from->copy, &(ecs_change){.kind = ECS_CHANGE_ADD,
                                          .entity = from->entity,
                                          .definition = component,
                                          .after = value});
}

static bool take_in_entities(void *context, const ecs_entity *entities, size_t count)
{
    intake *from = context;
    const ecs_row_visitor row = {.component = take_in_value, .context = from};
    for (size_t i = 0; i < count; i++) {
        from->entity = entities[i];
        insist(ecs_entity_row(from->world, entities[i], &row) == ECS_OK, "there is no row",
               entities[i]);
    }
    return true;
}

void mirror_catch_up(mirror *copy, ecs_world *world)
{
    ecs_entities_visit(world, take_in_entities, &(intake){copy, world});
}

typedef struct {
    const mirror *copy;
    const ecs_world *world;
    size_t component;
} comparison;

static bool compare_living(void *context, const ecs_entity *entities, size_t count)
{
    const comparison *with = context;
    const ecs_definition *type =
        ecs_definition_find(with->world, with->copy->components[with->component]);
    for (size_t i = 0; i < count; i++)
        insist(holds(&with->copy->cells[index_of(entities[i])][with->component], entities[i],
                     ecs_get(with->world, entities[i], type->id), type->size),
               "a change went unheard", entities[i]);
    return true;
}

void assert_mirrors(const mirror *copy, ecs_world *world)
{
    for (size_t i = 0; i < MIRROR_COMPONENTS && copy->components[i]; i++) {
        ASSERT_OK(visit_matches(world, "", compare_living, &(comparison){copy, world, i}));
        for (size_t index = 0; index < MIRROR_INDEXES; index++) {
            ecs_entity holder = copy->cells[index][i].holder;
            insist(!holder || ecs_is_alive(world, holder), "a death went unheard", holder);
        }
    }
}
