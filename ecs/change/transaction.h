/* The frame around every public write: it is atomic, and is committed unless a transaction of the
 * caller's is open.
 *
 *     ecs_transaction write = ecs_begin(world);
 *     return write_end(world, write, do_the_work(world, ...));
 *
 * The work may stop half way, so long as the log describes what it did. It reports its own errors,
 * except that a bare ECS_ERR_NO_MEMORY will do. */
#ifndef ECS_CHANGE_TRANSACTION_H
#define ECS_CHANGE_TRANSACTION_H

#include "ecs/world.h"

ECS_NODISCARD ecs_status write_end(ecs_world *world, ecs_transaction write, ecs_status status);

/* Fails while the world must hold still. */
ECS_NODISCARD static inline ecs_status write_permitted(ecs_world *world)
{
    if (world->deferred.depth > 0)
        return world_fail(world, ECS_ERR_BUSY, "this write cannot be made in a defer scope");
    if (world->readers > 0)
        return world_fail(world, ECS_ERR_BUSY,
                          "the world is being iterated: open a defer scope around the iteration");
    return ECS_OK;
}

/* Claims the id space until the outermost transaction ends. */
ECS_NODISCARD static inline ecs_status write_borrow_ids(ecs_world *world)
{
    if (world->ids->borrower && world->ids->borrower != world)
        return world_fail(world, ECS_ERR_BUSY,
                          "another world of the id space has an uncommitted spawn or deletion");
    world->ids->borrower = world;
    return ECS_OK;
}

/* Ends every open transaction, making what is in the log final. Runs no hooks. */
void transaction_close_all(ecs_world *world);

#endif
