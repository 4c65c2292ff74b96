/* One delta, written in the encodings that its subscribers use. All of them are sent the same body,
 * each behind a small head of its own. */
#ifndef PROTOCOL_LIVE_DELTA_H
#define PROTOCOL_LIVE_DELTA_H

#include "protocol/live/patch.h"

typedef enum {
    ENCODING_JSON,
    ENCODING_BINARY,
    ENCODING_COUNT,
} delta_encoding;

/* Their names, and then NULL. */
extern const char *const delta_encodings[];

/* It starts zeroed, and keeps a little memory from one delta to the next. */
typedef struct {
    /* These are the caller's to set. */
    const ecs_world *world;
    size_t most_bytes;
    bool wants[ENCODING_COUNT];

    ecs_buffer bodies[ENCODING_COUNT]; /* one that is `failed` was too large */
    bool has_news;

    row_types *types;
    bool has_entries;
    ecs_buffer changes; /* in JSON, as `enter` goes straight to the body */
    ecs_buffer leaves;
    u64_array patched; /* for JSON, a place and a type's number */
    bool are_patches_mixed;
    patch latest;
    ecs_buffer parts; /* of the row that is being compared */
    arena values;
} delta_writer;

void delta_begin(delta_writer *delta, row_types *types);
void delta_leave(delta_writer *delta, uint32_t place, ecs_entity entity);
void delta_enter(delta_writer *delta, uint32_t place, const packed_row *row);

/* For a row whose parts are to become the delta's `parts`, which differ. */
void delta_change(delta_writer *delta, uint32_t place, const packed_row *row);

/* Adds the `latest` patch. */
void delta_patch(delta_writer *delta);
void delta_end(delta_writer *delta, const packed_row *rows);

/* Appends a row to an open JSON array. */
void delta_write_row(delta_writer *delta, ecs_buffer *out, const packed_row *row);

/* Gives back the memory that a large delta has taken, or all of it. */
void delta_recycle(delta_writer *delta);
void delta_clear(delta_writer *delta);

typedef struct {
    uint64_t subscription;
    uint64_t tick;
    uint64_t frame;
    const uint64_t *input; /* or NULL */
    bool is_reset;
} delta_head;

void delta_write_head(ecs_buffer *out, delta_encoding encoding, const delta_head *head);

#endif
