/* Finding the JSON objects in bytes that arrive in pieces. An object ends at its closing brace, so
 * it may take several lines. Whether what lies between its braces is JSON is left to the parser. */
#ifndef SERVER_ARCHIVE_SPLITTER_H
#define SERVER_ARCHIVE_SPLITTER_H

#include "ecs/base/buffer.h"
#include "protocol/error.h"

/* Start from zero, or with only the allocator of `held` set. Clear that at the end. */
typedef struct {
    ecs_buffer held; /* the start of an object, from earlier pieces */
    uint64_t line;   /* on which the latest object began, or the latest fault is */
    uint64_t newlines;
    size_t depth;
    size_t mark_bytes; /* of a byte-order mark, so far */
    bool is_in_string;
    bool is_escaped;
} splitter;

typedef struct {
    const char *data;
    size_t size;
} text_span;

/* Takes bytes off the front of `input` until it has an object, which lasts until the next call.
 * Gives false once the input is used up, or with an error. */
ECS_NODISCARD bool splitter_next(splitter *self, text_span *input, text_span *object,
                                 rpc_error *error);

/* Fails if the bytes ended inside an object. */
ECS_NODISCARD bool splitter_end(const splitter *self, rpc_error *error);

#endif
