#include "ecs/storage/reshape.h"

#include "ecs/storage/holders.h"

enum {
    MOST_ROOM_A_COLUMN = 4,
};

/* An entity whose new set others already have must share their table. */
static bool may_take_signature(const table_store *store, const table *rows, uint64_t signature)
{
    return reshape_is_likely(rows) && !table_is_vast(rows) &&
           !table_store_has_occupied(store, signature);
}

/* Entities that become vast by one write are better off sharing a table. */
bool reshape_may_add(const table_store *store, const table *rows, ecs_id component, size_t count)
{
    if (rows->is_private)
        return true;
    return rows->column_count + count <= VAST_TABLE &&
           may_take_signature(store, rows, rows->signature + signature_share(component));
}

/* The log's readers look up what an entity took with it in the table that it left, so such a table
 * keeps its columns until the commit. */
bool reshape_may_drop(const table_store *store, const table *rows, ecs_id component)
{
    if (rows->is_private)
        return rows->column_count > VAST_TABLE;
    return rows->column_count > WIDE_TABLE && rows->era != store->era &&
           may_take_signature(store, rows, rows->signature - signature_share(component));
}

/* Moves the table to a block with room for this many columns. Gives NULL without memory. */
static table *set_room(table_store *store, table *rows, uint32_t capacity)
{
    table *moved = memory_alloc(store->allocator, table_bytes(capacity));
    if (!moved)
        return NULL;
    holders_remove_table(rows);
    memcpy(moved, rows, sizeof *rows + rows->column_count * sizeof *rows->columns);
    moved->column_capacity = capacity;
    table_start_index(moved);
    for (size_t i = 0; i < moved->column_count; i++) {
        moved->columns[i].owner = moved;
        list_init(&moved->columns[i].siblings);
    }
    holders_add_table(moved);
    table_store_replace(store, rows, moved);
    return moved;
}

static void attach(table_store *store, table *rows, definition *component, column cells)
{
    table_column *values = table_start_column(rows, component);
    values->cells = cells;
    key_index_add(table_index(rows), table_keys(rows));
    holders_add(values);
    table_store_relist(store, rows, rows->signature + signature_share(component->view.id));
}

bool reshape_add(table_store *store, table *rows, definition *component)
{
    if (rows->column_count == rows->column_capacity)
        rows = set_room(store, rows, 2 * rows->column_count);
    column cells = {0};
    if (!rows || !column_reserve(store->allocator, &cells, rows->capacity * component->layout.size))
        return false;
    attach(store, rows, component, cells);
    return true;
}

/* Closes the gap that a column leaves, with the last one. */
static void detach(table *rows, table_column *gap)
{
    table_column *last = &rows->columns[--rows->column_count];
    key_index_remove(table_index(rows), table_keys(rows), (uint32_t)(gap - rows->columns));
    holders_remove(gap);
    if (gap != last) {
        holders_remove(last);
        *gap = *last;
        list_init(&gap->siblings);
        holders_add(gap);
    }
}

dropped_column reshape_drop(table_store *store, table *rows, ecs_id component)
{
    table_column *values = table_find_column(rows, component);
    dropped_column dropped = {values->cells, rows->capacity, rows->id};
    detach(rows, values);
    table_store_relist(store, rows, rows->signature - signature_share(component));
    return dropped;
}

void reshape_restore(table_store *store, definition *component, dropped_column dropped)
{
    table *rows = table_at(store, dropped.table);
    rows->capacity = dropped.capacity; /* the other columns may have grown since */
    attach(store, rows, component, dropped.cells);
}

void reshape_release(table_store *store, dropped_column dropped)
{
    column_trim(store->allocator, &dropped.cells, 0);
    table *rows = table_at(store, dropped.table);
    if (rows->count > 0 && rows->column_capacity > MOST_ROOM_A_COLUMN * rows->column_count)
        set_room(store, rows, 2 * rows->column_count); /* staying large is harmless */
}
