/* Floats are several times quicker to spell together. Set the numbers, spell them, and then
 * float_batch_text() does for each what float_text() would. Start from zero. */
#ifndef PROTOCOL_FLOAT_BATCH_H
#define PROTOCOL_FLOAT_BATCH_H

#include <stddef.h>
#include <stdint.h>

enum {
    FLOAT_BATCH = 64,
};

typedef struct {
    float numbers[FLOAT_BATCH];

    /* Each text is in two words, with its first character in the lowest byte. */
    uint64_t heads[FLOAT_BATCH];
    uint64_t tails[FLOAT_BATCH];
    uint32_t head_lengths[FLOAT_BATCH]; /* 0 if it is left to float_text() */
} float_batch;

void float_batch_spell(float_batch *batch);
char *float_batch_text(char *at, const float_batch *batch, size_t i);

#endif
