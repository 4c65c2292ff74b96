/* Reading a saved world's tables. Entities get their slots only once all are known, so that as many
 * as possible are at home, as they were when they were spawned; see entity_index.h. */
#include "ecs/format/snapshot_load.h"
#include "ecs/ops/entity.h"

typedef struct {
    ecs_entity handle;
    const char *name; /* in the input */
} newcomer;

typedef ARRAY(newcomer) newcomers;

static ecs_status load_signature(ecs_world *world, decoder *in, bool is_private, table **rows)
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
    *rows = is_private
                ? table_store_obtain_private(&world->tables, &world->definitions, ids->items, count)
                : table_store_obtain(&world->tables, &world->definitions, ids->items, count);
    return *rows ? ECS_OK : ECS_ERR_NO_MEMORY;
}

/* A handle, a name and each field take at least a byte each. */
static size_t least_row_size(const table *rows)
{
    size_t size = 2;
    for (size_t i = 0; i < rows->column_count; i++)
        size += rows->columns[i].component->view.field_count;
    return size;
}

static void load_newcomers(decoder *in, size_t count, newcomers *all)
{
    while (count-- > 0) {
        ecs_entity handle = decode_number(in, HANDLE_MAX);
        ARRAY_APPEND(all, (newcomer){handle, decode_text(in)});
        if ((uint32_t)handle == 0)
            decode_fail(in);
    }
}

/* Leaves the table with its count and its values, but no handles or slots. */
static ecs_status load_table(ecs_world *world, decoder *in, size_t most, newcomers *all)
{
    size_t count = decode_count(in);
    bool is_private = count == SAVED_AS_PRIVATE;
    count = is_private ? 1 : count;
    table *rows = NULL;
    ecs_status status = load_signature(world, in, is_private, &rows);
    if (status != ECS_OK)
        return status;
    if (count > size_min(most, in->left / least_row_size(rows)) || rows->count > 0) {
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

    rows->count = (uint32_t)count;
    load_newcomers(in, count, all);
    for (size_t i = 0; i < rows->column_count; i++) {
        const table_column *values = table_nth_column(rows, i);
        for (uint32_t row = 0; row < count; row++) {
            if (!load_value(world, &values->component->layout, table_cell(values, row), in))
                return ECS_ERR_NO_MEMORY;
        }
    }
    return in->failed ? ECS_ERR_CORRUPT : ECS_OK;
}

/* There are as many slots as entities. Those whose homes lie beyond take what is left over. */
static void deal_slots(const newcomers *all, uint32_t *slots, uint32_t *tenants)
{
    memset(tenants, 0xff, all->count * sizeof *tenants); /* all NO_SLOT */
    for (uint32_t number = 0; number < all->count; number++) {
        uint32_t home = home_slot(all->items[number].handle);
        slots[number] = home < all->count && tenants[home] == NO_SLOT ? home : NO_SLOT;
        if (slots[number] != NO_SLOT)
            tenants[home] = number;
    }
    for (uint32_t number = 0, vacant = 0; number < all->count; number++) {
        if (slots[number] != NO_SLOT)
            continue;
        while (tenants[vacant] != NO_SLOT)
            vacant++;
        tenants[slots[number] = vacant] = number;
    }
}

static ecs_status create_record(ecs_world *world, newcomer entity)
{
    if (ecs_is_alive(world, entity.handle))
        return world_fail(world, ECS_ERR_CORRUPT, "an entity is saved twice");
    ecs_status status = entity_check_name(world, entity.name);
    if (status == ECS_OK &&
        entity_index_create(&world->entities, entity.handle, entity.name) == NO_SLOT)
        return ECS_ERR_NO_MEMORY;
    return status;
}

/* Tables are listed in the order in which they were read, which is that of the numbers. */
static void seat_all(ecs_world *world, const newcomers *all, const uint32_t *slots)
{
    size_t number = 0;
    LIST_EACH (node, &world->tables.all) {
        table *rows = CONTAINER_OF(node, table, siblings);
        size_t end = number + rows->count;
        for (rows->count = 0; number < end; number++)
            table_append(&world->entities, rows, slots[number], all->items[number].handle);
    }
}

static ecs_status settle(ecs_world *world, const newcomers *all, u32_array *slots)
{
    /* The second half is for the numbers, by slot. */
    if (!entity_index_reserve(&world->entities, all->count) ||
        !ARRAY_RESERVE(world->allocator, slots, 2 * all->count))
        return ECS_ERR_NO_MEMORY;
    slots->count = all->count;
    uint32_t *tenants = slots->items + all->count;
    deal_slots(all, slots->items, tenants);

    ecs_status status = ECS_OK;
    for (size_t slot = 0; status == ECS_OK && slot < all->count; slot++)
        status = create_record(world, all->items[tenants[slot]]);
    if (status == ECS_OK)
        seat_all(world, all, slots->items);
    return status;
}

ecs_status load_entities(ecs_world *world, decoder *in, u32_array *slots)
{
    size_t count = decode_count(in);
    newcomers all = {0};
    ecs_status status = ARRAY_RESERVE(world->allocator, &all, count) ? ECS_OK : ECS_ERR_NO_MEMORY;
    while (status == ECS_OK && all.count < count)
        status = load_table(world, in, count - all.count, &all);
    if (status == ECS_OK && count > 0)
        status = settle(world, &all, slots);
    ARRAY_CLEAR(world->allocator, &all);
    return status;
}
