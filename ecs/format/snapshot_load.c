/* Reading a whole world straight into storage. Reading checks only what keeps it within bounds;
 * ecs_world_validate() then judges the result. A reader that meets nonsense fails the decoder. */
#include "ecs/base/hash.h"
#include "ecs/format/shared.h"
#include "ecs/ops/entity.h"

static ecs_status load_definitions(ecs_world *world, decoder *in)
{
    ecs_status status = ECS_OK;
    while (status == ECS_OK && decode_number(in, true))
        status = definition_decode(world, in);
    log_release(world);
    return status;
}

static ecs_status load_properties(ecs_world *world, decoder *in)
{
    ecs_status status = ECS_OK;
    for (size_t left = decode_count(in); status == ECS_OK && !in->failed && left > 0; left--) {
        const char *key = decode_name(in);
        status = ecs_property_set(world, key, decode_name(in));
    }
    return status;
}

static ecs_status load_signature(ecs_world *world, decoder *in, table **rows)
{
    u32_array *ids = &world->scratch.ids;
    size_t count = decode_count(in);
    ids->count = 0;
    if (!ARRAY_RESERVE(world->allocator, ids, count))
        return ECS_ERR_NO_MEMORY;
    while (ids->count < count) {
        const definition *component = definition_decode_id(world, ECS_COMPONENT, in);
        if (!component || (ids->count > 0 && ids->items[ids->count - 1] >= component->view.id)) {
            decode_fail(in);
            return ECS_ERR_CORRUPT;
        }
        ARRAY_APPEND(ids, component->view.id);
    }
    *rows = table_store_obtain(&world->tables, &world->definitions, ids->items, count);
    return *rows ? ECS_OK : ECS_ERR_NO_MEMORY;
}

static ecs_status load_entity(ecs_world *world, table *rows, decoder *in)
{
    ecs_entity handle = decode_number(in, HANDLE_MAX);
    const char *name = decode_text(in);
    if (in->failed || (uint32_t)handle == 0 || ecs_is_alive(world, handle)) {
        decode_fail(in);
        return ECS_ERR_CORRUPT;
    }
    ecs_status status = entity_check_name(world, name);
    if (status != ECS_OK)
        return status;
    uint32_t slot = entity_index_create(&world->entities, handle, name);
    if (slot == NO_SLOT)
        return ECS_ERR_NO_MEMORY;
    table_insert(&world->entities, rows, rows->count, slot);
    return ECS_OK;
}

static bool load_value(const ecs_world *world, const value_layout *layout, void *cell, decoder *in)
{
    any_value value;
    value_decode(layout, &value, in);
    return value_fill(world->allocator, layout, cell, &value, NULL);
}

/* A handle, a name and each field take at least a byte each. */
static size_t least_row_size(const table *rows)
{
    size_t size = 2;
    for (size_t i = 0; i < rows->column_count; i++)
        size += rows->columns[i].component->view.field_count;
    return size;
}

static ecs_status load_table(ecs_world *world, decoder *in)
{
    size_t count = decode_count(in);
    table *rows = NULL;
    ecs_status status = load_signature(world, in, &rows);
    if (status != ECS_OK)
        return status;
    if (count == 0 || count > in->left / least_row_size(rows) || rows->count > 0) {
        decode_fail(in);
        return ECS_ERR_CORRUPT;
    }
    if (!table_reserve(world->allocator, rows, count))
        return ECS_ERR_NO_MEMORY;
    /* Zeroed first, so that a world that fails half way can still be destroyed. */
    for (size_t i = 0; i < rows->column_count; i++) {
        if (rows->columns[i].component->layout.has_text)
            memset(rows->columns[i].cells.data, 0, rows->columns[i].cells.allocated);
    }

    while (status == ECS_OK && rows->count < count)
        status = load_entity(world, rows, in);
    for (size_t i = 0; i < rows->column_count; i++) {
        const table_column *values = table_nth_column(rows, i);
        for (uint32_t row = 0; status == ECS_OK && row < count; row++) {
            if (!load_value(world, &values->component->layout, table_cell(values, row), in))
                status = ECS_ERR_NO_MEMORY;
        }
    }
    return status;
}

static ecs_status load_tables(ecs_world *world, decoder *in)
{
    size_t count = decode_count(in);
    ecs_status status = entity_index_reserve(&world->entities, count) ? ECS_OK : ECS_ERR_NO_MEMORY;
    while (status == ECS_OK && world->entities.alive < count)
        status = load_table(world, in);
    return status;
}

/* A failed decoder gives slot 0, which exists: there are entities wherever there are edges. */
static uint32_t decode_slot(const ecs_world *world, decoder *in)
{
    return (uint32_t)decode_number(in, world->entities.alive - 1);
}

static void load_half(ecs_world *world, graph *edges, uint32_t slot, edge_list *list, decoder *in)
{
    half_edge half;
    half.other = decode_slot(world, in);
    half.twin = (uint32_t)decode_number(in, NO_POSITION - 1);
    if (edge_list_has(list, half.other)) {
        decode_fail(in);
        return;
    }
    if (!edges->symmetric) {
        const edge_list *sources = graph_list(&world->entities, edges, half.other, SIDE_IN);
        if (sources && half.twin < sources->count)
            list_halves(sources)[half.twin] = (half_edge){slot, list->count};
    }
    edges->edge_count += !edges->symmetric || slot <= half.other;
    edge_list_insert(list, list->count, half);
}

