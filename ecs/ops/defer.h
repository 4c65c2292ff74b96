/* Writes that a defer scope can queue. Each is described once, as a request, which is either
 * applied at once or copied into the queue. */
#ifndef ECS_OPS_DEFER_H
#define ECS_OPS_DEFER_H

#include "ecs/change/transaction.h"

typedef enum {
    WRITE_SPAWN,    /* `entity` is the handle to use, or 0; `name`; `values` */
    WRITE_SET,      /* `entity`, `values` */
    WRITE_REMOVE,   /* `entity`, `components` */
    WRITE_EDGE,     /* `entity`, `relation`, `target`, `edge_value` */
    WRITE_EDGES,    /* `entity`, `relation` */
    WRITE_ENTITIES, /* `entities`; applying it sets `deleted` */
} write_shape;

/* Fails with ECS_ERR_NO_ENTITY only before it has changed anything. Given no log, it hands whatever
 * could fail half way to write_logged_after_all(). */
typedef ecs_status (*write_applier)(ecs_world *world, change_log *log, write_request *request);

struct write_request {
    write_applier apply;
    write_shape shape;
    ecs_id relation;
    ecs_entity entity;
    union {
        ecs_entity target;
        const char *name;
        size_t deleted;
    };
    union {
        const void *edge_value;
        const ecs_value *values;
        const ecs_id *components;
        const ecs_entity *entities;
    };
    size_t count;
};

/* Member by member, for the reason that log_append() gives. */
ALWAYS_INLINE void write_request_copy(write_request *to, const write_request *from)
{
    to->apply = from->apply;
    to->shape = from->shape;
    to->relation = from->relation;
    to->entity = from->entity;
    to->target = from->target;
    to->edge_value = from->edge_value;
    to->count = from->count;
}

void defer_queue_truncate(ecs_world *world, size_t count);
void defer_queue_clear(ecs_world *world);

/* Checks the request that lies just past the queue's end, and takes it in, with a copy of all that
 * it points to. A spawn is given its handle. */
ECS_NODISCARD ecs_status defer_admit(ecs_world *world, write_request *kept);

ECS_NODISCARD ALWAYS_INLINE ecs_status write_deferred(ecs_world *world, write_request *request)
{
    defer_queue *queue = &world->deferred;
    if (!ARRAY_RESERVE(world->allocator, &queue->writes, 1))
        return world_report(world, ECS_ERR_NO_MEMORY);
    write_request *kept = &queue->writes.items[queue->writes.count];
    write_request_copy(kept, request);
    ecs_status status = defer_admit(world, kept);
    request->entity = kept->entity;
    return status;
}

/* Leaves a request to an applier of unusual cases. The copy lets the usual ones keep their request
 * in registers. */
ECS_NODISCARD ALWAYS_INLINE ecs_status write_hand_over(ecs_world *world, change_log *log,
                                                       write_request *request, write_applier apply)
{
    write_request copy;
    write_request_copy(&copy, request);
    ecs_status status = apply(world, log, &copy);
    request->entity = copy.entity;
    request->target = copy.target; /* and so whichever member of the union is in use */
    return status;
}

/* Applies a request as a transaction of its own. */
ECS_NODISCARD ecs_status write_aside(ecs_world *world, change_log *log, write_request *request);

/* The same for a write that turns out to need that. */
ECS_NODISCARD ALWAYS_INLINE ecs_status write_logged_after_all(ecs_world *world,
                                                              write_request *request)
{
    return write_hand_over(world, &world->log, request, write_aside);
}

/* Within the caller's transaction, there is nothing to end unless the write fails. */
ECS_NODISCARD ALWAYS_INLINE ecs_status write_within(ecs_world *world, write_request *request)
{
    size_t start = world->log.entries.count;
    ecs_status status = request->apply(world, &world->log, request);
    return LIKELY(status == ECS_OK) ? ECS_OK : write_take_back(world, start, status);
}

ECS_NODISCARD ALWAYS_INLINE ecs_status write_submit(ecs_world *world, write_request *request)
{
    if (world->deferred.depth > 0)
        return write_deferred(world, request);
    if (write_is_within(world))
        return write_within(world, request);
    if (!write_is_alone(world))
        return write_logged_after_all(world, request);
    bool is_of_edges = request->shape == WRITE_EDGE || request->shape == WRITE_EDGES;
    return write_end_alone(world, is_of_edges, request->apply(world, NULL, request));
}

#endif
