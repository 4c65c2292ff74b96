/* Cases that keep a query's result up to date. */
#include <stdlib.h>

#include "bench/workloads/library/cases.h"

enum {
    ENTITIES_PER_WATCH = 20,
};

typedef struct {
    ecs_watch_group *group;
    ecs_watch *watch;
    row_tally tally;
    size_t members;
    size_t changed_values;
} mirror;

static void on_leave(void *context, uint32_t place, ecs_entity entity)
{
    (void)place;
    (void)entity;
    ((mirror *)context)->members--;
}

static bool on_row(void *context, uint32_t place, ecs_entity entity, bool is_new)
{
    (void)place;
    mirror *self = context;
    const ecs_row_visitor visitor = row_tally_visitor(&self->tally);
    ecs_watch_row(self->watch, entity, &visitor);
    self->members += is_new;
    return true;
}

static bool on_values(void *context, const ecs_definition *component, const uint32_t *places,
                      const void *const *values, size_t count)
{
    (void)component;
    (void)places;
    (void)values;
    ((mirror *)context)->changed_values += count;
    return true;
}

static void mirror_update(mirror *self)
{
    const ecs_watch_visitor visitor = {on_leave, on_row, on_values, self};
    ecs_watch_prefetch(self->watch);
    check(ecs_watch_update(self->watch, NULL, &visitor));
}

static mirror mirror_open(const trial *run, const char *terms)
{
    mirror self = {.tally = {run}};
    check(ecs_watch_group_create(run->world, NULL, &self.group));
    check(ecs_watch_create(self.group, terms, &self.watch));
    ecs_transaction tick = ecs_begin(run->world);
    mirror_update(&self);
    check(ecs_commit(run->world, tick));
    return self;
}

static void mirror_close(const mirror *self)
{
    ecs_watch_destroy(self->watch);
    ecs_watch_group_destroy(self->group);
}

static void first_rows(trial *run)
{
    trial_start(run, model_items(run->shape));
    mirror self = mirror_open(run, "Position, ?R");
    mirror_close(&self);
    trial_stop(run);
    verify("members", self.members, run->shape->size);
    verify("edges", self.tally.edges, run->shape->edge_count);
}

/* Watches end in random order. */
static void many_watches(trial *run)
{
    const model *shape = run->shape;
    size_t count = shape->size / ENTITIES_PER_WATCH;
    ecs_watch **watches = allocate(count, sizeof(ecs_watch *));
    random_stream random = {shape->shuffled[0]};
    size_t *order = shuffled_numbers(&random, count);
    ecs_watch_group *group = NULL;
    trial_start(run, count);
    check(ecs_watch_group_create(run->world, NULL, &group));
    for (size_t i = 0; i < count; i++)
        check(ecs_watch_create(group, "Theme", &watches[i]));
    for (size_t i = 0; i < count; i++)
        ecs_watch_destroy(watches[order[i]]);
    ecs_watch_group_destroy(group);
    trial_stop(run);
    free(order);
    free(watches);
}

static void check_terms(trial *run)
{
    ecs_query *query = NULL;
    check(ecs_query_create(run->world, "Position, R+($x), Theme($x)", &query));
    trial_start(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++)
        check(ecs_watch_check(query, NULL));
    trial_stop(run);
    ecs_query_destroy(query);
}

static void update_values(trial *run)
{
    mirror self = mirror_open(run, "Position");
    ecs_transaction tick = ecs_begin(run->world);
    raise_each(run);
    trial_start(run, run->shape->size);
    mirror_update(&self);
    trial_stop(run);
    check(ecs_commit(run->world, tick));
    verify("values", self.changed_values, run->shape->size);
    mirror_close(&self);
}

static void update_after_deletions(trial *run)
{
    mirror self = mirror_open(run, "R -> (Health)");
    verify("members", self.members, run->shape->sources);
    ecs_transaction tick = ecs_begin(run->world);
    delete_each(run);
    trial_start(run, model_items(run->shape));
    mirror_update(&self);
    trial_stop(run);
    check(ecs_commit(run->world, tick));
    verify("members", self.members, 0);
    mirror_close(&self);
}

/* Each tick adds a leaf, which becomes a member. */
static void update_in_small_ticks(trial *run)
{
    mirror self = mirror_open(run, "Extra, R($x), Health($x)");
    const ecs_spawn_options options = {.components = &(ecs_value){run->extra}, 1};
    trial_start(run, (size_t)3 * SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        ecs_transaction tick = ecs_begin(run->world);
        ecs_entity leaf = 0;
        check(ecs_spawn(run->world, &options, &leaf));
        check(ecs_relate(run->world, leaf, run->relation, trial_drawn(run, i), NULL));
        mirror_update(&self);
        check(ecs_commit(run->world, tick));
    }
    trial_stop(run);
    verify("members", self.members, SAMPLE);
    mirror_close(&self);
}

const library_case watch_cases[] = {
    {"ecs_watch_group_create, ecs_watch_create, ecs_watch_destroy, ecs_watch_group_destroy", "tree",
     many_watches},
    {"ecs_watch_check", "trees", check_terms},
    {"ecs_watch_update, ecs_watch_row of the first rows", "all", first_rows},
    {"ecs_watch_update of every value", "trees", update_values},
    {"ecs_watch_update of deletions", "all", update_after_deletions},
    {"ecs_watch_prefetch, ecs_watch_update in small ticks", "all", update_in_small_ticks},
    {0},
};
