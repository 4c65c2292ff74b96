/* The constants of the binary encoding, which docs/binary.md describes. */
#ifndef PROTOCOL_LIVE_FORMAT_H
#define PROTOCOL_LIVE_FORMAT_H

#include "ecs/base/codec.h"

enum {
    BINARY_FORMAT = 1,
    FLAG_RESET = 1 << 0,
    FLAG_INPUT = 1 << 1,
};

typedef enum {
    OPERATION_TYPE = 1,
    OPERATION_LEAVE,
    OPERATION_ENTER,
    OPERATION_CHANGE,
    OPERATION_PATCH,
} operation_tag;

typedef enum {
    TAG_END,
    TAG_COMPONENT,
    TAG_RELATION,
    TAG_UP,
    TAG_COMPONENT_GONE,
    TAG_UP_CLEARED,
} part_tag;

/* Most things start with a tag and a number. */
static inline void format_tagged(ecs_buffer *out, unsigned tag, uint64_t number)
{
    buffer_append_byte(out, (char)tag);
    encode_number(out, number);
}

/* NULL is the same as "". */
static inline void format_text(ecs_buffer *out, const char *text)
{
    encode_bytes(out, text, text ? strlen(text) : 0);
}

/* The bytes of a number or a bool, or 0 for a text. */
static inline size_t format_width(ecs_type type)
{
    static const uint8_t widths[ECS_TYPE_COUNT] = {
        [ECS_BOOL] = 1, [ECS_I8] = 1,  [ECS_I16] = 2, [ECS_I32] = 4, [ECS_I64] = 8,
        [ECS_U8] = 1,   [ECS_U16] = 2, [ECS_U32] = 4, [ECS_F32] = 4, [ECS_F64] = 8,
    };
    return widths[type];
}

#endif
