#include "ecs/storage/table_store.h"

#include "ecs/base/hash.h"
#include "ecs/storage/holders.h"

enum {
    WEIGHT_NEVER_SWEPT = 1024,
};

uint64_t signature_share(ecs_id component)
{
    return hash_mix(hash_mix(component))
           << 1; /* mixed once, it is too nearly linear to be summed */
}

bool table_store_has_occupied(const table_store *store, uint64_t signature)
{
    const hash_map *map = &store->by_signature;
    const map_entry *entry = map_find(map, signature);
    while (entry && ((const table *)entry->pointer)->count == 0)
        entry = map_find_next(map, entry);
    return entry != NULL;
}

static map_entry *find_listing(const table_store *store, const table *rows)
{
    map_entry *entry = map_find(&store->by_signature, rows->signature);
    while (entry && entry->pointer != rows)
        entry = map_find_next(&store->by_signature, entry);
    return entry;
}

bool table_store_is_listed(const table_store *store, const table *rows)
{
    return find_listing(store, rows) != NULL;
}

static void unlist(table_store *store, const table *rows)
{
    map_entry *entry = find_listing(store, rows);
    if (entry)
        map_remove(&store->by_signature, entry);
    store->latest = NULL;
}

/* Comparing the sets would take too long, and it does no harm to unlist another empty wide table.
 */
static const table *find_empty_twin(const table_store *store, const table *rows)
{
    const hash_map *map = &store->by_signature;
    for (const map_entry *entry = map_find(map, rows->signature); entry;
         entry = map_find_next(map, entry)) {
        const table *twin = entry->pointer;
        if (twin->count == 0 && table_is_wide(twin))
            return twin;
    }
    return NULL;
}

/* Lists a table under its signature, in place of an empty one. */
static void list(table_store *store, table *rows)
{
    if (rows->is_private)
        return;
    for (const table *twin; (twin = find_empty_twin(store, rows));)
        unlist(store, twin);
    map_insert(&store->by_signature, rows->signature)->pointer = rows;
}

void table_store_relist(table_store *store, table *rows, uint64_t signature)
{
    unlist(store, rows);
    rows->signature = signature;
    list(store, rows);
}

/* Frees a table's own block, which nothing may point into. */
static void free_block(table_store *store, table *rows)
{
    unlist(store, rows);
    store->weight -= rows->column_capacity + 1;
    memory_free(store->allocator, rows, table_bytes(rows->column_capacity));
}

void table_store_replace(table_store *store, table *original, table *copy)
{
    list_relink(&copy->siblings);
    free_block(store, original);
    store->by_id.items[copy->id] = copy;
    store->weight += copy->column_capacity + 1;
    list(store, copy);
}

table *table_store_reopen(table_store *store, uint32_t id)
{
    table *rows = table_at(store, id);
    if (rows->count == 0 && table_is_wide(rows))
        list(store, rows);
    return rows;
}

static void drop(table_store *store, table *rows)
{
    table_clear(store->allocator, rows);
    holders_remove_table(rows);
    list_remove(&rows->siblings);

    memset(store->steps, 0, sizeof store->steps);
    store->by_id.items[rows->id] = NULL;
    ARRAY_APPEND(&store->unused_ids, rows->id);
    free_block(store, rows);
}

void table_store_init(table_store *store, const ecs_allocator *allocator)
{
    *store = (table_store){.allocator = allocator, .era = 1};
    list_init(&store->all);
}

void table_store_fini(table_store *store)
{
    LIST_EACH (node, &store->all)
        drop(store, CONTAINER_OF(node, table, siblings));
    ARRAY_CLEAR(store->allocator, &store->by_id);
    ARRAY_CLEAR(store->allocator, &store->unused_ids);
    ARRAY_CLEAR(store->allocator, &store->merged);
    map_clear(store->allocator, &store->by_signature);
}

static bool reserve_id(table_store *store)
{
    if (store->unused_ids.count > 0)
        return true;
    if (store->by_id.count > MOST_TABLE_ID ||
        !ARRAY_RESERVE(store->allocator, &store->unused_ids, store->by_id.count + 1) ||
        !ARRAY_PUSH(store->allocator, &store->by_id, NULL))
        return false;
    ARRAY_APPEND(&store->unused_ids, (uint32_t)store->by_id.count - 1);
    return true;
}

static uint64_t signature_of(const ecs_id *components, size_t count)
{
    uint64_t signature = SIGNATURE_OF_NONE;
    for (size_t i = 0; i < count; i++)
        signature += signature_share(components[i]);
    return signature;
}

/* It is not listed, and has no place in the order of iteration until it is taken into use. */
static table *create(table_store *store, const registry *known, const ecs_id *components,
                     size_t count, uint64_t signature)
{
    hash_map *map = &store->by_signature;
    if (!reserve_id(store) || !map_reserve(store->allocator, map, store->by_id.count - map->count))
        return NULL;
    table *rows = memory_alloc(store->allocator, table_bytes(count));
    if (!rows)
        return NULL;

    *rows = (table){.id = store->unused_ids.items[--store->unused_ids.count],
                    .is_plain = true,
                    .column_capacity = (uint32_t)count,
                    .signature = signature};
    for (size_t i = 0; i < count; i++)
        table_start_column(rows, registry_at(known, components[i]));
    table_start_index(rows);
    list_init(&rows->siblings);
    store->by_id.items[rows->id] = rows;
    store->weight += count + 1;
    return rows;
}

