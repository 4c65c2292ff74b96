/* Entities that have the same components, with a dense column for each.
 *
 * Every living entity is one row of one table. Rows are moved as bytes: what the values own is the
 * caller's concern. Only table_trim() and table_fit() give memory back.
 *
 * A narrow table's columns are in the order of their ids. A wide one can gain and lose them in
 * place, so they are in no order, and only table_nth_column() gives them by id. That may move a
 * column, or the whole table, in memory; see reshape.h. */
#ifndef ECS_STORAGE_TABLE_H
#define ECS_STORAGE_TABLE_H

#include "ecs/storage/key_index.h"
#include "ecs/storage/registry.h"

enum {
    ROWS_ALWAYS_KEPT = 64,
    WIDE_TABLE = 32, /* columns */
    VAST_TABLE = 256,
};

typedef enum {
    BRANCH_LOWER,
    BRANCH_HIGHER,
    BRANCHES,
} tree_branch;

typedef struct table table;

struct table_column {
    column cells;
    size_t size; /* of a value */
    ecs_id id;   /* the component's */
    uint32_t edits;
    uint64_t edit_run; /* the run of edits in place that `edits` counts */
    definition *component;
    table *owner;
    list_node siblings;               /* the component's columns in other tables */
    table_column *branches[BRANCHES]; /* if it is in the component's tree; see holders.h */
};

struct table {
    uint32_t id;
    uint32_t capacity;
    uint32_t count; /* not next to `id`, or both are read at once, which stalls after a store */
    uint32_t column_count;
    bool may_have_text; /* or else its values own nothing */
    bool is_plain;      /* if so, so are all its components */
    bool is_private;    /* to one entity; see table_store.h */
    uint32_t column_capacity;
    uint64_t signature; /* a hash of its components' ids */
    uint64_t era;       /* of the store, when an entity last left */
    uint64_t rank;      /* rises along `siblings`, and along those of each column */
    list_node siblings; /* the world's tables, in the order that they came into use */
    column handles;
    column slots;
    table_column columns[]; /* followed, if it is wide, by a key_index of them */
};

static inline ecs_entity *table_handles(const table *rows)
{
    return (ecs_entity *)(void *)rows->handles.data;
}

static inline uint32_t *table_slots(const table *rows)
{
    return (uint32_t *)(void *)rows->slots.data;
}

static inline ecs_id column_id(const table_column *values)
{
    return values->id;
}

static inline void *table_cell(const table_column *values, uint32_t row)
{
    return column_cell(&values->cells, values->size, row);
}

static inline bool table_is_wide(const table *rows)
{
    return rows->column_count >= WIDE_TABLE;
}

static inline bool table_is_vast(const table *rows)
{
    return rows->column_count >= VAST_TABLE;
}

static inline size_t table_bytes(size_t column_capacity)
{
    size_t index_size = column_capacity >= WIDE_TABLE ? key_index_bytes(column_capacity) : 0;
    return sizeof(table) + column_capacity * sizeof(table_column) + index_size;
}

/* Only a wide table has this. */
static inline key_index *table_index(const table *rows)
{
    return (key_index *)(void *)(rows->columns + rows->column_capacity);
}

static inline key_array table_keys(const table *rows)
{
    return (key_array){&rows->columns->id, sizeof(table_column)};
}

/* The next two, for a wide table. */
RARE_PATH table_column *table_nth_indexed(const table *rows, size_t nth);
RARE_PATH table_column *table_find_indexed(const table *rows, ecs_id component);

/* The column with the nth lowest id. It is for going through them all, and may sort an index. */
static inline table_column *table_nth_column(const table *rows, size_t nth)
{
    return table_is_wide(rows) ? table_nth_indexed(rows, nth) : (table_column *)&rows->columns[nth];
}

/* The table's column for a component, or NULL. */
ALWAYS_INLINE table_column *table_find_column(const table *rows, ecs_id component)
{
    if (table_is_wide(rows))
        return table_find_indexed(rows, component);
    table_column *values = (table_column *)rows->columns;
    size_t left = rows->column_count;
    for (; left > 1; left -= left / 2)
        values += column_id(&values[left / 2]) <= component ? left / 2 : 0;
    return left > 0 && column_id(values) == component ? values : NULL;
}

/* Call it when a column is new, and whenever its component's layout changes. */
static inline void column_follow_layout(table_column *values)
{
    const value_layout *layout = &values->component->layout;
    values->size = layout->size;
    values->owner->may_have_text |= layout->has_text;
    values->owner->is_plain &= layout->is_plain;
}

/* Whether table_trim() has work to do. */
static inline bool table_is_slack(const table *rows)
{
    return rows->count < rows->capacity / 8 && rows->capacity > ROWS_ALWAYS_KEPT;
}

/* Starts a column in the table's spare room. It has no cells yet, and is in no list or index. */
table_column *table_start_column(table *rows, definition *component);

/* Gives the table an index of the columns that it has, if it is wide. */
void table_start_index(table *rows);

ECS_NODISCARD bool table_reserve(const ecs_allocator *allocator, table *rows, size_t extra);

/* The first gives back the spare room if that is most of the table, and the second in any case. */
void table_trim(const ecs_allocator *allocator, table *rows);
void table_fit(const ecs_allocator *allocator, table *rows);

/* Frees the rows and what their values own. */
void table_clear(const ecs_allocator *allocator, table *rows);

/* These put an entity at the end, or at `row`, in room that was reserved, and leave its values
 * alone. Removal fills the gap with the last row, and insertion is its exact inverse. */
void table_append(const entity_index *index, table *rows, uint32_t slot, ecs_entity handle);
void table_insert(const entity_index *index, table *rows, uint32_t row, uint32_t slot);
void table_remove(const entity_index *index, table *rows, uint32_t row);

/* Moves an entity to `row` of another table, carrying over the components that both have. */
void table_transfer(const entity_index *index, table *from, table *to, uint32_t row, uint32_t slot);

/* The same to the end of a table that differs in one column, which needs no matching of ids.
 * Neither is wide. */
void table_step_up(const entity_index *index, table *from, table *to, uint32_t slot,
                   const table_column *gained);
void table_step_down(const entity_index *index, table *from, table *to, uint32_t slot,
                     const table_column *lost);

#endif
