/* Adding and dropping a column in place, for an entity that has a wide table to itself. Moving it
 * would cost as many columns as it has, each time.
 *
 * A private table is always reshaped. Any other is only while it is not vast, and if no other
 * entity has the new set, so a move that this does not spare has a bounded cost, or leads to a
 * private table.
 *
 * The table keeps its place in the order of iteration, where a move would send the entity to the
 * end. So whether it may be reshaped depends on nothing that differs once a world has been loaded.
 */
#ifndef ECS_STORAGE_RESHAPE_H
#define ECS_STORAGE_RESHAPE_H

#include "ecs/storage/table_store.h"

/* What it takes to put back a column that was dropped. */
typedef struct {
    column cells;
    uint32_t capacity; /* in rows */
    uint32_t table;
} dropped_column;

/* If this does not hold, neither of the next two does. */
static inline bool reshape_is_likely(const table *rows)
{
    return table_is_wide(rows) && rows->count == 1;
}

/* Whether to add the first of the `count` components that the entity is gaining; or to drop one. */
bool reshape_may_add(const table_store *store, const table *rows, ecs_id component, size_t count);
bool reshape_may_drop(const table_store *store, const table *rows, ecs_id component);

/* The new value is uninitialised. Even if it fails, the table may have moved in memory. */
ECS_NODISCARD bool reshape_add(table_store *store, table *rows, definition *component);

/* The caller takes over the cells. The table's last column moves into the gap. */
dropped_column reshape_drop(table_store *store, table *rows, ecs_id component);

/* Undoes that, once all that followed it has been undone. */
void reshape_restore(table_store *store, definition *component, dropped_column dropped);

/* Makes it final instead. The table may move in memory. */
void reshape_release(table_store *store, dropped_column dropped);

#endif
