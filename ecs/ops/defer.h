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

struct write_request {
    /* Fails with ECS_ERR_NO_ENTITY only before it has changed anything. */
    ecs_status (*apply)(ecs_world *world, write_request *request);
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

/* Checks a request and queues a copy. A spawn is given its handle. */
ECS_NODISCARD ecs_status defer_request(ecs_world *world, write_request *request);

void defer_queue_truncate(ecs_world *world, size_t count);
void defer_queue_clear(ecs_world *world);

ECS_NODISCARD static inline ecs_status write_submit(ecs_world *world, write_request *request)
{
    if (world->deferred.depth > 0)
        return defer_request(world, request);
    ecs_transaction write = ecs_begin(world);
    ecs_status status = write_permitted(world);
    return write_end(world, write, status == ECS_OK ? request->apply(world, request) : status);
}

#endif
