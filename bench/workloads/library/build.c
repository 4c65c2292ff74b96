/* The contents that wide/shapes.py and wide/trial.py give a room, through the library. */
#include "bench/workloads/library/build.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_COMPONENTS = 64, /* of one entity */
};

static ecs_id define_with_field(const trial *run, const char *name, ecs_field field)
{
    return define(run->world, (ecs_definition){ECS_COMPONENT, name, &field, 1});
}

ecs_id define_numbered(const trial *run, const char *prefix, size_t number, ecs_kind kind)
{
    char name[ECS_MAX_NAME];
    (void)snprintf(name, sizeof name, "%s%zu", prefix, number);
    return define(run->world, (ecs_definition){kind, name});
}

void build_world(trial *run, ecs_id_space *space, ecs_policy on_delete_target)
{
    const ecs_field coordinates[] = {{"x", ECS_F32}, {"y", ECS_F32}};
    check(ecs_world_create(&(ecs_world_options){.id_space = space}, &run->world));
    run->position = define(run->world, (ecs_definition){ECS_COMPONENT, "Position", coordinates, 2});
    run->health = define_with_field(run, "Health", (ecs_field){"hp", ECS_I32});
    run->theme = define_with_field(run, "Theme", (ecs_field){"hue", ECS_U8});
    run->label = define_with_field(run, "Label", (ecs_field){"text", ECS_STRING});
    run->extra = define(run->world, (ecs_definition){ECS_COMPONENT, "Extra"});
    run->relation =
        define(run->world, (ecs_definition){ECS_RELATION, "R", .on_delete_target = on_delete_target,
                                            .exclusive = run->shape->exclusive,
                                            .acyclic = run->shape->acyclic});
    for (size_t kind = 0; kind < run->shape->kinds; kind++)
        run->tags[kind] = define_numbered(run, "C", kind, ECS_COMPONENT);
}

static void spawn(const trial *run, size_t number, const char *label)
{
    const model *shape = run->shape;
    const vector position = {(float)number, 0};
    const int32_t hp = (int32_t)(number % MARKED_EVERY);
    ecs_value values[MOST_COMPONENTS];
    size_t count = 0;
    values[count++] = (ecs_value){run->position, &position};
    values[count++] = (ecs_value){run->health, &hp};
    if (number == ROOT)
        values[count++] = (ecs_value){run->theme};
    if (shape->has_long_strings && hp == 0)
        values[count++] = (ecs_value){run->label, &label};
    if (shape->has_definitions)
        values[count++] = (ecs_value){run->tags[number % shape->kinds]};
    for (size_t bit = 0; shape->has_archetypes && bit < shape->kinds; bit++) {
        if (number >> bit & 1)
            values[count++] = (ecs_value){run->tags[bit]};
    }

    const ecs_spawn_options options = {shape->names[number], values, count};
    ecs_entity entity = 0;
    check(ecs_spawn(run->world, &options, &entity));
    verify("handle", entity, number);
}

void build_entities(const trial *run)
{
    char label[LABEL_BYTES + 1] = "";
    memset(label, 'a', LABEL_BYTES);
    for (size_t number = ROOT; number <= run->shape->size; number++)
        spawn(run, number, label);
}

void build_edges(const trial *run)
{
    for (size_t i = 0; i < run->shape->edge_count; i++) {
        numbered_edge ends = run->shape->edges[i];
        check(ecs_relate(run->world, trial_entity(run, ends.source), run->relation,
                         trial_entity(run, ends.target), NULL));
    }
}

void build_numbered_relations(const trial *run)
{
    for (size_t kind = 0; run->shape->has_definitions && kind < run->shape->kinds; kind++) {
        ecs_id relation = define_numbered(run, "L", kind, ECS_RELATION);
        check(ecs_relate(run->world, ROOT + 1, relation, ROOT, NULL));
    }
}

void build_all(const trial *run)
{
    build_entities(run);
    build_edges(run);
}

void delete_each(const trial *run)
{
    for (size_t i = 0; i < run->shape->size; i++)
        check(ecs_delete(run->world, run->shape->shuffled[i], NULL));
}

void raise_each(const trial *run)
{
    for (size_t i = 0; i < run->shape->size; i++)
        check(ecs_set(run->world, trial_drawn(run, i), run->position, &(vector){0, 1}));
}
