#include "ecs/format/postponed.h"

#include "ecs/base/hash.h"
#include "ecs/ops/read.h"

/* A key is two slots for an edge, a slot and NO_SLOT for a component, or NO_SLOT and a table for a
 * column. It is there once for each definition. */
static uint64_t key_of(uint32_t first, uint32_t second)
{
    return pair_key(first, second) + 1; /* a map has no key 0 */
}

static bool is_noted(const ecs_world *world, uint64_t key, ecs_id id)
{
    const hash_map *places = &world->postponed.places;
    const map_entry *entry = map_find(places, key);
    while (entry && entry->number != id)
        entry = map_find_next(places, entry);
    return entry != NULL;
}

static bool note(ecs_world *world, uint64_t key, ecs_id id)
{
    hash_map *places = &world->postponed.places;
    world->postponed.is_saved = false;
    if (is_noted(world, key, id))
        return true;
    if (!map_reserve(world->allocator, places, 1))
        return false;
    map_insert(places, key)->number = id;
    return true;
}

static bool is_of_component(const log_entry *entry)
{
    return entry->kind == LOG_SET || entry->kind == LOG_GAIN;
}

static uint64_t column_key_of(const ecs_world *world, uint32_t slot)
{
    return key_of(NO_SLOT, world_record(world, slot)->table);
}

bool postponed_column_has(const ecs_world *world, const log_entry *entry)
{
    return is_of_component(entry) &&
           is_noted(world, column_key_of(world, entry->slot), entry->definition);
}

bool postponed_note(ecs_world *world, const log_entry *entry)
{
    if (postponed_column_has(world, entry))
        return note(world, column_key_of(world, entry->slot), entry->definition);
    uint32_t first = entry->kind == LOG_COLUMN ? NO_SLOT : entry->slot;
    uint32_t second = is_of_component(entry) ? NO_SLOT : entry->other;
    return note(world, key_of(first, second), entry->definition);
}

ecs_status ecs_changes_postpone(ecs_world *world)
{
    const log_entry_array *entries = &world->log.entries;
    for (size_t i = 0; i < entries->count; i++) {
        const log_entry *entry = &entries->items[i];
        if (entry->kind != LOG_SET && entry->kind != LOG_EDGE_SET && entry->kind != LOG_COLUMN)
            return world_fail(world, ECS_ERR_INVALID, "only changes of values can be postponed");
    }
    /* A column's entry follows those of its first rows, which it makes needless. */
    for (size_t i = entries->count; i-- > 0;) {
        if (!postponed_note(world, &entries->items[i]))
            return world_report(world, ECS_ERR_NO_MEMORY);
    }
    return ECS_OK;
}

/* An entity that leaves a table takes its unsaved values with it. */
static bool follow_move(ecs_world *world, const log_entry *move)
{
    const table *rows = table_at(&world->tables, move->other);
    for (size_t i = 0; i < rows->column_count; i++) {
        ecs_id id = column_id(&rows->columns[i]);
        if (is_noted(world, key_of(NO_SLOT, move->other), id) &&
            !note(world, key_of(move->slot, NO_SLOT), id))
            return false;
    }
    return true;
}

bool postponed_follow_log(ecs_world *world)
{
    const log_entry_array *entries = &world->log.entries;
    const hash_map *places = &world->postponed.places;
    for (size_t i = 0; i < entries->count; i++) {
        const log_entry *entry = &entries->items[i];
        if ((entry->kind == LOG_COLUMN && !postponed_note(world, entry)) ||
            (entry->kind == LOG_MOVE && places->count > 0 && !follow_move(world, entry)))
            return false;
    }
    return true;
}

static ecs_entity living_handle(const ecs_world *world, uint32_t slot)
{
    bool is_alive =
        slot < world->entities.records.count && record_is(world_record(world, slot), RECORD_ALIVE);
    return is_alive ? world_record(world, slot)->handle : 0;
}

static void visit_column(const table *rows, const definition *type, const postponed_visitor *out)
{
    const table_column *values = rows ? table_find_column(rows, type->view.id) : NULL;
    if (!values || rows->count == 0 || type->layout.size == 0)
        return;
    if (!type->layout.has_text) {
        out->column(out->context, values);
        return;
    }
    /* The component has gained a text since it was postponed. */
    ecs_change change = {.kind = ECS_CHANGE_SET, .definition = &type->view};
    for (uint32_t row = 0; row < rows->count; row++) {
        change.entity = table_handles(rows)[row];
        change.after = table_cell(values, row);
        out->value(out->context, &change);
    }
}

static void visit_place(const ecs_world *world, const map_entry *place,
                        const postponed_visitor *out)
{
    const definition *type = registry_get(&world->definitions, (ecs_id)place->number);
    uint32_t first = (uint32_t)((place->key - 1) >> 32);
    uint32_t second = (uint32_t)(place->key - 1);
    if (!type || type->declared != type)
        return;
    if (first == NO_SLOT) {
        visit_column(table_at(&world->tables, second), type, out);
        return;
    }
    ecs_change change = {.kind = ECS_CHANGE_SET,
                         .entity = living_handle(world, first),
                         .target = living_handle(world, second),
                         .definition = &type->view};
    if (change.entity && second == NO_SLOT)
        change.after = world_cell(world, first, type->view.id);
    else if (change.entity && change.target)
        change.after = read_edge(world, type, first, second);
    if (change.after)
        out->value(out->context, &change);
}

void postponed_visit(const ecs_world *world, const postponed_visitor *visitor)
{
    size_t cursor = 0;
    for (const map_entry *place; (place = map_next(&world->postponed.places, &cursor));)
        visit_place(world, place, visitor);
}

void postponed_clear(ecs_world *world)
{
    map_clear(world->allocator, &world->postponed.places);
    world->postponed.is_saved = false;
}
