/* The loops that expressions come down to. Each does one thing to a block of doubles, so that the
 * compiler vectorises it. NaN stands for a missing value, and a truth is 0 or 1. */
#ifndef ECS_QUERY_VALUE_KERNELS_H
#define ECS_QUERY_VALUE_KERNELS_H

#include "ecs/ecs.h"

typedef void (*kernel)(double *restrict out, const double *a, const double *b, const double *c,
                       size_t count);

typedef enum {
    RESULT_NUMBER,
    RESULT_TRUTH,  /* a comparison, which is false of a missing value */
    RESULT_CHOICE, /* one of its arguments, so a missing one need not make it missing */
} kernel_result;

typedef struct {
    const char *name; /* NULL ends the list */
    size_t arity;
    kernel run;
    kernel_result result;
    bool folds; /* it takes more arguments too, two at a time */
} kernel_entry;

extern const kernel_entry kernels[];

/* The kernel with this name, or NULL. */
const kernel_entry *kernel_find(const char *name);

/* Copies the first of some numbers, or of texts, which are as wide, over the rest. */
void values_repeat_first(void *values, size_t count);

/* Reads a numeric or bool field from cells that lie `stride` bytes apart. */
void numbers_load(double *restrict out, const char *restrict cells, size_t stride, ecs_type type,
                  size_t count);

/* The same from some of those cells. */
void numbers_gather(double *restrict out, const char *cells, size_t stride, ecs_type type,
                    const uint32_t *rows, size_t count);

/* The same from values that lie anywhere, at `offset` in each. A NULL gives a missing number. */
void numbers_fetch(double *restrict out, const char *const *values, size_t offset, ecs_type type,
                   size_t count);

/* Writes such a field, truncating for an integer. If any number does not fit, this gives false and
 * what it has written is of no use. */
bool numbers_store(char *restrict cells, size_t stride, ecs_type type,
                   const double *restrict numbers, size_t count);

/* The same to some of those cells. */
bool numbers_scatter(char *restrict cells, size_t stride, ecs_type type, const double *numbers,
                     const uint32_t *rows, size_t count);

/* Lists the positions of the truths that are true, or if negated of the rest, and gives how many.
 */
size_t truths_pick(uint32_t *restrict picks, const double *truths, size_t count, bool is_negated);

/* out = values + rates * factor, over `count` floats of a type, computed in doubles. Gives false if
 * any result is not finite. */
bool numbers_integrate(void *restrict out, const void *values, const void *rates, double factor,
                       ecs_type type, size_t count);

#endif