static table *create_private(table_store *store, const registry *known, const ecs_id *components,
                             size_t count)
{
    table *rows = create(store, known, components, count, signature_of(components, count));
    if (rows)
        rows->is_private = true;
    return rows;
}

static bool has_exactly(const table *rows, const ecs_id *components, size_t count)
{
    if (rows->column_count != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (column_id(table_nth_column(rows, i)) != components[i])
            return false;
    }
    return true;
}

SIDE_PATH static table *find_or_create(table_store *store, const registry *known,
                                       const ecs_id *components, size_t count)
{
    uint64_t signature = signature_of(components, count);
    hash_map *map = &store->by_signature;
    for (const map_entry *entry = map_find(map, signature); entry;
         entry = map_find_next(map, entry)) {
        if (has_exactly(entry->pointer, components, count))
            return entry->pointer;
    }
    table *rows = create(store, known, components, count, signature);
    if (rows)
        map_insert(map, signature)->pointer = rows;
    return rows;
}

SIDE_PATH static void send_to_end(table_store *store, table *rows)
{
    holders_remove_table(rows);
    list_remove(&rows->siblings);
    list_append(&store->all, &rows->siblings);
    rows->rank = ++store->last_rank;
    holders_add_table(rows);
}

static table *take_into_use(table_store *store, table *rows)
{
    if (rows && rows->count == 0 && rows->era != store->era)
        send_to_end(store, rows);
    return rows;
}

table *table_store_obtain(table_store *store, const registry *known, const ecs_id *components,
                          size_t count)
{
    if (!store->latest || !has_exactly(store->latest, components, count))
        store->latest = find_or_create(store, known, components, count);
    return take_into_use(store, store->latest);
}

table *table_store_obtain_private(table_store *store, const registry *known,
                                  const ecs_id *components, size_t count)
{
    return take_into_use(store, create_private(store, known, components, count));
}

/* Looks for the set of those that are either among the ids or the table's. */
SIDE_PATH static table *find_toggled(table_store *store, const registry *known, const table *from,
                                     const ecs_id *toggled, size_t count)
{
    u32_array *ids = &store->merged;
    ids->count = 0;
    if (!ARRAY_RESERVE(store->allocator, ids, count + from->column_count))
        return NULL;
    for (size_t given = 0, held = 0; given < count || held < from->column_count;) {
        ecs_id next_given = given < count ? toggled[given] : UINT32_MAX;
        ecs_id next_held =
            held < from->column_count ? column_id(table_nth_column(from, held)) : UINT32_MAX;
        if (next_given != next_held)
            ARRAY_APPEND(ids, next_given < next_held ? next_given : next_held);
        given += next_given <= next_held;
        held += next_held <= next_given;
    }
    if (table_is_vast(from) && ids->count >= VAST_TABLE)
        return create_private(store, known, ids->items, ids->count);
    return find_or_create(store, known, ids->items, ids->count);
}

table *table_store_toggle(table_store *store, const registry *known, const table *from,
                          const ecs_id *toggled, size_t count)
{
    return take_into_use(store, find_toggled(store, known, from, toggled, count));
}

SIDE_PATH static table_step work_out_step(table_store *store, const registry *known,
                                          const table *from, ecs_id component)
{
    table *to = find_toggled(store, known, from, &component, 1);
    const table *wider = to && to->column_count > from->column_count ? to : from;
    return (table_step){from->id, component, to, table_find_column(wider, component)};
}

const table_step *table_store_step(table_store *store, const registry *known, const table *from,
                                   ecs_id component)
{
    table_step *step = &store->steps[(from->id * 3 + component) % REMEMBERED_STEPS];
    if (!LIKELY(step->to && step->from == from->id && step->component == component))
        *step = work_out_step(store, known, from, component);
    return take_into_use(store, step->to) ? step : NULL;
}

void table_store_drop_with(table_store *store, definition *component)
{
    LIST_EACH (node, &component->columns) {
        table *rows = holder_at(node)->owner;
        ECS_ASSERT(rows->count == 0);
        drop(store, rows);
    }
}

SIDE_PATH static void drop_empty(table_store *store)
{
    LIST_EACH (node, &store->all) {
        table *rows = CONTAINER_OF(node, table, siblings);
        if (rows->count == 0)
            drop(store, rows);
    }
    store->weight_after_sweep = store->weight;
}

void table_store_sweep(table_store *store)
{
    store->era++;
    if (store->weight > store->weight_after_sweep * 2 + WEIGHT_NEVER_SWEPT)
        drop_empty(store);
}

void table_store_fit(table_store *store)
{
    LIST_EACH (node, &store->all)
        table_fit(store->allocator, CONTAINER_OF(node, table, siblings));
    ARRAY_CLEAR(store->allocator, &store->merged);
}
