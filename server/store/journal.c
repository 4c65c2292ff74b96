#include "server/store/journal.h"

#include <stdlib.h>

enum {
    LARGEST_LAZY_BATCH = 1 << 20,
    MOST_UNSYNCED = 64 << 20,
    FEWEST_GATHERED = 8, /* fewer are better served by keeping the disk busy */
};

typedef uint32_t record_size;

bool journal_is_due(const journal *log)
{
    return log->open && log->synced == log->submitted &&
           ((log->is_awaited && !journal_is_gathering(log)) ||
            log->open->size > LARGEST_LAZY_BATCH);
}

bool journal_is_congested(const journal *log)
{
    return log->unsynced_size > MOST_UNSYNCED;
}

void journal_submit(journal *log, store *writer)
{
    if (!log->open)
        return;
    store_submit(writer, log->open);
    log->open = NULL;
    log->submitted++;
    log->is_awaited = false;
    log->prompt_submitted = log->prompt_writers;
    log->prompt_writers = log->prompt_expected = 0;
}

static void forget_names(stream_update *update)
{
    free((char *)update->identity.name);
    free((char *)update->identity.id_space);
    update->identity.name = NULL;
    update->identity.id_space = NULL;
}

static void on_batch_synced(task *self)
{
    store_batch *batch = CONTAINER_OF(self, store_batch, receipt.task);
    journal *log = batch->receipt.owner;
    log->synced++;
    size_t prompt = log->prompt_submitted + log->prompt_writers;
    log->prompt_expected = prompt >= FEWEST_GATHERED ? prompt : 0;
    log->unsynced_size -= batch->size;
    for (list_node *node; (node = list_shift(&batch->updates));) {
        stream_update *update = CONTAINER_OF(node, stream_update, node);
        forget_names(update);
        ecs_buffer_clear(&update->appended);
        ecs_buffer_clear(&update->summary);
        ARRAY_CLEAR(NULL, &update->released_snapshots);
        free(update);
    }
    free(batch);
}

static store_batch *open_batch(journal *log)
{
    if (log->open || !(log->open = malloc(sizeof *log->open)))
        return log->open;
    *log->open = (store_batch){.receipt = {.box = log->box, .run = on_batch_synced, .owner = log}};
    list_init(&log->open->node);
    list_init(&log->open->updates);
    list_init(&log->open->snapshots);
    return log->open;
}

/* Makes this the stream's open update, from the journal's end. */
static void add_update(stream *source, stream_update *update)
{
    *update = (stream_update){.identity.id = source->id, .position = source->position};
    list_init(&update->node);
    list_append(&source->log->open->updates, &update->node);
    source->update = update;
    source->update_batch = journal_open_gate(source->log);
}

static stream_update *open_update(stream *source)
{
    if (source->update_batch == journal_open_gate(source->log))
        return source->update;
    stream_update *update = open_batch(source->log) ? malloc(sizeof *update) : NULL;
    if (update)
        add_update(source, update);
    return update;
}

static bool name_stream(stream *source, journal *log, const stream_identity *identity)
{
    *source = (stream){.log = log, .id = identity->id};
    stream_update *update = open_update(source);
    if (!update)
        return false;
    update->identity.kind = identity->kind;
    update->identity.name = strdup(identity->name);
    update->identity.id_space = identity->id_space ? strdup(identity->id_space) : NULL;
    return update->identity.name && (update->identity.id_space || !identity->id_space);
}

static bool abandon_creation(stream *source)
{
    if (source->update)
        forget_names(source->update);
    return false;
}

bool stream_create(stream *source, journal *log, const stream_identity *identity, stream_saver save,
                   void *subject)
{
    return (name_stream(source, log, identity) &&
            stream_append(source, (moment){0}, save, subject)) ||
           abandon_creation(source);
}

bool stream_create_with_world(stream *source, journal *log, const stream_identity *identity,
                              moment when, ecs_buffer *saved)
{
    return (name_stream(source, log, identity) && stream_append_world(source, when, 0, saved)) ||
           abandon_creation(source);
}

void stream_resume(stream *source, journal *log, uint64_t id, const stream_contents *contents)
{
    *source = (stream){.log = log, .id = id, .summarised = source->summarised};
    source->last_snapshot = contents->base.id;
    source->snapshot_position = contents->base.position;
    source->snapshot_size = contents->base.size;
    source->position = source->snapshot_position + contents->journal.size;
}

bool stream_drop(stream *source)
{
    stream_update *update = open_update(source);
    if (!update)
        return false;
    forget_names(update);
    update->drops_stream = true;
    return true;
}

/* Brings the counts up to date with the bytes in the stream's open update. */
static void account(stream *source)
{
    uint64_t position = source->update->position + source->update->appended.size;
    source->log->open->size += position - source->position;
    source->log->unsynced_size += position - source->position;
    source->position = position;
}

static void write_heading(ecs_buffer *out, moment when, record_size size)
{
    encode_number(out, when.tick);
    encode_number(out, when.frame);
    buffer_append(out, &size, sizeof size);
}

/* The record's size also counts `to_follow` bytes, which the caller adds. */
static bool save_record(ecs_buffer *out, moment when, stream_saver save, void *subject,
                        size_t to_follow)
{
    size_t start = out->size;
    write_heading(out, when, 0);
    size_t body = out->size;
    if (out->failed || save(subject, out) != ECS_OK || out->size - body + to_follow > UINT32_MAX) {
        buffer_truncate(out, start);
        return false;
    }
    record_size size = (record_size)(out->size - body + to_follow);
    memcpy(out->data + body - sizeof size, &size, sizeof size);
    return true;
}

