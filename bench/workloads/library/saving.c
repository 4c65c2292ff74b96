/* Cases that save worlds, changes and id spaces, and bring them back. Each is checked by its copy.
 */
#include "bench/workloads/library/cases.h"

static ecs_world *load(const ecs_buffer *saved)
{
    ecs_world *world = NULL;
    check(ecs_world_load(NULL, saved->data, saved->size, &world, NULL));
    return world;
}

static ecs_world *copy_world(const trial *run)
{
    ecs_buffer saved = {0};
    check(ecs_world_save(run->world, &saved));
    ecs_world *copy = load(&saved);
    ecs_buffer_clear(&saved);
    return copy;
}

static void verify_and_destroy(const trial *run, ecs_world *copy)
{
    verify("digest", ecs_world_digest(copy), ecs_world_digest(run->world));
    ecs_world_destroy(copy);
}

static void save_world(trial *run)
{
    ecs_buffer saved = {0};
    trial_start(run, model_items(run->shape));
    check(ecs_world_save(run->world, &saved));
    trial_stop(run);
    verify_and_destroy(run, load(&saved));
    trial_start(run, 0);
    ecs_buffer_clear(&saved);
    trial_stop(run);
}

static void load_world(trial *run)
{
    ecs_buffer saved = {0};
    check(ecs_world_save(run->world, &saved));
    trial_start(run, model_items(run->shape));
    ecs_world *copy = load(&saved);
    trial_stop(run);
    verify_and_destroy(run, copy);
    ecs_buffer_clear(&saved);
}

typedef enum {
    TIME_SAVING,
    TIME_APPLYING,
} timed_side;

static void carry_changes(trial *run, void (*write)(const trial *run), timed_side side)
{
    ecs_world *copy = copy_world(run);
    ecs_buffer saved = {0};
    ecs_transaction tick = ecs_begin(run->world);
    write(run);
    if (side == TIME_SAVING)
        trial_start(run, model_items(run->shape));
    check(ecs_changes_save(run->world, &saved));
    if (side == TIME_SAVING)
        trial_stop(run);
    check(ecs_commit(run->world, tick));

    if (side == TIME_APPLYING)
        trial_start(run, model_items(run->shape));
    check(ecs_changes_apply(copy, saved.data, saved.size));
    if (side == TIME_APPLYING)
        trial_stop(run);
    verify_and_destroy(run, copy);
    ecs_buffer_clear(&saved);
}

static void save_building(trial *run)
{
    carry_changes(run, build_all, TIME_SAVING);
}

static void apply_building(trial *run)
{
    carry_changes(run, build_all, TIME_APPLYING);
}

static void save_deletions(trial *run)
{
    carry_changes(run, delete_each, TIME_SAVING);
}

static void apply_deletions(trial *run)
{
    carry_changes(run, delete_each, TIME_APPLYING);
}

/* A tick for each entity, and one saving of the values for them all. */
static void postpone_ticks(trial *run, bool also_removes)
{
    ecs_world *copy = copy_world(run);
    ecs_buffer saved = {0};
    trial_start(run, run->shape->size);
    for (size_t i = 0; i < run->shape->size; i++) {
        ecs_transaction tick = ecs_begin(run->world);
        check(ecs_set(run->world, trial_drawn(run, i), run->position, &(vector){0, 1}));
        if (also_removes)
            check(ecs_remove(run->world, trial_drawn(run, i), run->health));
        check(also_removes ? ecs_changes_save_structure(run->world, &saved)
                           : ecs_changes_postpone(run->world));
        check(ecs_commit(run->world, tick));
    }
    check(ecs_changes_save(run->world, &saved));
    trial_stop(run);
    check(ecs_changes_apply(copy, saved.data, saved.size));
    verify_and_destroy(run, copy);
    ecs_buffer_clear(&saved);
}

static void postpone(trial *run)
{
    postpone_ticks(run, false);
}

static void save_structure(trial *run)
{
    postpone_ticks(run, true);
}

static void carry_small_ticks(trial *run)
{
    ecs_world *copy = copy_world(run);
    ecs_buffer saved = {0};
    trial_start(run, (size_t)2 * SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        ecs_transaction tick = ecs_begin(run->world);
        check(ecs_remove(run->world, trial_drawn(run, i), run->health));
        saved.size = 0;
        check(ecs_changes_save(run->world, &saved));
        check(ecs_commit(run->world, tick));
        check(ecs_changes_apply(copy, saved.data, saved.size));
    }
    trial_stop(run);
    verify_and_destroy(run, copy);
    ecs_buffer_clear(&saved);
}

static void carry_space(ecs_id_space *space, ecs_status (*save)(ecs_id_space *, ecs_buffer *),
                        ecs_id_space *copy)
{
    ecs_buffer saved = {0};
    check(save(space, &saved));
    check(ecs_id_space_apply(copy, saved.data, saved.size));
    ecs_buffer_clear(&saved);
}

/* All of its handles wait to be reused. It is copied whole, and then after each of some spawns. */
static void carry_id_space(trial *run)
{
    ecs_id_space *space = NULL;
    ecs_id_space *copy = NULL;
    check(ecs_id_space_create(NULL, &space));
    check(ecs_id_space_create(NULL, &copy));
    build_world(run, space, ECS_REMOVE);
    ecs_world_adopt_id_space(run->world);
    build_entities(run);
    delete_each(run);

    trial_start(run, run->shape->size + SAMPLE);
    carry_space(space, ecs_id_space_save, copy);
    for (size_t i = 0; i < SAMPLE; i++) {
        check(ecs_spawn(run->world, NULL, NULL));
        carry_space(space, ecs_id_space_save_changes, copy);
    }
    verify("last index", ecs_id_space_last_index(copy), run->shape->size);
    ecs_id_space_destroy(copy);
    trial_stop(run);
}

const library_case saving_cases[] = {
    {"ecs_world_save, ecs_buffer_clear", "all", save_world},
    {"ecs_world_load", "all", load_world},
    {"ecs_changes_save of the building", "all", save_building, GIVEN_DEFINITIONS},
    {"ecs_changes_save of deletions", "all", save_deletions},
    {"ecs_changes_apply of the building", "all orders", apply_building, GIVEN_DEFINITIONS},
    {"ecs_changes_apply of deletions", "all", apply_deletions},
    {"ecs_changes_save, ecs_changes_apply of small ticks", "trees", carry_small_ticks},
    {"ecs_changes_postpone", "trees", postpone},
    {"ecs_changes_save_structure", "trees", save_structure},
    {"ecs_id_space_save, ecs_id_space_save_changes, ecs_id_space_apply, ecs_id_space_destroy",
     "tree", carry_id_space, GIVEN_NO_WORLD},
    {0},
};