static bool load_side(ecs_world *world, graph *edges, edge_side side, decoder *in)
{
    size_t budget = in->left; /* every half is paid for by at least a byte */
    for (size_t left = decode_count(in); left > 0 && !in->failed; left--) {
        uint32_t slot = decode_slot(world, in);
        size_t count = decode_number(in, budget);
        budget -= count;
        if (count == 0 || graph_list(&world->entities, edges, slot, side)) {
            decode_fail(in);
            break;
        }
        edge_list *list = graph_open_list(&world->entities, edges, slot, side);
        if (!list ||
            !record_grow_list(&world->entities.lists, world_record(world, slot), list, count))
            return false;
        while (list->count < count && !in->failed) {
            if (side == SIDE_IN)
                edge_list_insert(list, list->count, (half_edge){NO_SLOT, NO_POSITION});
            else
                load_half(world, edges, slot, list, in);
        }
    }
    return true;
}

static bool load_edge_values(ecs_world *world, definition *declared, decoder *in)
{
    edge_values *values = &declared->edges.values;
    size_t size = declared->layout.size;
    for (size_t left = decode_count(in); left > 0 && !in->failed; left--) {
        uint32_t from = decode_slot(world, in);
        edge link = graph_orient(&world->entities, &declared->edges, SIDE_OUT, from,
                                 decode_slot(world, in));
        if (size == 0 || edge_values_find(values, size, link.source, link.target)) {
            decode_fail(in);
            break;
        }
        if (!edge_values_reserve(world->allocator, values, size) ||
            !load_value(world, &declared->layout,
                        edge_values_insert(values, size, link.source, link.target), in))
            return false;
    }
    return true;
}

static ecs_status load_relations(ecs_world *world, decoder *in)
{
    while (world->entities.alive > 0 && in->left > 0 && *in->at != 0) {
        definition *declared = definition_decode_id(world, ECS_RELATION, in);
        if (declared && (!load_side(world, &declared->edges, SIDE_IN, in) ||
                         !load_side(world, &declared->edges, SIDE_OUT, in) ||
                         !load_edge_values(world, declared, in)))
            return ECS_ERR_NO_MEMORY;
    }
    decode_number(in, 0);
    return ECS_OK;
}

static ecs_status load_id_space(ecs_world *world, decoder *in)
{
    if (world->owns_ids)
        return world_report(world, id_space_decode(world->ids, in));
    if (in->left > 0)
        decode_fail(in);
    return ECS_OK;
}

/* Leaves `in` on what lies between the header and the checksum. */
static ecs_status check_envelope(ecs_world *world, decoder *in)
{
    const char *start = in->at;
    const char *magic = decode_raw(in, SNAPSHOT_MAGIC_SIZE);
    uint64_t version = decode_number(in, UINT32_MAX);
    uint64_t checksum;
    if (!magic || memcmp(magic, SNAPSHOT_MAGIC, SNAPSHOT_MAGIC_SIZE) != 0 ||
        in->left < sizeof checksum)
        return world_fail(world, ECS_ERR_CORRUPT, "this is not a saved world");
    if (version != SNAPSHOT_VERSION)
        return world_fail(world, ECS_ERR_CORRUPT,
                          "the world was saved in format %u, and this version reads format %d",
                          (unsigned)version, SNAPSHOT_VERSION);

    in->left -= sizeof checksum;
    const char *end = in->at + in->left;
    memcpy(&checksum, end, sizeof checksum);
    if (checksum != hash_bytes(start, (size_t)(end - start), 0))
        return world_fail(world, ECS_ERR_CORRUPT, "the saved world fails its checksum");
    if (decode_number(in, true) != world->owns_ids)
        return world_fail(world, ECS_ERR_INVALID, "the world was saved %s a shared id space",
                          world->owns_ids ? "with" : "without");
    return ECS_OK;
}

static ecs_status load(ecs_world *world, decoder *in)
{
    static ecs_status (*const sections[])(ecs_world *, decoder *) = {
        load_definitions, load_properties, load_tables, load_relations, load_id_space,
    };
    ecs_status status = check_envelope(world, in);
    if (status != ECS_OK)
        return status;
    for (size_t i = 0; status == ECS_OK && !in->failed && i < COUNT_OF(sections); i++)
        status = sections[i](world, in);
    if (status == ECS_OK && !in->failed)
        status = ecs_world_validate(world);
    return format_verdict(world, in, status);
}

ecs_status ecs_world_load(const ecs_world_options *options, const void *bytes, size_t size,
                          ecs_world **world, ecs_error *error)
{
    *world = world_create_bare(options);
    if (!*world) {
        if (error)
            *error = (ecs_error){.status = ECS_ERR_NO_MEMORY, .message = "out of memory"};
        return ECS_ERR_NO_MEMORY;
    }
    ecs_status status = load(*world, &(decoder){.at = bytes, .left = size});
    if (status == ECS_OK)
        return ECS_OK;
    if (error)
        *error = (*world)->error;
    ecs_world_destroy(*world);
    *world = NULL;
    return status;
}
