/* Cases that take a world as a whole, or its sequence of handles. */
#include "bench/workloads/library/cases.h"

static void create_empty(trial *run)
{
    trial_start(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        ecs_id_space *space = NULL;
        ecs_world *world = NULL;
        check(ecs_id_space_create(NULL, &space));
        check(ecs_world_create(&(ecs_world_options){.id_space = space}, &world));
        ecs_world_adopt_id_space(world);
        verify("space", ecs_world_id_space(world) == space, true);
        ecs_world_destroy(world);
    }
    trial_stop(run);
}

static void destroy(trial *run)
{
    trial_start(run, model_items(run->shape));
    ecs_world_destroy(run->world);
    trial_stop(run);
    run->world = NULL;
}

static void reset(trial *run)
{
    trial_start_tick(run, model_items(run->shape));
    check(ecs_world_reset(run->world));
    trial_stop_tick(run);
    verify("entities left", ecs_entity_count(run->world), 0);
}

/* Leaves room to spare, and handles that wait to be reused. */
static void delete_half(const trial *run)
{
    for (size_t i = 0; i < run->shape->size / 2; i++)
        check(ecs_delete(run->world, trial_drawn(run, i), NULL));
}

static void tidy(trial *run)
{
    delete_half(run);
    uint64_t digest = ecs_world_digest(run->world);
    trial_start(run, model_items(run->shape));
    ecs_world_tidy(run->world);
    trial_stop(run);
    verify("digest", ecs_world_digest(run->world), digest);
}

static void digest(trial *run)
{
    trial_start(run, model_items(run->shape));
    uint64_t before = ecs_world_digest(run->world);
    trial_stop(run);
    check(ecs_remove(run->world, ROOT, run->theme));
    verify("a change of digest", ecs_world_digest(run->world) != before, true);
}

static void validate(trial *run)
{
    trial_start(run, model_items(run->shape));
    check(ecs_world_validate(run->world));
    trial_stop(run);
}

static void prefetch(trial *run)
{
    uint64_t before = ecs_world_digest(run->world);
    trial_start(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++)
        ecs_world_prefetch(run->world);
    trial_stop(run);
    verify("digest", ecs_world_digest(run->world), before);
}

static ecs_entity spawn_empty(ecs_world *world)
{
    ecs_entity entity = 0;
    check(ecs_spawn(world, NULL, &entity));
    return entity;
}

static void copy_sequence(trial *run)
{
    delete_half(run);
    ecs_world *copy = NULL;
    check(ecs_world_create(NULL, &copy));
    trial_start(run, run->shape->size / 2);
    ecs_sequence sequence = ecs_sequence_get(run->world);
    check(ecs_sequence_set(copy, &sequence));
    trial_stop(run);
    verify("next handle", spawn_empty(copy), spawn_empty(run->world));
    ecs_world_destroy(copy);
}

static void give_up_indexes(trial *run)
{
    size_t size = run->shape->size;
    delete_half(run);
    ecs_id_space *space = ecs_world_id_space(run->world);
    trial_start(run, size / 2);
    ecs_id_space_retire_free(space);
    ecs_id_space_skip(space, (uint32_t)(2 * size));
    ecs_entity next = spawn_empty(run->world);
    trial_stop(run);
    verify("next handle", next, 2 * size + 1);
}

const library_case world_cases[] = {
    {"ecs_id_space_create, ecs_world_create, ecs_world_adopt_id_space", "tree", create_empty,
     GIVEN_NO_WORLD},
    {"ecs_world_destroy", "all", destroy},
    {"ecs_world_reset", "all", reset},
    {"ecs_world_tidy", "all", tidy},
    {"ecs_world_digest", "all", digest},
    {"ecs_world_validate", "all", validate},
    {"ecs_world_prefetch", "all", prefetch},
    {"ecs_sequence_get, ecs_sequence_set", "tree", copy_sequence},
    {"ecs_id_space_retire_free, ecs_id_space_skip", "tree", give_up_indexes},
    {0},
};
