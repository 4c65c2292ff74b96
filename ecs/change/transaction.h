/* The frame around every public write: it is atomic, and is committed unless a transaction of the
 * caller's is open.
 *
 *     ecs_transaction write = ecs_begin(world);
 *     return write_end(world, write, do_the_work(world, ...));
 *
 * The work may stop half way, so long as the log describes what it did. It reports its own errors,
 * except that a bare ECS_ERR_NO_MEMORY will do.
 *
 * A lone write is one outside any transaction, in a world with no hooks. If it can get all its
 * memory before it changes anything, it needs no log. Such work is written once, for a `log` that
 * is either the world's or NULL, and records what it does through the functions below. */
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

static inline bool write_can_borrow_ids(const ecs_world *world)
{
    return world->ids->borrower == world || !world->ids->borrower;
}

/* Claims the id space until the outermost transaction ends. */
ECS_NODISCARD static inline ecs_status write_borrow_ids(ecs_world *world)
{
    if (!write_can_borrow_ids(world))
        return world_fail(world, ECS_ERR_BUSY,
                          "another world of the id space has an uncommitted spawn or deletion");
    world->ids->borrower = world;
    return ECS_OK;
}

static inline bool write_is_within(const ecs_world *world)
{
    return world->open_transactions > 0 && world->readers == 0;
}

/* Undoes a write that failed within the caller's transaction, whose entries begin at `start`. */
ECS_NODISCARD ecs_status write_take_back(ecs_world *world, size_t start, ecs_status status);

static inline bool write_is_alone(const ecs_world *world)
{
    return (world->open_transactions | world->readers | world->definitions.hooked) == 0;
}

/* Takes the place of write_end() for a lone write, which has changed nothing if it failed. */
ECS_NODISCARD ecs_status write_end_alone(ecs_world *world, bool is_of_edges, ecs_status status);

static inline bool write_has_room(const change_log *log, size_t entries)
{
    return !log || log->entries.capacity - log->entries.count >= entries;
}

ECS_NODISCARD ALWAYS_INLINE bool write_reserve(const ecs_world *world, change_log *log,
                                               size_t entries, size_t value_size)
{
    return !log || log_reserve(world->allocator, log, entries, value_size);
}

/* Records a change that has been made. With no log it is final, and may move lists and columns. */
ALWAYS_INLINE void write_record(ecs_world *world, change_log *log, log_entry entry)
{
    if (log) {
        log_append(log, entry);
    } else {
        log_skip(&world->log, entry.kind);
        if (log_is_chore(&entry))
            log_release_entry(world, &entry);
    }
}

/* Takes over a stored value that is about to go. Gives the saved copy, or NULL with no log. */
ALWAYS_INLINE const void *write_record_loss(ecs_world *world, change_log *log, log_entry entry,
                                            const value_layout *layout, const void *value)
{
    if (log)
        return log_append_saving(log, entry, layout, value);
    log_skip(&world->log, entry.kind);
    value_release(world->allocator, layout, layout->fields.count, value);
    return NULL;
}

/* Ends every open transaction, making what is in the log final. Runs no hooks. */
void transaction_close_all(ecs_world *world);

#endif
