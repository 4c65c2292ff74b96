/* why and room.history: what the journal that is kept can tell. */
#include <inttypes.h>

#include "server/history/history.h"

enum {
    LONGEST_CASCADE_SHOWN = 1000,
};

typedef struct {
    uint64_t stream;
    uint64_t end; /* of the journal */
    ecs_entity entity;
    const char *name; /* or NULL, if it is asked for by handle */
    bool shows_address;
} inquiry;

/* Where the latest deletion of the entity stands in the journal. */
typedef struct {
    moment when;
    causes_reader reader; /* just past it */
    ecs_deletion deletion;
    uint64_t last_restore; /* the tick of one since then, or 0 */
} finding;

static bool is_sought(const inquiry *asked, const ecs_deletion *deletion)
{
    return asked->name ? deletion->name && strcmp(deletion->name, asked->name) == 0
                       : deletion->entity == asked->entity;
}

/* Goes on from what was found in the records before these. */
static finding search(const inquiry *asked, const ecs_buffer *journal_bytes, finding found)
{
    decoder records = {.at = journal_bytes->data, .left = journal_bytes->size};
    moment when;
    for (decoder record; records.left > 0 && stream_read_record(&records, &when, &record);) {
        if (stream_record_is(&record, RECORD_WORLD)) {
            found.last_restore = when.tick;
        } else if (stream_record_is(&record, RECORD_CAUSES)) {
            causes_reader reader = causes_begin_reading(record);
            for (ecs_deletion next; causes_read(&reader, &next);) {
                if (is_sought(asked, &next))
                    found = (finding){when, reader, next};
            }
        }
    }
    return found;
}

static void write_identity(ecs_buffer *out, const ecs_deletion *deletion)
{
    json_count_member(out, "entity", deletion->entity);
    if (deletion->name)
        json_repaired_member(out, "name", deletion->name);
}

/* Each target comes later in the record than what followed it. The last shown is the root. */
static void write_cascade(ecs_buffer *out, finding found)
{
    json_open_member(out, "cascade", '[');
    ecs_deletion link = found.deletion;
    size_t length = 0;
    for (ecs_deletion next; link.through && causes_read(&found.reader, &next);) {
        if (next.entity != link.through)
            continue;
        if (++length < LONGEST_CASCADE_SHOWN || !next.through) {
            json_open_item(out, '{');
            json_repaired_member(out, "relation", link.relation);
            write_identity(out, &next);
            json_close(out, '}');
        }
        link = next;
    }
    json_close(out, ']');
    json_count_member(out, "cascade_length", length);
}

static void write_finding(ecs_buffer *out, const inquiry *asked, const finding *found)
{
    static const char *const keys[CAUSE_TEXTS] = {"role", "subject", "address", "method",
                                                  "handler"};
    write_identity(out, &found->deletion);
    json_bool_member(out, "alive", false);
    json_open_member(out, "deleted", '{');
    json_count_member(out, "tick", found->when.tick);
    json_count_member(out, "frame", found->when.frame);
    json_key(out, "time");
    json_double(out, (double)found->reader.time_ms / 1000);
    for (size_t i = 0; i < CAUSE_TEXTS; i++) {
        if (found->reader.cause[i] && (i != CAUSE_ADDRESS || asked->shows_address))
            json_repaired_member(out, keys[i], found->reader.cause[i]);
    }
    write_cascade(out, *found);
    json_close(out, '}');
    if (found->last_restore)
        json_count_member(out, "restored_at", found->last_restore);
}

typedef struct {
    ecs_buffer records;
    uint64_t oldest_tick;
} old_causes;

/* Without `older`, it reads no records at all. */
static bool read_history(errand *self, stream_contents *contents, old_causes *older)
{
    const inquiry *asked = self->job;
    *contents = (stream_contents){0};
    database *db = database_open_reader();
    bool is_read = db ? (database_read_history(db, asked->stream, older != NULL, contents) &&
                         (!older || database_read_old_causes(db, asked->stream, &older->records,
                                                             &older->oldest_tick))) ||
                            rpc_fail(&self->error, RPC_STORAGE,
                                     "the room's history cannot be read: %s", database_error(db))
                      : rpc_fail_no_memory(&self->error);
    database_close(db);
    return is_read;
}

