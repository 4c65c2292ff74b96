/* A component's columns, listed in the order of their tables' ranks.
 *
 * A column nearly always joins at the end. One that an older table gains in place belongs in the
 * middle, and a search tree finds where. The tree has the columns up to some rank, and takes in the
 * rest only when it is next needed, so most components never have one. Nothing here allocates. */
#ifndef ECS_STORAGE_HOLDERS_H
#define ECS_STORAGE_HOLDERS_H

#include "ecs/storage/table.h"

static inline table_column *holder_at(const list_node *node)
{
    return CONTAINER_OF(node, table_column, siblings);
}

static inline bool holder_is_in_tree(const table_column *values)
{
    return values->owner->rank <= values->component->column_tree.last_rank;
}

/* While a column is listed, it must not move in memory, nor its table's rank change. */
void holders_add(table_column *values);

/* Does nothing to a column that is not listed. */
void holders_remove(table_column *values);

/* The same for all of a table's columns. */
void holders_add_table(table *rows);
void holders_remove_table(table *rows);

#endif
