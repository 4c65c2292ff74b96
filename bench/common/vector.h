/* The value of each of the components, and the arithmetic that is the same for every library. */
#ifndef BENCH_COMMON_VECTOR_H
#define BENCH_COMMON_VECTOR_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    float x;
    float y;
} vector;

static inline bool vector_equals(vector a, vector b)
{
    return a.x == b.x && a.y == b.y;
}

static inline vector vector_sum(vector a, vector b)
{
    return (vector){a.x + b.x, a.y + b.y};
}

static inline vector vector_scaled(vector a, float factor)
{
    return (vector){a.x * factor, a.y * factor};
}

static inline void vectors_add(vector *restrict sums, const vector *restrict terms, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sums[i].x += terms[i].x;
        sums[i].y += terms[i].y;
    }
}

/* `sums` may be `firsts`. */
static inline void vectors_sum(vector *sums, const vector *firsts, const vector *restrict seconds,
                               size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] = vector_sum(firsts[i], seconds[i]);
}

static inline void vectors_advance(vector *restrict positions, const vector *restrict velocities,
                                   size_t count, float dt)
{
    for (size_t i = 0; i < count; i++) {
        positions[i].x += velocities[i].x * dt;
        positions[i].y += velocities[i].y * dt;
    }
}

#endif
