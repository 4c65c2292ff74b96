/* Cases about transactions: taking them back, reading their changes, hooks and defer scopes. */
#include "bench/workloads/library/cases.h"

/* Only the rollback is timed. */
static void roll_back(trial *run, void (*write)(const trial *run))
{
    uint64_t digest = ecs_world_digest(run->world);
    ecs_transaction tick = ecs_begin(run->world);
    write(run);
    trial_start(run, model_items(run->shape));
    ecs_rollback(run->world, tick);
    trial_stop(run);
    verify("digest", ecs_world_digest(run->world), digest);
}

static void roll_back_building(trial *run)
{
    roll_back(run, build_all);
}

static void roll_back_deletions(trial *run)
{
    roll_back(run, delete_each);
}

/* As a room's commands are: each in a transaction within the tick's. Every other one fails. */
static void nest(trial *run)
{
    size_t size = run->shape->size;
    trial_start_tick(run, size);
    for (size_t i = 0; i < size; i++) {
        ecs_transaction command = ecs_begin(run->world);
        size_t writes = ecs_write_count(run->world);
        check(ecs_set(run->world, trial_drawn(run, i), run->extra, NULL));
        verify("having written", ecs_has_written(run->world, command), true);
        if (i % 2) {
            check(ecs_commit(run->world, command));
        } else {
            ecs_rollback(run->world, command);
            verify("writes", ecs_write_count(run->world), writes);
        }
    }
    trial_stop_tick(run);
    verify("kept", trial_count(run, "Extra"), size / 2);
}

static void count_edge_change(void *context, const ecs_change *change)
{
    row_tally *tally = context;
    tally->edges += change->definition && change->definition->id == tally->run->relation;
}

static void visit_changes(trial *run, void (*write)(const trial *run))
{
    row_tally tally = {run};
    ecs_transaction tick = ecs_begin(run->world);
    write(run);
    trial_start(run, model_items(run->shape));
    check(ecs_changes_visit(run->world, count_edge_change, &tally));
    trial_stop(run);
    check(ecs_commit(run->world, tick));
    verify("edges", tally.edges, run->shape->edge_count);
}

static void visit_building(trial *run)
{
    visit_changes(run, build_all);
}

static void visit_deletions(trial *run)
{
    visit_changes(run, delete_each);
}

static bool wants_all(void *context, const ecs_definition *component)
{
    (void)context;
    (void)component;
    return true;
}

static void count_set(void *context, const ecs_change *change)
{
    *(size_t *)context += change->kind == ECS_CHANGE_SET;
}

static void visit_small_ticks(trial *run)
{
    size_t sets = 0;
    trial_start(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        ecs_transaction tick = ecs_begin(run->world);
        check(ecs_set(run->world, trial_drawn(run, i), run->position, &(vector){0, 1}));
        check(ecs_changes_visit_some(run->world, wants_all, count_set, &sets));
        check(ecs_commit(run->world, tick));
    }
    trial_stop(run);
    verify("sets", sets, SAMPLE);
}

static void count_deletion(void *context, const ecs_deletion *deletion)
{
    *(size_t *)context += deletion->entity != 0;
}

static void list_a_cascade(trial *run)
{
    size_t listed = 0;
    ecs_transaction tick = ecs_begin(run->world);
    check(ecs_delete(run->world, ROOT, NULL));
    trial_start(run, run->shape->rooted + run->shape->edge_count);
    ecs_deletions_visit(run->world, count_deletion, &listed);
    trial_stop(run);
    check(ecs_commit(run->world, tick));
    verify("deletions", listed, run->shape->rooted);
}

static void count_after_each_deletion(trial *run)
{
    trial_start_tick(run, model_items(run->shape));
    for (size_t i = 0; i < run->shape->size; i++) {
        check(ecs_delete(run->world, trial_drawn(run, i), NULL));
        verify("deletions", ecs_deletion_count(run->world), i + 1);
        verify("standing", ecs_deletions_standing(run->world), i);
    }
    trial_stop_tick(run);
}

static void tag_the_changed(ecs_world *world, const ecs_change *change, void *context)
{
    const trial *run = context;
    check(ecs_set(world, change->entity, run->extra, NULL));
}

static void hooks_that_write(trial *run)
{
    ecs_transaction tick = ecs_begin(run->world);
    raise_each(run);
    trial_start(run, 2 * run->shape->size);
    const ecs_hooks hooks = {.on_set = tag_the_changed, .context = run};
    check(ecs_hooks_set(run->world, run->position, &hooks));
    check(ecs_hooks_run(run->world));
    check(ecs_commit(run->world, tick));
    trial_stop(run);
    verify("tagged", trial_count(run, "Extra"), run->shape->size);
}

static void count_known_origin(ecs_world *world, const ecs_change *change, void *context)
{
    *(size_t *)context += ecs_hook_origin(world, change) < ecs_write_count(world);
}

static void origins_of_lost_edges(trial *run)
{
    size_t known = 0;
    const ecs_hooks hooks = {.on_remove = count_known_origin, .context = &known};
    check(ecs_hooks_set(run->world, run->relation, &hooks));
    ecs_transaction tick = ecs_begin(run->world);
    delete_each(run);
    trial_start(run, model_items(run->shape));
    check(ecs_commit(run->world, tick));
    trial_stop(run);
    verify("origins", known, run->shape->edge_count);
    check(ecs_hooks_set(run->world, run->relation, NULL));
}

static void defer(trial *run, void (*write)(const trial *run), size_t entities_left)
{
    trial_start_tick(run, model_items(run->shape));
    ecs_defer_begin(run->world);
    write(run);
    check(ecs_defer_end(run->world));
    trial_stop_tick(run);
    verify("entities", ecs_entity_count(run->world), entities_left);
}

static void defer_edges(trial *run)
{
    defer(run, build_edges, run->shape->size);
    verify("sources", trial_count(run, "R"), run->shape->sources);
}

static void defer_spawns(trial *run)
{
    defer(run, build_entities, run->shape->size);
}

static void defer_deletions(trial *run)
{
    defer(run, delete_each, 0);
}

const library_case change_cases[] = {
    {"ecs_rollback of the building", "all", roll_back_building, GIVEN_DEFINITIONS},
    {"ecs_rollback of deletions", "all", roll_back_deletions},
    {"ecs_begin, ecs_has_written, ecs_write_count, ecs_commit or ecs_rollback, nested", "trees",
     nest},
    {"ecs_changes_visit of the building", "all", visit_building, GIVEN_DEFINITIONS},
    {"ecs_changes_visit of deletions", "all", visit_deletions},
    {"ecs_changes_visit_some of small ticks", "trees", visit_small_ticks},
    {"ecs_deletions_visit", "all", list_a_cascade, .on_delete_target = ECS_DELETE},
    {"ecs_deletion_count, ecs_deletions_standing", "tree", count_after_each_deletion},
    {"ecs_hooks_set, ecs_hooks_run", "trees", hooks_that_write},
    {"ecs_hook_origin", "graphs", origins_of_lost_edges},
    {"ecs_defer_begin, ecs_defer_end around spawns", "trees", defer_spawns, GIVEN_DEFINITIONS},
    {"ecs_defer_begin, ecs_defer_end around edges", "graphs orders", defer_edges, GIVEN_ENTITIES},
    {"ecs_defer_begin, ecs_defer_end around deletions", "graphs", defer_deletions},
    {0},
};
