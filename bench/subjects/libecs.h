/* The inside of the libecs subject, for the benchmarks that have no other library to compare. */
#ifndef BENCH_SUBJECTS_LIBECS_H
#define BENCH_SUBJECTS_LIBECS_H

#include "bench/common/support.h"
#include "bench/subjects/subject.h"
#include "ecs/ecs.h"

struct subject {
    ecs_world *world;
    ecs_id position;
    ecs_id velocity;
    ecs_id health;
    ecs_id relation;
    ecs_id member_of;
    ecs_query *query;
    ecs_arg team; /* of the join */

    bool is_hinted;
    bool is_tracked;
    bool is_deferring;
    ecs_transaction tick;
    size_t writes; /* in that */
};

static inline void check(ecs_status status)
{
    if (status != ECS_OK)
        fail("libecs refused a call: %s", ecs_status_text(status));
}

static inline ecs_id define(ecs_world *world, ecs_definition definition)
{
    ecs_id id = 0;
    check(ecs_define(world, &definition, &id));
    return id;
}

#endif
