/* Position += Velocity * dt over spans: the one loop that a module and libecs alone both run. */
#ifndef BENCH_COMMON_MOTION_H
#define BENCH_COMMON_MOTION_H

#include "bench/common/vector.h"
#include "ecs/ecs.h"

typedef struct {
    ecs_id position;
    ecs_id velocity;
    float dt;
} motion;

/* An ecs_span_visitor, whose context is a motion. */
static inline bool motion_visit(void *context, ecs_span *span)
{
    const motion *step = context;
    vector *positions = ecs_span_write(span, step->position);
    if (positions)
        vectors_advance(positions, ecs_span_read(span, step->velocity), span->count, step->dt);
    return positions != NULL;
}

#endif
