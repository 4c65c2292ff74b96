#include "server/store/replay.h"

static ecs_world *load_snapshot(const stream_contents *contents, const ecs_world_options *options,
                                moment *reached, ecs_error *error)
{
    ecs_world *world;
    *reached = (moment){0};
    if (contents->snapshots.count == 0) {
        if (ecs_world_create(options, &world) != ECS_OK)
            *error = (ecs_error){ECS_ERR_NO_MEMORY, .message = "out of memory"};
        return world;
    }
    const snapshot_info *newest = &contents->snapshots.items[contents->snapshots.count - 1];
    *reached = (moment){newest->tick, newest->frame};
    return ecs_world_load(options, contents->snapshot.data, contents->snapshot.size, &world,
                          error) == ECS_OK
               ? world
               : NULL;
}

static bool apply_next(ecs_world *world, decoder *records, moment *reached, ecs_error *error)
{
    decoder changes;
    if (!stream_read_record(records, reached, &changes))
        *error = (ecs_error){ECS_ERR_CORRUPT, .message = "its journal is malformed"};
    else if (ecs_changes_apply(world, changes.at, changes.left) != ECS_OK)
        *error = *ecs_last_error(world);
    else
        return true;
    return false;
}

ecs_world *replay_world(const stream_contents *contents, const ecs_world_options *options,
                        moment *reached, ecs_error *error)
{
    ecs_world *world = load_snapshot(contents, options, reached, error);
    decoder records = {.at = contents->journal.data, .left = contents->journal.size};
    while (world && records.left > 0) {
        if (!apply_next(world, &records, reached, error)) {
            ecs_world_destroy(world);
            return NULL;
        }
    }
    return world;
}