bool stream_save_record(ecs_buffer *out, moment when, stream_saver save, void *subject)
{
    return save_record(out, when, save, subject, 0);
}

static bool says_nothing(decoder record)
{
    moment when;
    decoder changes;
    return stream_read_record(&record, &when, &changes) && when.tick == 0 && changes.left == 0;
}

static bool begin_record(stream *source, moment when, stream_saver save, void *subject,
                         size_t to_follow)
{
    stream_update *update = open_update(source);
    if (!update)
        return false;
    ecs_buffer *out = &update->appended;
    size_t start = out->size;
    if (!save_record(out, when, save, subject, to_follow))
        return false;
    if (source->position > 0 && says_nothing((decoder){out->data + start, out->size - start})) {
        buffer_truncate(out, start);
        return true;
    }
    update->tick = when.tick;
    account(source);
    return true;
}

bool stream_append(stream *source, moment when, stream_saver save, void *subject)
{
    return begin_record(source, when, save, subject, 0);
}

static ecs_status save_world_heading(void *last_index, ecs_buffer *out)
{
    buffer_append_byte(out, RECORD_WORLD);
    encode_number(out, *(const uint32_t *)last_index);
    return out->failed ? ECS_ERR_NO_MEMORY : ECS_OK;
}

/* The world is an update of its own, as copying it, or appending to it, would stall the loop. */
bool stream_append_world(stream *source, moment when, uint32_t last_index, ecs_buffer *saved)
{
    stream_update *body = malloc(sizeof *body);
    if (!body || !begin_record(source, when, save_world_heading, &last_index, saved->size)) {
        free(body);
        return false;
    }
    add_update(source, body);
    source->snapshot_size = saved->size;
    body->tick = when.tick;
    body->appended = buffer_take(saved);
    account(source);
    source->update_batch = 0;
    return true;
}

void stream_retract(stream *source, uint64_t position)
{
    if (position == source->position)
        return;
    buffer_truncate(&source->update->appended, position - source->update->position);
    account(source);
}

void stream_write_record(ecs_buffer *out, moment when, const char *bytes, size_t size)
{
    write_heading(out, when, (record_size)size);
    buffer_append(out, bytes, size);
}

bool stream_read_record(decoder *in, moment *when, decoder *changes)
{
    when->tick = decode_number(in, UINT64_MAX);
    when->frame = decode_number(in, UINT64_MAX);
    record_size size = 0;
    const char *stored_size = decode_raw(in, sizeof size);
    if (stored_size)
        memcpy(&size, stored_size, sizeof size);
    *changes = (decoder){.at = decode_raw(in, size), .left = size};
    return !in->failed;
}

bool stream_record_is(decoder *record, char kind)
{
    return record->left > 0 && *record->at == kind && decode_raw(record, 1);
}

bool stream_wants_snapshot(const stream *source, size_t least)
{
    return source->position - source->snapshot_position >=
           size_max(least, source->snapshot_size * 2);
}

static void on_snapshot_done(task *self)
{
    snapshot_job *job = CONTAINER_OF(self, snapshot_job, receipt.task);
    journal *log = job->receipt.owner;
    log->snapshots_done++;
    ecs_buffer_clear(&job->bytes);
    free(job);
}

void stream_begin_snapshot(stream *source, snapshot_info *info)
{
    info->id = ++source->last_snapshot;
    info->position = source->snapshot_position = source->position;
}

bool stream_send_snapshot(stream *source, snapshot_info *info, ecs_buffer *bytes)
{
    journal *log = source->log;
    snapshot_job *job = open_batch(log) ? malloc(sizeof *job) : NULL;
    if (!job) {
        ecs_buffer_clear(bytes);
        return false;
    }
    info->size = source->snapshot_size = bytes->size;
    *job = (snapshot_job){
        .receipt = {.box = log->box, .run = on_snapshot_done, .owner = log},
        .stream = source->id,
        .info = *info,
        .bytes = buffer_take(bytes),
    };
    list_init(&job->node);
    list_append(&log->open->snapshots, &job->node);
    source->snapshot_job = ++log->snapshots_begun;
    log->is_awaited = true;
    return true;
}

bool stream_snapshot(stream *source, snapshot_info *info, stream_saver save, void *subject)
{
    ecs_buffer bytes = {0};
    if (save(subject, &bytes) != ECS_OK) {
        ecs_buffer_clear(&bytes);
        return false;
    }
    stream_begin_snapshot(source, info);
    return stream_send_snapshot(source, info, &bytes);
}

bool stream_release_snapshot(stream *source, uint64_t snapshot)
{
    stream_update *update = open_update(source);
    return update && ARRAY_PUSH(NULL, &update->released_snapshots, snapshot);
}

bool stream_summarise(stream *source, ecs_buffer *bytes)
{
    stream_update *update = open_update(source);
    if (!update)
        return false;
    ecs_buffer_clear(&update->summary);
    update->summary = buffer_take(bytes);
    update->summarised = source->summarised = source->position;
    return true;
}

bool stream_is_on_disk(const stream *source)
{
    return source->update_batch <= source->log->synced &&
           source->snapshot_job <= source->log->snapshots_done;
}
