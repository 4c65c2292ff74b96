/* One run of a case: a world of its own, and what the case uses to time and check its calls.
 *
 * Work is counted in items, as in the wide suite: an entity, edge, definition or 100 bytes that
 * must be read or written. */
#ifndef BENCH_WORKLOADS_LIBRARY_TRIAL_H
#define BENCH_WORKLOADS_LIBRARY_TRIAL_H

#include "bench/common/vector.h"
#include "bench/subjects/libecs.h"
#include "bench/workloads/library/model.h"
#include "bench/workloads/measure.h"

enum {
    SAMPLE = 500, /* the calls of a case whose cost should not grow with the world */
    BYTES_PER_ITEM = 100,
};

typedef struct {
    const model *shape;
    ecs_world *world;
    ecs_id position, health, extra, theme, label;
    ecs_id relation; /* R, which has the shape's edges */
    ecs_id *tags;    /* one for each of the shape's kinds */

    ecs_transaction tick;
    double started;
    double nanoseconds;
    size_t items;
} trial;

/* Sets the CPU limit for what is not timed. Past a limit, the program prints "cut" and ends. */
void trial_limit_untimed(const trial *run);

/* A case is charged for what it does between these, each time that it calls them. */
void trial_start(trial *run, size_t items);
void trial_stop(trial *run);

/* The same around a transaction, as a room's tick is. */
void trial_start_tick(trial *run, size_t items);
void trial_stop_tick(trial *run);

/* By its name, if it has one. */
static inline ecs_entity trial_entity(const trial *run, size_t number)
{
    const char *name = run->shape->names[number];
    return name ? ecs_lookup(run->world, name) : number;
}

/* The one at this place in the random order. */
static inline ecs_entity trial_drawn(const trial *run, size_t place)
{
    return trial_entity(run, run->shape->shuffled[place]);
}

static inline uint64_t x_of(const vector *position)
{
    return (uint64_t)position->x;
}

/* Visitors that add to the uint64_t that is their context. */
bool count_entities(void *context, const ecs_entity *entities, size_t count);
bool sum_entities(void *context, const ecs_entity *entities, size_t count);

/* Counts the edges of R that it hears of, and sums the x of the Positions. */
typedef struct {
    const trial *run;
    uint64_t edges;
    uint64_t sum_of_x;
} row_tally;

ecs_row_visitor row_tally_visitor(row_tally *tally);

/* The number of entities that match. */
uint64_t trial_count(const trial *run, const char *terms);

#endif
