/* Cases that spawn, find, read and delete entities. */
#include <stdio.h>
#include <stdlib.h>

#include "bench/workloads/library/cases.h"

static void spawn(trial *run)
{
    trial_start_tick(run, run->shape->size);
    check(ecs_require_room_for(run->world, run->shape->size));
    build_entities(run);
    trial_stop_tick(run);
    verify("entities", ecs_entity_count(run->world), run->shape->size);
}

static void spawn_as(trial *run)
{
    const model *shape = run->shape;
    trial_start(run, shape->size);
    for (size_t i = 0; i < shape->size; i++) {
        const ecs_spawn_options options = {shape->names[shape->shuffled[i]]};
        check(ecs_spawn_as(run->world, &options, shape->shuffled[i]));
    }
    trial_stop(run);
    verify("entities", ecs_entity_count(run->world), shape->size);
}

static void locate(trial *run)
{
    trial_start(run, run->shape->size);
    for (size_t i = 0; i < run->shape->size; i++) {
        ecs_entity entity = trial_drawn(run, i);
        verify("life", ecs_is_alive(run->world, entity), true);
        ecs_location place = ecs_locate(run->world, entity);
        verify("entity", place.entities[place.row], entity);
    }
    trial_stop(run);
}

static void look_up(trial *run)
{
    trial_start(run, run->shape->size);
    for (size_t i = 0; i < run->shape->size; i++) {
        ecs_entity entity = run->shape->shuffled[i];
        const char *name = ecs_name(run->world, entity);
        verify("being named", name != NULL, run->shape->names[entity] != NULL);
        if (name)
            verify("entity", ecs_lookup(run->world, name), entity);
    }
    trial_stop(run);
}

/* A suggestion needs every name to be read. */
static void miss_a_name(trial *run)
{
    char name[ECS_MAX_NAME];
    (void)snprintf(name, sizeof name, "%s?", run->shape->names[MARKED_EVERY]);
    ecs_entity entity = 0;
    trial_start(run, run->shape->size);
    ecs_status status = ecs_lookup_required(run->world, name, &entity);
    trial_stop(run);
    verify("status", status, ECS_ERR_NO_ENTITY);
}

static void visit_all(trial *run)
{
    uint64_t sum = 0;
    trial_start(run, run->shape->size);
    ecs_entities_visit(run->world, sum_entities, &sum);
    trial_stop(run);
    verify("entities", sum, model_sum_of_entities(run->shape));
}

static void visit_rows(trial *run,
                       ecs_status (*visit_row)(ecs_world *, ecs_entity, const ecs_row_visitor *))
{
    row_tally tally = {run};
    const ecs_row_visitor visitor = row_tally_visitor(&tally);
    trial_start(run, model_items(run->shape));
    for (size_t i = 0; i < run->shape->size; i++)
        check(visit_row(run->world, trial_drawn(run, i), &visitor));
    trial_stop(run);
    verify("edges", tally.edges, run->shape->edge_count);
    verify("positions", tally.sum_of_x, model_sum_of_entities(run->shape));
}

static void whole_rows(trial *run)
{
    visit_rows(run, ecs_entity_row);
}

static void declared_rows(trial *run)
{
    visit_rows(run, ecs_entity_declared_row);
}

static void delete_the_living(trial *run)
{
    trial_start_tick(run, model_items(run->shape));
    for (size_t i = 0; i < run->shape->size; i++) {
        ecs_entity entity = trial_drawn(run, i);
        if (ecs_is_alive(run->world, entity))
            check(ecs_delete(run->world, entity, NULL));
    }
    trial_stop_tick(run);
    verify("entities left", ecs_entity_count(run->world), 0);
}

static void delete_together(trial *run)
{
    size_t size = run->shape->size;
    ecs_entity *entities = allocate(size, sizeof *entities);
    for (size_t i = 0; i < size; i++)
        entities[i] = run->shape->shuffled[i];
    size_t deleted = 0;
    trial_start_tick(run, model_items(run->shape));
    check(ecs_delete_many(run->world, entities, size, &deleted));
    trial_stop_tick(run);
    verify("deleted", deleted, size);
    free(entities);
}

static void delete_root(trial *run)
{
    size_t deleted = 0;
    trial_start_tick(run, run->shape->rooted + run->shape->edge_count);
    check(ecs_delete(run->world, ROOT, &deleted));
    trial_stop_tick(run);
    verify("deleted", deleted, run->shape->rooted);
}

static void preview_root(trial *run)
{
    uint64_t count = 0;
    trial_start(run, run->shape->rooted + run->shape->edge_count);
    check(ecs_delete_preview(run->world, &(ecs_entity){ROOT}, 1, count_entities, &count));
    trial_stop(run);
    verify("listed", count, run->shape->rooted);
}

static void refuse_deletions(trial *run)
{
    trial_start_tick(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        ecs_entity target = trial_entity(run, run->shape->shuffled_edges[i].target);
        verify("status", ecs_delete(run->world, target, NULL), ECS_ERR_RESTRICTED);
    }
    trial_stop_tick(run);
}

const library_case entity_cases[] = {
    {"ecs_require_room_for, ecs_spawn", "trees", spawn, GIVEN_DEFINITIONS},
    {"ecs_spawn_as", "tree names", spawn_as, GIVEN_DEFINITIONS},
    {"ecs_is_alive, ecs_locate", "trees", locate},
    {"ecs_name, ecs_lookup", "names long_strings", look_up},
    {"ecs_lookup_required of a missing name", "names long_strings", miss_a_name},
    {"ecs_entities_visit", "trees", visit_all},
    {"ecs_entity_row", "all", whole_rows},
    {"ecs_entity_declared_row", "all", declared_rows},
    {"ecs_delete", "all", delete_the_living},
    {"ecs_delete with cascades", "all", delete_the_living, .on_delete_target = ECS_DELETE},
    {"ecs_delete of the root's cascade", "all", delete_root, .on_delete_target = ECS_DELETE},
    {"ecs_delete refused", "all", refuse_deletions, .on_delete_target = ECS_RESTRICT},
    {"ecs_delete_many", "all", delete_together, .on_delete_target = ECS_RESTRICT},
    {"ecs_delete_preview", "all", preview_root, .on_delete_target = ECS_DELETE},
    {0},
};
