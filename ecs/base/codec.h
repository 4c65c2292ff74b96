/* The primitives of every stored format: LEB128 numbers, and bytes with their length in front.
 * A decoder that runs out or meets nonsense sets `failed` and gives zeroes from then on. */
#ifndef ECS_BASE_CODEC_H
#define ECS_BASE_CODEC_H

#include "ecs/base/buffer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "fixed-width values are stored as they lie in memory");

typedef struct {
    const char *at;
    size_t left;
    bool failed;
} decoder;

void encode_number(ecs_buffer *out, uint64_t number);

/* A number as its distance from another, in a byte if that is under 64 either way. */
void encode_step(ecs_buffer *out, uint64_t from, uint64_t to);

void encode_bytes(ecs_buffer *out, const void *bytes, size_t size);

/* Keeps NULL apart from "", and stores the terminator so that decoding need not copy. */
void encode_text(ecs_buffer *out, const char *text);

void decode_fail(decoder *in);

/* Fails on a number above `most`. */
uint64_t decode_number(decoder *in, uint64_t most);
uint64_t decode_step(decoder *in, uint64_t from);

/* A count of things that each take at least a byte, so it cannot ask for absurd memory. */
size_t decode_count(decoder *in);

/* These point into the input, and give NULL on failure. */
const char *decode_raw(decoder *in, size_t size);
const char *decode_bytes(decoder *in, size_t *size);
const char *decode_text(decoder *in);

/* As decode_text(), but a stored NULL is a failure, and failure gives "". */
const char *decode_name(decoder *in);

#endif
