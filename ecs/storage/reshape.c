#include "ecs/storage/reshape.h"

static table *holder_at(const list_node *node)
{
    return CONTAINER_OF(node, table_column, siblings)->owner;
}

/* Where the table's column belongs among the component's: the node that is to follow it, looking
 * back from `next`. Gives NULL rather than pass more than `most` tables that are in use. */
static list_node *find_place(const table *rows, const definition *component, list_node *next,
                             size_t most)
{
    size_t passed = 0;
    while (next->previous != &component->columns && holder_at(next->previous)->rank > rows->rank) {
        next = next->previous;
        passed += holder_at(next)->count > 0;
        if (passed > most)
            return NULL;
    }
    return next;
}

/* The entity moves instead if others already have the new set, as it must share their table, or if
 * finding the column's place would cost more than a move. */
bool reshape_may_add(const table_store *store, const table *rows, definition *component)
{
    return reshape_is_likely(rows) &&
           !table_store_has_occupied(store,
                                     rows->signature + signature_share(component->view.id)) &&
           find_place(rows, component, &component->columns, rows->column_count);
}

/* The log's readers look up what an entity took with it in the table that it left, so such a table
 * keeps its columns until the commit. */
bool reshape_may_drop(const table_store *store, const table *rows, ecs_id component)
{
    return reshape_is_likely(rows) && rows->column_count > WIDE_TABLE && rows->era != store->era &&
           !table_store_has_occupied(store, rows->signature - signature_share(component));
}

/* Mends all that points into a table that has been moved, and is not listed. */
static void follow_move(table_store *store, table *rows)
{
    store->by_id.items[rows->id] = rows;
    list_relink(&rows->siblings);
    for (size_t i = 0; i < rows->column_count; i++) {
        rows->columns[i].owner = rows;
        list_relink(&rows->columns[i].siblings);
    }
}

/* Gives the table where it now is, or NULL without memory. */
static table *double_room(table_store *store, table *rows)
{
    uint32_t capacity = rows->column_capacity;
    table_store_unlist(store, rows);
    table *grown = memory_resize(store->allocator, rows, table_bytes(capacity),
                                 table_bytes((size_t)capacity * 2));
    if (grown) {
        const uint32_t *order = table_order(grown);
        grown->column_capacity += capacity;
        store->weight += capacity;
        memcpy(table_order(grown), order, grown->column_count * sizeof *order);
        follow_move(store, grown);
    }
    table_store_list(store, grown ? grown : rows);
    return grown;
}

static void set_signature(table_store *store, table *rows, uint64_t signature)
{
    table_store_unlist(store, rows);
    rows->signature = signature;
    table_store_list(store, rows);
}

static void attach(table_store *store, table *rows, definition *component, column cells,
                   list_node *later)
{
    size_t nth = table_count_below(rows, component->view.id);
    uint32_t *order = table_order(rows);
    memmove(order + nth + 1, order + nth, (rows->column_count - nth) * sizeof *order);
    order[nth] = rows->column_count;

    table_column *values = table_start_column(rows, component);
    values->cells = cells;
    list_append(find_place(rows, component, later, SIZE_MAX), &values->siblings);
    set_signature(store, rows, rows->signature + signature_share(component->view.id));
}

bool reshape_add(table_store *store, table *rows, definition *component)
{
    if (rows->column_count == rows->column_capacity)
        rows = double_room(store, rows);
    column cells = {0};
    if (!rows || !column_reserve(store->allocator, &cells, rows->capacity * component->layout.size))
        return false;
    attach(store, rows, component, cells, &component->columns);
    return true;
}

/* Closes the gap that the nth column leaves, with the last one. */
static void detach(table *rows, size_t nth)
{
    uint32_t *order = table_order(rows);
    table_column *gap = &rows->columns[order[nth]];
    const table_column *last = &rows->columns[rows->column_count - 1];
    list_remove(&gap->siblings);
    if (gap != last) {
        order[table_count_below(rows, column_id(last))] = order[nth];
        *gap = *last;
        list_relink(&gap->siblings);
    }
    memmove(order + nth, order + nth + 1, (--rows->column_count - nth) * sizeof *order);
}

dropped_column reshape_drop(table_store *store, table *rows, ecs_id component)
{
    size_t nth = table_count_below(rows, component);
    const table_column *values = table_nth_column(rows, nth);
    const list_node *next = values->siblings.next;
    dropped_column dropped = {values->cells, rows->capacity,
                              next == &values->component->columns ? NO_TABLE : holder_at(next)->id};
    detach(rows, nth);
    set_signature(store, rows, rows->signature - signature_share(component));
    return dropped;
}

void reshape_restore(table_store *store, table *rows, definition *component, dropped_column dropped)
{
    list_node *later = &component->columns;
    if (dropped.next_holder != NO_TABLE)
        later =
            &table_find_column(table_at(store, dropped.next_holder), component->view.id)->siblings;
    rows->capacity = dropped.capacity; /* the other columns may have grown since */
    attach(store, rows, component, dropped.cells, later);
}
