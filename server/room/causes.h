/* Who and what caused each deletion. A tick that deletes anything has a record of that in the
 * journal, ahead of its delta, for `why` to read. docs/storage.md gives its layout. */
#ifndef SERVER_ROOM_CAUSES_H
#define SERVER_ROOM_CAUSES_H

#include "ecs/base/codec.h"
#include "server/net/connection.h"

/* The texts that describe a cause, any of which may be NULL. */
typedef enum {
    CAUSE_ROLE,
    CAUSE_SUBJECT,
    CAUSE_ADDRESS,
    CAUSE_METHOD,
    CAUSE_HANDLER,
    CAUSE_TEXTS,
} cause_text;

typedef struct {
    size_t end; /* it accounts for what was counted since the note before, up to this count */
    size_t text_end;
} cause_note;

/* Causes, encoded as a record has them, for the stretches of something that a tick counts. */
typedef struct {
    ARRAY(cause_note) notes;
    ecs_buffer texts;
} cause_list;

/* A room's notes on its open tick. Start from zero. */
typedef struct {
    connection *sender; /* of the message that is being run, or NULL */
    const rpc_message *message;
    const char *leaver; /* the subject of the seat that is ending, or NULL */
    cause_list deletions;
    cause_list writes; /* only where there are hooks, which one of them may set off */
} deletion_causes;

/* Put the deletions, or the writes, since the last note of them down to the sender and to
 * `handler`, which may be NULL. `heard` is the change that a running hook was given, or NULL. */
void causes_note_deletions(room *self, const char *handler, const ecs_change *heard);
void causes_note_writes(room *self, const char *handler);

/* Both. Call it after anything that may have written, or have rolled writes back. */
void causes_note(room *self, const char *handler);

/* Notes the last of the open tick's deletions, and gives whether it needs a record. */
bool causes_settle(room *self);

/* A stream_saver for that record, of a room. */
ecs_status causes_save(void *subject, ecs_buffer *out);
void causes_clear(deletion_causes *causes);

/* The change that set off a hook, and who made it. */
typedef struct {
    const char *cause[CAUSE_TEXTS];
    const char *event; /* NULL if no hook was set off */
    const char *definition;
    ecs_entity entity;
    ecs_entity target;
} cause_prompt;

/* Reads a record that has had its first byte taken. Its texts point into that. */
typedef struct {
    decoder in;
    uint64_t time_ms; /* since 1970 */
    const char *cause[CAUSE_TEXTS];
    cause_prompt prompt;
    uint64_t left_in_cause;
    const char *relation;
} causes_reader;

causes_reader causes_begin_reading(decoder record);

/* Gives false at the end. The reader then has the deletion's cause. */
bool causes_read(causes_reader *reader, ecs_deletion *deletion);

#endif
