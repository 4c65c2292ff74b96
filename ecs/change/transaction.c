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

static void return_ids(ecs_world *world)
{
    if (world->ids->borrower != world)
        return;
    world->ids->borrower = NULL;
    if (world->owns_ids)
        id_space_checkpoint(world->ids);
}

static void sweep_storage(ecs_world *world)
{
    table_store_sweep(&world->tables);
    entity_index *index = &world->entities;
    if (index->alive == 0 && index->records.capacity * sizeof(entity_record) > SCRATCH_KEPT_BYTES)
        entity_index_fit(index);
}

void transaction_close_all(ecs_world *world)
{
    world->open_transactions = 0;
    return_ids(world);
    if (world->postponed.is_saved)
        postponed_clear(world);
    /* Under a reader nothing was written, and what it is reading must not be tidied away. */
    if (world->readers == 0) {
        log_release(world);
        sweep_storage(world);
    }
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

SIDE_PATH HOT_PATH static ecs_status settle(ecs_world *world, ecs_transaction write,
                                            ecs_status status)
{
    if (status == ECS_OK)
        return ecs_commit(world, write);
    ecs_rollback(world, write);
    return status == ECS_ERR_NO_MEMORY ? world_report(world, status) : status;
}

ecs_status write_end(ecs_world *world, ecs_transaction write, ecs_status status)
{
    if (status != ECS_OK || world->open_transactions == 1)
        return settle(world, write, status);
    world->open_transactions--;
    return ECS_OK;
}

SIDE_PATH ecs_status write_take_back(ecs_world *world, size_t start, ecs_status status)
{
    ecs_transaction write = ecs_begin(world);
    write.logged = start;
    return settle(world, write, status);
}

ecs_status write_end_alone(ecs_world *world, bool is_of_edges, ecs_status status)
{
    if (!is_of_edges) {
        return_ids(world);
        sweep_storage(world);
    }
    if (status != ECS_OK)
        world->log.shape++; /* even so, it may have moved a column */
    return status == ECS_ERR_NO_MEMORY ? world_report(world, status) : status;
}
