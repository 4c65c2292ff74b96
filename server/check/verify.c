#include "server/check/verify.h"

#include <inttypes.h>
#include <stdio.h>

#include "ecs/base/map.h"
#include "server/base/log.h"
#include "server/room/causes.h"
#include "server/store/replay.h"

typedef struct {
    ecs_id_space *ids;
    char name[];
} sound_space;

typedef struct {
    database *db;
    salvage plan;
    findings *found;
    hash_map spaces; /* by name */
    arena memory;
    bool has_given_up;

    const stream_identity *stream; /* that is being verified */
    ecs_world_options options;
} verifier;

/* What is compared of a world, once it has been rebuilt and destroyed. */
typedef struct {
    moment reached;
    uint64_t digest;
    size_t entities;
} likeness;

static bool give_up(verifier *self, const char *reason)
{
    self->has_given_up = true;
    return log_failure("%s", reason);
}

static bool fail(verifier *self, const char *part, const char *reason)
{
    return findings_add(self->found, self->stream, "%s: %s", part, reason);
}

static bool was_read(verifier *self, const char *part, bool is_read)
{
    if (!is_read && database_lacks_memory(self->db))
        give_up(self, "out of memory");
    else if (!is_read)
        fail(self, part, database_error(self->db));
    database_forget_failure(self->db);
    return is_read;
}

static bool rebuild(verifier *self, const char *part, const stream_contents *contents,
                    likeness *result)
{
    ecs_error error;
    ecs_world *world = replay_world(contents, &self->options, &result->reached, &error);
    bool is_valid = world && ecs_world_validate(world) == ECS_OK;
    if (is_valid) {
        result->digest = ecs_world_digest(world);
        result->entities = ecs_entity_count(world);
    } else if (world) {
        error = *ecs_last_error(world);
    }
    ecs_world_destroy(world);
    if (!is_valid && error.status == ECS_ERR_NO_MEMORY)
        return give_up(self, "out of memory");
    return is_valid || fail(self, part, error.message);
}

/* Gives false if the snapshot cannot be used. */
static bool verify_snapshot(verifier *self, uint64_t id, stream_contents *saved, likeness *result)
{
    char part[64];
    snprintf(part, sizeof part, "snapshot %" PRIu64, id);
    stream_point point = {self->stream->id, id, UINT64_MAX, INT64_MAX};
    bool is_kept;
    self->found->snapshots++;
    return was_read(self, part, database_read_point(self->db, point, saved, &is_kept)) &&
           rebuild(self, part, saved, result);
}

/* Replays the history from one snapshot, or from nothing, to the next. That must be what it arrives
 * at, unless frames had run that were not yet journalled. */
static void verify_stretch(verifier *self, const stream_contents *history, stream_contents from,
                           const snapshot_info *to, const likeness *wanted)
{
    char part[64];
    snprintf(part, sizeof part, "history before snapshot %" PRIu64, to->id);
    uint64_t start = history->base.position;
    if (from.base.position < start || to->position <= from.base.position)
        return;
    if (to->position - start > history->journal.size) {
        fail(self, part, "its journal is cut short");
        return;
    }
    from.last_tick = UINT64_MAX;
    from.journal = (ecs_buffer){.data = history->journal.data + (from.base.position - start),
                                .size = to->position - from.base.position};
    likeness replayed;
    if (rebuild(self, part, &from, &replayed) && wanted && replayed.reached.tick == to->tick &&
        replayed.digest != wanted->digest)
        fail(self, part, "it leads to another world than the snapshot's");
}

/* `history` is NULL if it could not be read. */
static void verify_past(verifier *self, const snapshot_list *snapshots,
                        const stream_contents *history)
{
    stream_contents earlier = {0};
    bool has_earlier = true;
    for (size_t i = 0; i < snapshots->count && !self->has_given_up; i++) {
        const snapshot_info *info = &snapshots->items[i];
        stream_contents saved;
        likeness wanted;
        bool is_sound = verify_snapshot(self, info->id, &saved, &wanted);
        if (history && has_earlier)
            verify_stretch(self, history, earlier, info, is_sound ? &wanted : NULL);
        stream_contents_clear(&earlier);
        earlier = saved;
        has_earlier = is_sound;
    }
    stream_contents_clear(&earlier);
}

