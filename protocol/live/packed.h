/* A row as the parts of the binary encoding, which is also how a feed keeps it. Equal rows have
 * equal bytes, and JSON is written from them too, so the two encodings cannot disagree. */
#ifndef PROTOCOL_LIVE_PACKED_H
#define PROTOCOL_LIVE_PACKED_H

#include "ecs/base/arena.h"
#include "protocol/live/format.h"
#include "protocol/live/types.h"
#include "protocol/row.h"

enum {
    INLINE_PARTS = 20,
};

typedef struct {
    ecs_entity entity; /* 0 if there is no row */
    uint32_t size;
    char bytes[INLINE_PARTS]; /* the parts, or if they do not fit, a pointer to them */
} packed_row;

static inline char *packed_parts(const packed_row *row)
{
    char *parts = (char *)row->bytes;
    if (row->size > INLINE_PARTS)
        memcpy(&parts, row->bytes, sizeof parts);
    return parts;
}

ECS_NODISCARD bool packed_store(const ecs_allocator *allocator, packed_row *row, ecs_entity entity,
                                const ecs_buffer *parts);
void packed_clear(const ecs_allocator *allocator, packed_row *row);

typedef struct {
    const ecs_world *world;
    row_types *types;
    ecs_buffer *out;
    ecs_buffer *announcements; /* of the types that are new, or NULL */
} pack_target;

/* Appends the parts of a member's row, from within its watch's visitor. Gives false if it lacked
 * memory for a type. */
ECS_NODISCARD bool pack_row(const pack_target *to, ecs_watch *watch, ecs_entity entity);

/* One of a row's own parts. They come by tag, and then by name. */
typedef struct {
    part_tag tag;
    row_type *type; /* NULL at the end */
    const char *start;
    size_t size;
} packed_part;

/* Reads the part at the cursor, and moves that past it. It marks the types that it meets. */
packed_part packed_next(const row_types *types, const char **cursor);

/* Adds a part to a row of JSON. It borrows `memory`, and fails the output if that runs out. */
void packed_write_json(const row_types *types, packed_part part, row_writer *json, arena *memory);

/* The part that is this component of the row, whose type is NULL if there is none. */
packed_part packed_find(const row_types *types, const packed_row *row, const row_type *component);

#endif
