/* why and room.history: what the journal that is kept can tell. */
#include <inttypes.h>

#include "server/history/history.h"
#include "server/room/persist.h"

enum {
    LONGEST_CASCADE_SHOWN = 1000,
};

typedef struct {
    uint64_t stream;
    uint64_t end; /* of the journal */
    ecs_entity entity;
    const char *name; /* or NULL, if it is asked for by handle */
    bool shows_address;
    const char *referral; /* the end of a message, that says where else to ask */
} inquiry;

/* Where a deletion of the entity stands in the journal. */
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

/* Finds the latest among these records. */
static finding search(const inquiry *asked, decoder *records)
{
    finding found = {0};
    moment when;
    for (decoder record; records->left > 0 && stream_read_record(records, &when, &record);) {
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

static void write_cause(ecs_buffer *out, const inquiry *asked, const char *const *cause)
{
    static const char *const keys[CAUSE_TEXTS] = {"role", "subject", "address", "method",
                                                  "handler"};
    for (size_t i = 0; i < CAUSE_TEXTS; i++) {
        if (cause[i] && (i != CAUSE_ADDRESS || asked->shows_address))
            json_repaired_member(out, keys[i], cause[i]);
    }
}

static void write_prompt(ecs_buffer *out, const inquiry *asked, const cause_prompt *prompt)
{
    json_open_member(out, "set_off_by", '{');
    json_repaired_member(out, "event", prompt->event);
    json_count_member(out, "entity", prompt->entity);
    json_repaired_member(out, prompt->target ? "relation" : "component", prompt->definition);
    if (prompt->target)
        json_count_member(out, "target", prompt->target);
    write_cause(out, asked, prompt->cause);
    json_close(out, '}');
}

static void write_finding(ecs_buffer *out, const inquiry *asked, const finding *found)
{
    write_identity(out, &found->deletion);
    json_bool_member(out, "alive", false);
    json_open_member(out, "deleted", '{');
    json_count_member(out, "tick", found->when.tick);
    json_count_member(out, "frame", found->when.frame);
    json_key(out, "time");
    json_double(out, (double)found->reader.time_ms / 1000);
    write_cause(out, asked, found->reader.cause);
    if (found->reader.prompt.event)
        write_prompt(out, asked, &found->reader.prompt);
    write_cascade(out, *found);
    json_close(out, '}');
    if (found->last_restore)
        json_count_member(out, "restored_at", found->last_restore);
}

/* A search from the present backwards. */
typedef struct {
    errand *owner;
    uint64_t last_restore; /* so far */
    bool is_answered;
    ecs_buffer result;
} trail;

static bool search_stretch(void *context, const char *bytes, size_t size)
{
    trail *self = context;
    decoder records = {.at = bytes, .left = size};
    finding found = search(self->owner->job, &records);
    if (records.failed)
        return rpc_fail(&self->owner->error, RPC_STORAGE,
                        "the room's history cannot be read: its journal is malformed");
    self->last_restore = found.last_restore = size_max(self->last_restore, found.last_restore);
    self->is_answered = found.deletion.entity != 0;
    if (self->is_answered)
        write_finding(&self->result, self->owner->job, &found);
    return !self->is_answered;
}

/* Closes the database, which is NULL if there was no memory for it. Says whether all is well. */
static bool finish_reading(errand *self, database *db, bool is_read)
{
    if (!db)
        return rpc_fail_no_memory(&self->error);
    if (!is_read)
        rpc_set_error(&self->error, RPC_STORAGE, "the room's history cannot be read: %s",
                      database_error(db));
    database_close(db);
    return !self->error.kind;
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
                      "%s%s%s",
                      sought, oldest_tick, restore, remedy, asked->referral);
    else
        (void)rpc_fail_no_memory(&self->error);
}

static void inquire(errand *self)
{
    const inquiry *asked = self->job;
    trail back = {self};
    recollection reader = {search_stretch, &back};
    database *db = database_open_reader();
    if (finish_reading(self, db, db && database_recall(db, asked->stream, &reader)) &&
        !back.is_answered)
        report_absence(self, reader.oldest_tick, back.last_restore);
    errand_keep_result(self, &back.result);
}

/* A fork has none of its source's history. That goes unsaid without memory, and to a token for the
 * fork alone, which may learn no other room's name. */
static const char *refer_to_origin(errand *self, const room *subject)
{
    uint64_t tick;
    const connection *asker = CONTAINER_OF(self, connection, errand);
    const char *source = asker->scope ? NULL : stage_origin(&subject->stage, &tick);
    const char *referral = source
                               ? arena_format(self->error.memory,
                                              "; this room is a fork of \"%s\" at its tick %" PRIu64
                                              ", so ask that room about what came before",
                                              source, tick)
                               : NULL;
    return referral ? referral : "";
}

static inquiry *begin_inquiry(errand *self, room *subject, void (*aside)(errand *self))
{
    const char *referral = refer_to_origin(self, subject);
    if (!subject->is_durable)
        rpc_set_error(&self->error, RPC_NOT_FOUND, "a room that is not durable keeps no history%s",
                      referral);
    bool is_ready =
        !self->error.kind && (room_journal_held(subject) || rpc_fail_no_memory(&self->error));
    inquiry *asked = is_ready ? errand_alloc(self, sizeof *asked) : NULL;
    if (!asked)
        return NULL;
    *asked = (inquiry){subject->stored.id, subject->stored.position, .referral = referral};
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
    stream_contents contents = {0};
    ecs_buffer result = {0};
    database *db = database_open_reader();
    if (finish_reading(self, db,
                       db && database_read_history(db, asked->stream, false, &contents))) {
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
