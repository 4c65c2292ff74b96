#include "ecs/change/transaction.h"

#include "ecs/format/postponed.h"
#include "ecs/ops/defer.h"

ecs_transaction ecs_begin(ecs_world *world)
{
    world->open_transactions++;
    world->log.scopes++;
    return (ecs_transaction){world->log.entries.count, world->deferred.writes.count};
}

bool ecs_has_written(const ecs_world *world, ecs_transaction transaction)
{
    return world->log.entries.count > transaction.logged ||
           world->deferred.writes.count > transaction.deferred;
}

void transaction_close_all(ecs_world *world)
{
    world->open_transactions = 0;
    if (world->ids->borrower == world) {
        world->ids->borrower = NULL;
        if (world->owns_ids)
            id_space_checkpoint(world->ids);
    }
    if (world->postponed.is_saved)
        postponed_clear(world);
    /* Under a reader nothing was written, and what it is reading must not be tidied away. */
    if (world->readers == 0)
        log_release(world);
}

static void close_innermost(ecs_world *world)
{
    ECS_ASSERT(world->open_transactions > 0);
    if (--world->open_transactions == 0)
        transaction_close_all(world);
}

void ecs_rollback(ecs_world *world, ecs_transaction transaction)
{
    defer_queue_truncate(world, transaction.deferred);
    log_undo(world, transaction.logged);
    world->postponed.is_saved = false;
    close_innermost(world);
}

ecs_status ecs_commit(ecs_world *world, ecs_transaction transaction)
{
    if (world->definitions.hooked > 0 && world->open_transactions == 1 && world->readers == 0) {
        ecs_status status = ecs_hooks_run(world);
        if (status != ECS_OK) {
            ecs_rollback(world, transaction);
            return status;
        }
    }
    close_innermost(world);
    return ECS_OK;
}

ecs_status write_end(ecs_world *world, ecs_transaction write, ecs_status status)
{
    if (status == ECS_OK)
        return ecs_commit(world, write);
    ecs_rollback(world, write);
    return status == ECS_ERR_NO_MEMORY ? world_report(world, status) : status;
}
