/* Writing many values of one column. Past a point the log saves the column whole, in one entry, and
 * only a reader who asks pays for turning that into rows. This is for components without texts. */
#ifndef ECS_CHANGE_COLUMNS_H
#define ECS_CHANGE_COLUMNS_H

#include "ecs/world.h"

enum {
    FEWEST_ROWS_SAVED_WHOLE = 32,
};

/* One write's record of the columns that it has touched. Start from zero. */
typedef struct {
    hash_map touched; /* by column: how many rows have been saved singly */
    const table_column *last_saved_whole;
} column_writer;

/* Saves these rows one by one. */
ECS_NODISCARD bool column_save_rows(ecs_world *world, const table_column *values, uint32_t first,
                                    uint32_t count);

/* Saves what is needed for a row to be changed in place, at once. */
ECS_NODISCARD bool column_save_for_edit(ecs_world *world, table_column *values, uint32_t row);

/* Saves what is needed for these rows to be overwritten in place. */
ECS_NODISCARD bool column_writer_touch(ecs_world *world, column_writer *writer,
                                       const table_column *values, uint32_t row, uint32_t count);

/* The same for rows that are about to be written whole, and meanwhile may hold anything. If they
 * are most of the column, the log takes that as it is, and the table gets another. */
ECS_NODISCARD bool column_writer_vacate(ecs_world *world, column_writer *writer,
                                        table_column *values, uint32_t row, uint32_t count);
void column_writer_clear(const ecs_world *world, column_writer *writer);

/* Puts `replacement`, as large as the column, in its place. Either way it is taken over. */
ECS_NODISCARD bool column_replace(ecs_world *world, table_column *values, column *replacement);

/* Copies the log from `start` on, with a set for each row of each wanted column. Leaves `expanded`
 * empty if there is no such column. */
ECS_NODISCARD bool columns_expand(const ecs_world *world, size_t start, ecs_change_filter wants,
                                  void *context, log_entry_array *expanded);

#endif
