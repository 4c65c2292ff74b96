/* One loop's side of the store: the batch that it is filling, and how far the disk has come.
 *
 * Batches are numbered from 1. Whatever must not be revealed before it is durable waits for the
 * number of the batch that holds it, which is called its gate. Gate 0 is always open.
 *
 * Writers who send their next request as soon as they are answered are called prompt. Left alone,
 * they fall into two groups that take turns at the disk. So when there are many, the open batch
 * gathers: it waits briefly for those just answered, and then one sync serves them all. */
#ifndef SERVER_STORE_JOURNAL_H
#define SERVER_STORE_JOURNAL_H

#include "ecs/base/codec.h"
#include "server/store/store.h"

enum {
    PROMPT_MS = 1, /* how soon a prompt writer comes back, and so how long a batch gathers */
};

typedef struct {
    mailbox *box;
    store_batch *open; /* NULL until there is something to put in it */
    uint64_t submitted;
    uint64_t synced;
    uint64_t snapshots_begun;
    uint64_t snapshots_done;
    size_t unsynced_size;
    bool is_awaited; /* somebody is waiting for the open batch */

    size_t prompt_writers;   /* who wait for the open batch */
    size_t prompt_submitted; /* the same of the last that was submitted */
    size_t prompt_expected;  /* how many the open batch gathers; 0 once it has given up */
} journal;

/* The loop's record of one stream. */
typedef struct {
    journal *log;
    uint64_t id;
    uint64_t position; /* the journal's end */
    stream_update *update;
    uint64_t update_batch; /* `update` is valid only while this batch is open */

    uint64_t last_snapshot;
    uint64_t snapshot_position;
    size_t snapshot_size;
    uint64_t snapshot_job; /* the journal's `snapshots_begun` as of its last one */
    uint64_t summarised;   /* the position of its last summary */
} stream;

static inline uint64_t journal_open_gate(const journal *log)
{
    return log->submitted + 1;
}

/* Has the batch sent soon, if it has not gone already. */
static inline void journal_await(journal *log, uint64_t gate)
{
    log->is_awaited |= gate > log->submitted;
}

/* Has all that is in the journal sent soon, and gives the gate to wait for. */
static inline uint64_t journal_await_all(journal *log)
{
    log->is_awaited |= log->open != NULL;
    return log->submitted + (log->open != NULL);
}

/* Notes one who has begun to wait for a gate, so long after its last wait ended. */
static inline void journal_note_writer(journal *log, uint64_t gate, uint64_t absent_ms)
{
    log->prompt_writers += gate > log->submitted && absent_ms <= PROMPT_MS;
}

/* The loop ends this, after PROMPT_MS, if too few come back. */
static inline bool journal_is_gathering(const journal *log)
{
    return log->prompt_writers < log->prompt_expected;
}

static inline void journal_stop_gathering(journal *log)
{
    log->prompt_expected = 0;
}

/* Whether the open batch should go now. One at a time makes for fewer and larger rows. */
bool journal_is_due(const journal *log);

/* Whether the disk is so far behind that writers should wait. */
bool journal_is_congested(const journal *log);

void journal_submit(journal *log, store *writer);

/* Those that can fail give false for want of memory, and have then done nothing. */

/* Appends what a record or a snapshot holds. */
typedef ecs_status (*stream_saver)(void *subject, ecs_buffer *out);

/* Starts a stream with its first record. */
ECS_NODISCARD bool stream_create(stream *source, journal *log, const stream_identity *identity,
                                 stream_saver save, void *subject);

/* Takes up a stream where its stored contents end. It keeps what it knew of its summary. */
void stream_resume(stream *source, journal *log, uint64_t id, const stream_contents *contents);
ECS_NODISCARD bool stream_drop(stream *source);

/* The tick and frame that a stream has reached. Both are 0 for an id space. */
typedef struct {
    uint64_t tick;
    uint64_t frame;
} moment;

/* Appends a record, unless it would say nothing: no changes, at moment zero, and not the first. */
ECS_NODISCARD bool stream_append(stream *source, moment when, stream_saver save, void *subject);

/* Takes back the records after `position`, which are still in the open batch. */
void stream_retract(stream *source, uint64_t position);

/* Makes such a record in a buffer. */
ECS_NODISCARD bool stream_save_record(ecs_buffer *out, moment when, stream_saver save,
                                      void *subject);

/* Appends a record that is at hand whole, and reads the next one of a stored journal. */
void stream_write_record(ecs_buffer *out, moment when, const char *bytes, size_t size);
bool stream_read_record(decoder *in, moment *when, decoder *changes);

/* A room's record is a delta, unless its first byte, which no operation has, is one of these. */
enum {
    RECORD_CAUSES = 0x7d, /* of its tick's deletions; see room/causes.h */
    RECORD_WORLD = 0x7e,  /* the last index issued so far, and a saved world that replaces all */
};

/* Takes that byte, if the record has it. */
bool stream_record_is(decoder *record, char kind);

/* These write a RECORD_WORLD, and take over the bytes if they succeed. It cannot be retracted. */
ECS_NODISCARD bool stream_append_world(stream *source, moment when, uint32_t last_index,
                                       ecs_buffer *saved);
ECS_NODISCARD bool stream_create_with_world(stream *source, journal *log,
                                            const stream_identity *identity, moment when,
                                            ecs_buffer *saved);

/* Whether the journal has grown enough to be worth replacing with a snapshot. */
bool stream_wants_snapshot(const stream *source, size_t least);

/* Sends off a snapshot of what `save` appends. Completes `info`, which says if it is requested. */
bool stream_snapshot(stream *source, snapshot_info *info, stream_saver save, void *subject);

/* The same in two steps, for a snapshot that takes a while to make: it stands for the journal as it
 * is at the first. The second takes over the bytes. */
void stream_begin_snapshot(stream *source, snapshot_info *info);
bool stream_send_snapshot(stream *source, snapshot_info *info, ecs_buffer *bytes);
ECS_NODISCARD bool stream_release_snapshot(stream *source, uint64_t snapshot);

/* Stores a summary of the stream as it now is, and takes over the bytes if it succeeds. */
bool stream_summarise(stream *source, ecs_buffer *bytes);

/* Whether a reader of the database would find all that has been sent. */
bool stream_is_on_disk(const stream *source);

#endif
