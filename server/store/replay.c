#include "server/store/replay.h"

typedef struct {
    const ecs_world_options *options;
    ecs_world *world; /* NULL until there is one */
    ecs_error *error;
} replay;

static bool load(replay *self, const char *bytes, size_t size)
{
    ecs_world_destroy(self->world);
    return ecs_world_load(self->options, bytes, size, &self->world, self->error) == ECS_OK;
}

static bool begin(replay *self, const stream_contents *contents)
{
    if (contents->base.id)
        return load(self, contents->snapshot.data, contents->snapshot.size);
    *self->error = (ecs_error){ECS_ERR_NO_MEMORY, .message = "out of memory"};
    return ecs_world_create(self->options, &self->world) == ECS_OK;
}

static bool replace_world(replay *self, decoder record)
{
    uint32_t last_index = (uint32_t)decode_number(&record, UINT32_MAX);
    if (!load(self, record.at, record.left))
        return false;
    if (last_index > 0)
        ecs_id_space_skip(ecs_world_id_space(self->world), last_index);
    return true;
}

static bool apply(replay *self, decoder record)
{
    if (stream_record_is(&record, RECORD_WORLD))
        return replace_world(self, record);
    if (ecs_changes_apply(self->world, record.at, record.left) == ECS_OK)
        return true;
    *self->error = *ecs_last_error(self->world);
    return false;
}

static bool apply_journal(replay *self, const stream_contents *contents, moment *reached)
{
    decoder records = {.at = contents->journal.data, .left = contents->journal.size};
    while (records.left > 0) {
        moment when;
        decoder record;
        if (!stream_read_record(&records, &when, &record)) {
            *self->error = (ecs_error){ECS_ERR_CORRUPT, .message = "its journal is malformed"};
            return false;
        }
        if (when.tick > contents->last_tick)
            break;
        if (stream_record_is(&record, RECORD_CAUSES))
            continue;
        if (!apply(self, record))
            return false;
        *reached = when;
    }
    return true;
}

/* A delta is not checked against all the handles that there are, which would cost too much. */
static bool check_outcome(replay *self)
{
    if (ecs_world_validate(self->world) == ECS_OK)
        return true;
    *self->error = *ecs_last_error(self->world);
    return false;
}

ecs_world *replay_world(const stream_contents *contents, const ecs_world_options *options,
                        moment *reached, ecs_error *error)
{
    replay self = {options, NULL, error};
    *reached = (moment){contents->base.tick, contents->base.frame};
    if (begin(&self, contents) && apply_journal(&self, contents, reached) &&
        (contents->journal.size == 0 || check_outcome(&self)))
        return self.world;
    ecs_world_destroy(self.world);
    return NULL;
}

ecs_status replay_id_space(const stream_contents *contents, ecs_id_space *ids)
{
    ecs_status status = ecs_id_space_apply(ids, contents->snapshot.data, contents->snapshot.size);
    decoder records = {.at = contents->journal.data, .left = contents->journal.size};
    while (status == ECS_OK && records.left > 0) {
        moment when;
        decoder changes;
        status = stream_read_record(&records, &when, &changes)
                     ? ecs_id_space_apply(ids, changes.at, changes.left)
                     : ECS_ERR_CORRUPT;
    }
    return status;
}
