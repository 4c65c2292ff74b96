/* A decoder of the binary encoding, written from docs/binary.md. It shares nothing with the
 * encoder, and fails the test on anything that the page does not allow. */
#ifndef TESTS_LIVE_BINARY_H
#define TESTS_LIVE_BINARY_H

#include "ecs/base/arena.h"
#include "ecs/base/array.h"

/* One subscription's tables. It starts zeroed. */
typedef struct {
    ARRAY(struct binary_type *) types;
    ARRAY(struct binary_row *) rows;
    arena memory; /* of both, until the next reset */
} binary_decoder;

/* Gives the params of the same delta in JSON, as a text to be freed. */
char *binary_decode(binary_decoder *self, const char *bytes, size_t size);
void binary_clear(binary_decoder *self);

/* The subscription that a message belongs to. */
uint64_t binary_subscription(const char *bytes, size_t size);

#endif