static void report_absence(errand *self, uint64_t oldest_tick, uint64_t last_restore)
{
    const inquiry *asked = self->job;
    arena *memory = self->error.memory;
    const char *sought = asked->name ? arena_format(memory, "\"%.255s\"", asked->name)
                                     : arena_format(memory, "#%" PRIu64, asked->entity);
    const char *restore =
        last_restore
            ? arena_format(memory, ", but the room was restored at tick %" PRIu64, last_restore)
            : "";
    const char *remedy =
        oldest_tick ? "; the daemon's --history and --history-size can keep more" : "";
    if (sought && restore)
        rpc_set_error(&self->error, RPC_NOT_FOUND,
                      "no deletion of %s is in the history that is kept, since tick %" PRIu64
                      "%s%s",
                      sought, oldest_tick, restore, remedy);
    else
        (void)rpc_fail_no_memory(&self->error);
}

static void inquire(errand *self)
{
    stream_contents contents;
    ecs_buffer result = {0};
    old_causes older = {.oldest_tick = UINT64_MAX};
    if (read_history(self, &contents, &older)) {
        finding found = search(self->job, &older.records, (finding){0});
        found = search(self->job, &contents.journal, found);
        if (found.deletion.entity)
            write_finding(&result, self->job, &found);
        else
            report_absence(self, size_min(contents.base.tick, older.oldest_tick),
                           found.last_restore);
    }
    ecs_buffer_clear(&older.records);
    errand_keep_result(self, &result);
    stream_contents_clear(&contents);
}

static inquiry *begin_inquiry(errand *self, room *subject, void (*aside)(errand *self))
{
    if (!subject->is_durable)
        rpc_set_error(&self->error, RPC_NOT_FOUND, "a room that is not durable keeps no history");
    inquiry *asked = self->error.kind ? NULL : errand_alloc(self, sizeof *asked);
    if (!asked)
        return NULL;
    *asked = (inquiry){subject->stored.id, subject->stored.position};
    past_await(self);
    errand_continue_aside(self, asked, aside, NULL);
    return asked;
}

void history_why(errand *self)
{
    room *subject = errand_room(self);
    if (!subject)
        return;
    const cJSON *ref = json_member(self->params, "entity");
    const char *name = ref->type == cJSON_String ? ref->valuestring : NULL;
    ecs_entity entity = name ? ecs_lookup(subject->stage.world, name) : 0;
    if (json_is_integer(ref, 1, JSON_EXACT_INTEGER))
        entity = (ecs_entity)ref->valuedouble;

    if (ecs_is_alive(subject->stage.world, entity)) {
        ecs_buffer result = {0};
        write_identity(&result, &(ecs_deletion){entity, ecs_name(subject->stage.world, entity)});
        json_bool_member(&result, "alive", true);
        errand_keep_result(self, &result);
        return;
    }
    inquiry *asked = begin_inquiry(self, subject, inquire);
    if (!asked)
        return;
    asked->entity = entity;
    asked->name = name;
    asked->shows_address = CONTAINER_OF(self, connection, errand)->role == RPC_ADMIN;
}

static void measure(errand *self)
{
    const inquiry *asked = self->job;
    stream_contents contents;
    ecs_buffer result = {0};
    if (read_history(self, &contents, NULL)) {
        json_count_member(&result, "oldest_tick", contents.base.tick);
        if (contents.base.id)
            json_count_member(&result, "oldest_time", contents.base.created_at);
        json_count_member(&result, "journal_bytes",
                          asked->end - size_min(asked->end, contents.base.position));
    }
    errand_keep_result(self, &result);
    stream_contents_clear(&contents);
}

void history_describe(errand *self)
{
    room *subject = errand_room(self);
    if (subject)
        begin_inquiry(self, subject, measure);
}
