/* Writing many values of one column. Past a point the log saves the column whole, in one entry, and
 * only a reader who asks pays for turning that into rows. This is for components without texts. */
#ifndef ECS_CHANGE_COLUMNS_H
#define ECS_CHANGE_COLUMNS_H

#include "ecs/world.h"

enum {
    FEWEST_ROWS_SAVED_WHOLE = 32,
};

/* Once so many of a table's rows have changed, a column is saved whole. */
static inline size_t rows_saved_whole(const table *rows)
{
    return size_max(FEWEST_ROWS_SAVED_WHOLE, rows->count / 8);
}

/* A stretch of writes in place, over which each column counts the rows that have been saved, and is
 * saved whole at most once. A later run has a higher number. */
typedef uint64_t edit_run;

/* It lasts until an entity moves, a transaction begins that could be rolled back alone, or hooks or
 * watches read the log. */
static inline edit_run current_edit_run(const ecs_world *world)
{
    return world->log.shape + world->log.scopes;
}

/* Saves what is needed for these rows to be changed in place. A caller that holds the world still
 * may keep to one run for as long as its own transaction is the innermost. */
ECS_NODISCARD bool column_save_rows(ecs_world *world, edit_run run, table_column *values,
                                    uint32_t first, uint32_t count);

/* The same for rows that are about to be written whole, and meanwhile may hold anything. If they
 * are most of the column, the log takes that as it is, and the table gets another. */
ECS_NODISCARD bool column_vacate_rows(ecs_world *world, edit_run run, table_column *values,
                                      uint32_t first, uint32_t count);

ECS_NODISCARD static inline bool column_save_for_edit(ecs_world *world, table_column *values,
                                                      uint32_t row)
{
    return column_save_rows(world, current_edit_run(world), values, row, 1);
}

/* Puts `replacement`, as large as the column, in its place, which saves the column whole for this
 * run of edits. Either way it is taken over. */
ECS_NODISCARD bool column_replace(ecs_world *world, table_column *values, column *replacement);

/* Copies the log from `start` on, with a set for each row of each wanted column. Leaves `expanded`
 * empty if there is no such column. */
ECS_NODISCARD bool columns_expand(const ecs_world *world, size_t start, ecs_change_filter wants,
                                  void *context, log_entry_array *expanded);

#endif
