/* Where the values are that a query's entities inherit under one up() term.
 *
 * Each entity has its ancestor's row, which holds for as long as no row moves, even if the column
 * is swapped for another block. A span whose ancestors are all in one column is given that column.
 * For any other the values are copied together, so it is cut short of where it would hold an
 * ancestor of its own, whose new value the copy would miss. */
#ifndef ECS_QUERY_SPAN_UP_H
#define ECS_QUERY_SPAN_UP_H

#include "ecs/query/span_forest.h"

/* Consecutive entities whose ancestors' values are in one column. */
typedef struct {
    const table_column *source; /* NULL if they have no ancestor */
    size_t end;
} inherited_run;

typedef struct {
    const definition *component;
    u32_array rows; /* by entity, in the order of the spans */
    ARRAY(inherited_run) runs;
    size_t latest_run;
    column copies;       /* room for the longest span that needs them */
    u32_array copy_rows; /* 0, 1, 2 and so on */
} inherited_values;

/* Fills in a zeroed `found` for the entities of these spans, and cuts them where it must. */
ECS_NODISCARD bool inherited_find(query_run *run, const goal *up, row_ranges *spans,
                                  inherited_values *found);

/* The same for a sorted forest's matches, whose spans it adds to an empty list. */
ECS_NODISCARD bool inherited_find_in_forest(const ecs_world *world, const forest *wood,
                                            row_ranges *spans, inherited_values *found);

void inherited_clear(const ecs_allocator *allocator, inherited_values *found);

/* The values of a span's entities. It is quickest to ask for them in order. */
ecs_inherited inherited_slice(inherited_values *found, size_t first, size_t count);

#endif