static bool are_causes_well_formed(const ecs_buffer *journal_bytes)
{
    decoder records = {.at = journal_bytes->data, .left = journal_bytes->size};
    moment when;
    for (decoder record; records.left > 0 && stream_read_record(&records, &when, &record);) {
        if (!stream_record_is(&record, RECORD_CAUSES))
            continue;
        causes_reader reader = causes_begin_reading(record);
        for (ecs_deletion deletion; causes_read(&reader, &deletion);)
            continue;
        if (reader.in.failed || reader.in.left > 0)
            return false;
    }
    return !records.failed;
}

static void verify_history(verifier *self)
{
    uint64_t id = self->stream->id;
    stream_contents history;
    bool is_read = was_read(self, "history", database_read_history(self->db, id, true, &history));
    verify_past(self, &history.snapshots, is_read ? &history : NULL);

    ecs_buffer old = {0};
    if (was_read(self, "history", database_read_old_causes(self->db, id, &old)) &&
        !(are_causes_well_formed(&old) && (!is_read || are_causes_well_formed(&history.journal))))
        fail(self, "history", "the causes of its deletions are malformed");
    ecs_buffer_clear(&old);
    stream_contents_clear(&history);
}

static const char cannot_load[] = "cannot be loaded";

static bool verify_room(verifier *self, const stream_contents *contents)
{
    const char *space_name = self->stream->id_space;
    char *space = space_name ? map_find_name(&self->spaces, space_name) : NULL;
    if (space_name && !space)
        return fail(self, cannot_load, "its id_space is damaged");
    self->options.id_space = space ? CONTAINER_OF(space, sound_space, name)->ids : NULL;
    likeness present;
    if (!rebuild(self, cannot_load, contents, &present))
        return false;
    self->found->entities += present.entities;
    verify_history(self);
    return true;
}

static bool verify_space(verifier *self, const stream_contents *contents)
{
    size_t size = strlen(self->stream->name) + 1;
    sound_space *space = arena_alloc(&self->memory, sizeof *space + size);
    if (!space || !map_reserve(NULL, &self->spaces, 1) ||
        ecs_id_space_create(NULL, &space->ids) != ECS_OK)
        return give_up(self, "out of memory");
    ecs_status status = replay_id_space(contents, space->ids);
    if (status != ECS_OK) {
        ecs_id_space_destroy(space->ids);
        return status == ECS_ERR_NO_MEMORY ? give_up(self, "out of memory")
                                           : fail(self, cannot_load, ecs_status_text(status));
    }
    memcpy(space->name, self->stream->name, size);
    map_insert_name(&self->spaces, space->name);
    return true;
}

/* SQLite reports a read that the disk has failed as damage, and that may pass. */
static bool read_with_retry(database *db, uint64_t id, stream_contents *contents)
{
    if (database_read_stream(db, id, contents))
        return true;
    stream_contents_clear(contents);
    return database_read_stream(db, id, contents);
}

static bool verify_stream(void *context, const stream_identity *identity)
{
    verifier *self = context;
    self->stream = identity;
    bool is_room = identity->kind == STREAM_ROOM;
    size_t problems = self->found->problems;
    stream_contents contents;
    bool loads = was_read(self, cannot_load, read_with_retry(self->db, identity->id, &contents)) &&
                 (is_room ? verify_room(self, &contents) : verify_space(self, &contents));
    self->found->rooms += is_room;
    self->found->damaged_rooms += is_room && !loads;
    self->has_given_up |= !salvage_stream(self->db, self->plan, identity, loads ? &contents : NULL,
                                          self->found->problems == problems);
    stream_contents_clear(&contents);
    return !self->has_given_up;
}

bool verify_streams(database *db, salvage plan, findings *found)
{
    verifier self = {.db = db, .plan = plan, .found = found};
    database_forget_failure(db);
    if (!database_each_stream(db, verify_stream, &self) && !self.has_given_up) {
        findings_add(found, NULL, "its list of rooms is broken: %s", database_error(db));
        found->lacks_names =
            self.stream || !database_each_reachable_stream(db, verify_stream, &self);
    }
    if (found->lacks_names)
        findings_add(found, NULL, "some rooms may have lost their names, and are not counted");
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self.spaces, &cursor));)
        ecs_id_space_destroy(CONTAINER_OF(entry->pointer, sound_space, name)->ids);
    map_clear(NULL, &self.spaces);
    arena_clear(&self.memory);
    return !self.has_given_up;
}
