/* Writing a whole world. Entities are numbered in the order of their tables and rows, and edges
 * name them by those numbers. */
#include "ecs/base/hash.h"
#include "ecs/format/shared.h"

static void save_definitions(const ecs_world *world, ecs_buffer *out)
{
    const registry *known = &world->definitions;
    for (const definition *next = registry_next(known, 0); next;
         next = registry_next(known, next->view.id)) {
        if (next->declared == next) {
            encode_number(out, true);
            definition_encode(next, out);
        }
    }
    encode_number(out, false);
}

static void save_properties(const ecs_world *world, ecs_buffer *out)
{
    encode_number(out, world->properties.by_key.count);
    const char *key;
    const char *text;
    for (size_t cursor = 0; ecs_property_next(world, &cursor, &key, &text);) {
        encode_text(out, key);
        encode_text(out, text);
    }
}

static void save_column(const table_column *values, ecs_buffer *out)
{
    const value_layout *layout = &values->component->layout;
    uint32_t count = values->owner->count;
    if (layout->is_plain) {
        buffer_append(out, values->cells.data, count * layout->size);
        return;
    }
    for (uint32_t row = 0; row < count; row++)
        value_encode(layout, table_cell(values, row), out);
}

static void save_table(const ecs_world *world, const table *rows, ecs_buffer *out)
{
    encode_number(out, rows->is_private ? SAVED_AS_PRIVATE : rows->count);
    encode_number(out, rows->column_count);
    for (size_t i = 0; i < rows->column_count; i++)
        encode_number(out, column_id(table_nth_column(rows, i)));
    for (uint32_t row = 0; row < rows->count; row++) {
        encode_number(out, table_handles(rows)[row]);
        encode_text(out, name_at(&world->entities, table_slots(rows)[row]));
    }
    for (size_t i = 0; i < rows->column_count; i++)
        save_column(table_nth_column(rows, i), out);
}

static void save_tables(const ecs_world *world, uint32_t *numbers, ecs_buffer *out)
{
    encode_number(out, world->entities.alive);
    uint32_t next_number = 0;
    LIST_EACH (node, &world->tables.all) {
        const table *rows = CONTAINER_OF(node, table, siblings);
        if (rows->count > 0)
            save_table(world, rows, out);
        for (uint32_t row = 0; row < rows->count; row++)
            numbers[table_slots(rows)[row]] = next_number++;
    }
}

/* A roster is in no order in memory, and each list is three pointers away. */
static void prefetch_ahead(const ecs_world *world, const graph *edges, edge_side side,
                           size_t position)
{
    enum {
        STRIDE = 8
    };
    const u32_array *roster = &edges->rosters[side];
    if (position + (size_t)3 * STRIDE >= roster->count)
        return;
    const uint32_t *slots = roster->items + position;
    record_prefetch(world_record(world, slots[(size_t)3 * STRIDE]));
    record_prefetch_lists(world_record(world, slots[(size_t)2 * STRIDE]));
    if (side == SIDE_OUT)
        record_prefetch_halves(world_record(world, slots[STRIDE]), list_key(edges->relation, side));
}

/* Lists of sources are given only their lengths: the twins in the lists of targets fill them. In a
 * many-to-one graph those may be guesses, so SIDE_IN notes in `places` where each source is. */
static void save_side(const ecs_world *world, const graph *edges, edge_side side,
                      const uint32_t *numbers, uint32_t *places, ecs_buffer *out)
{
    const u32_array *roster = &edges->rosters[side];
    encode_number(out, roster->count);
    for (size_t i = 0; i < roster->count; i++) {
        prefetch_ahead(world, edges, side, i);
        const edge_list *list = graph_list(&world->entities, edges, roster->items[i], side);
        encode_number(out, numbers[roster->items[i]]);
        encode_number(out, list->count);
        const half_edge *halves = list_halves(list);
        if (side == SIDE_OUT) {
            for (uint32_t position = 0; position < list->count; position++) {
                encode_number(out, numbers[halves[position].other]);
                encode_number(out, edges->is_many_to_one ? places[roster->items[i]]
                                                         : halves[position].twin);
            }
        } else if (edges->is_many_to_one) {
            for (uint32_t position = 0; position < list->count; position++)
                places[halves[position].other] = position;
        }
    }
}

static void save_edge_values(const definition *declared, const uint32_t *numbers, ecs_buffer *out)
{
    const edge_values *values = &declared->edges.values;
    encode_number(out, values->keys.count);
    for (size_t row = 0; row < values->keys.count; row++) {
        edge link = graph_edge_of_value(&declared->edges, row);
        encode_number(out, numbers[link.source]);
        encode_number(out, numbers[link.target]);
        value_encode(&declared->layout, column_cell(&values->cells, declared->layout.size, row),
                     out);
    }
}

static void save_relations(const ecs_world *world, const uint32_t *numbers, uint32_t *places,
                           ecs_buffer *out)
{
    const registry *known = &world->definitions;
    for (const definition *next = registry_next(known, 0); next;
         next = registry_next(known, next->view.id)) {
        if (next->edges.edge_count == 0)
            continue;
        encode_number(out, next->view.id);
        save_side(world, &next->edges, SIDE_IN, numbers, places, out);
        save_side(world, &next->edges, SIDE_OUT, numbers, places, out);
        save_edge_values(next, numbers, out);
    }
}

ecs_status ecs_world_save(ecs_world *world, ecs_buffer *out)
{
    if (world->open_transactions > 0)
        return world_fail(world, ECS_ERR_BUSY, "a world cannot be saved inside a transaction");
    size_t slot_count = world->entities.records.count;
    u32_array numbers = {0}; /* by slot, and then as much again for save_side() */
    if (!ARRAY_RESERVE(world->allocator, &numbers, 2 * slot_count + 1))
        return world_report(world, ECS_ERR_NO_MEMORY);

    size_t start = out->size;
    buffer_append_text(out, SNAPSHOT_MAGIC);
    encode_number(out, SNAPSHOT_VERSION);
    encode_number(out, world->owns_ids);
    save_definitions(world, out);
    save_properties(world, out);
    save_tables(world, numbers.items, out);
    save_relations(world, numbers.items, numbers.items + slot_count, out);
    encode_number(out, 0);
    if (world->owns_ids)
        id_space_encode(world->ids, true, out);
    ARRAY_CLEAR(world->allocator, &numbers);

    if (!out->failed) {
        uint64_t checksum = hash_bytes(out->data + start, out->size - start, 0);
        buffer_append(out, &checksum, sizeof checksum);
    }
    return buffer_settle(out, start) ? ECS_OK : world_report(world, ECS_ERR_NO_MEMORY);
}
