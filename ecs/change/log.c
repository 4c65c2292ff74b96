#include "ecs/change/log.h"

#include "ecs/world.h"

enum {
    CHORES_IN_A_BATCH = 32,
    ENTRIES_AHEAD = 128, /* of those being read, how far on memory is asked for */
};

static definition *definition_in(const ecs_world *world, const log_entry *entry)
{
    return registry_at(&world->definitions, entry->definition);
}

static void release_current(const ecs_world *world, const definition *type, const void *value)
{
    value_release(world->allocator, &type->layout, type->layout.fields.count, value);
}

static void restore_saved(ecs_world *world, const log_entry *entry, void *cell)
{
    value_move(cell, log_saved_value(&world->log, entry), definition_in(world, entry)->layout.size);
    world->log.saved.count = entry->saved;
}

SIDE_PATH static void free_definition(ecs_world *world, definition *declared)
{
    table_store_drop_with(&world->tables, declared);
    graph *edges = &declared->edges;
    for (edge_side side = SIDE_OUT; side <= SIDE_IN; side++) {
        const u32_array *roster = &edges->rosters[side];
        while (roster->count > 0)
            graph_close_list(&world->entities, edges, roster->items[roster->count - 1], side);
    }
    registry_free(&world->definitions, declared);
}

static void undo_component(ecs_world *world, const log_entry *entry)
{
    void *cell = world_cell(world, entry->slot, entry->definition);
    if (entry->kind != LOG_LOSE)
        release_current(world, definition_in(world, entry), cell);
    if (entry->kind != LOG_GAIN)
        restore_saved(world, entry, cell);
}

static void undo_link(ecs_world *world, const log_entry *entry)
{
    edge link = log_edge(entry);
    graph_remove(&world->entities, &definition_in(world, entry)->edges, &link);
}

static void undo_unlink(ecs_world *world, const log_entry *entry)
{
    graph *edges = &definition_in(world, entry)->edges;
    if (entry->flags & LOG_DESERTED)
        graph_rejoin(&world->entities, edges, log_edge(entry));
    else
        graph_insert(&world->entities, edges, log_edge(entry));
    cycle_note_edge(edges, entry->slot, entry->other);
}

static void undo_edge_set(ecs_world *world, const log_entry *entry)
{
    definition *relation = definition_in(world, entry);
    edge_values *values = &relation->edges.values;
    size_t size = relation->layout.size;
    void *cell = edge_values_find(values, size, entry->slot, entry->other);
    if (cell)
        release_current(world, relation, cell);
    else
        cell = edge_values_insert(values, size, entry->slot, entry->other);
    restore_saved(world, entry, cell);
    if (entry->flags & LOG_HAD_NO_VALUE)
        edge_values_remove(values, size, entry->slot, entry->other);
}

static void undo_extend(ecs_world *world, const log_entry *entry)
{
    definition *type = definition_in(world, entry);
    LIST_EACH (node, &type->columns) {
        table_column *values = CONTAINER_OF(node, table_column, siblings);
        column_narrow(&values->cells, values->owner->count, &type->layout, entry->field_count);
    }
    edge_values *values = &type->edges.values;
    column_narrow(&values->cells, values->keys.count, &type->layout, entry->field_count);
    layout_truncate(world->allocator, &type->layout, entry->field_count);
    definition_publish_layout(type);
    LIST_EACH (node, &type->columns)
        column_follow_layout(CONTAINER_OF(node, table_column, siblings));
}

static void undo_spawn(ecs_world *world, const log_entry *entry)
{
    const entity_record *record = world_record(world, entry->slot);
    table *rows = world_table_of(world, entry->slot);
    for (size_t i = 0; i < rows->column_count; i++)
        release_current(world, rows->columns[i].component,
                        table_cell(&rows->columns[i], record->row));
    table_remove(&world->entities, rows, record->row);
    if (entry->flags & LOG_USED_ID_SPACE)
        id_space_undo_take(world->ids, record->handle);
    entity_index_kill(&world->entities, entry->slot);
    entity_index_release(&world->entities, entry->slot);
}

static void undo_delete(ecs_world *world, const log_entry *entry)
{
    world->log.deletions--;
    world->log.fewest_deletions = size_min(world->log.fewest_deletions, world->log.deletions);
    entity_index_revive(&world->entities, entry->slot);
    table_insert(&world->entities, table_store_reopen(&world->tables, entry->other),
                 entry->position, entry->slot);
    if (entry->flags & LOG_USED_ID_SPACE)
        id_space_undo_release(world->ids, world_record(world, entry->slot)->handle);
}

static void undo_property(ecs_world *world, const log_entry *entry)
{
    property *subject = world->properties.all.items[entry->slot];
    text_release(world->allocator,
                 property_store_swap(&world->properties, subject, entry->old_text));
}

static void undo_column(ecs_world *world, const log_entry *entry)
{
    const table_column *values =
        table_find_column(table_at(&world->tables, entry->other), entry->definition);
    column *saved = log_saved_column(&world->log, entry);
    memcpy(values->cells.data, saved->data, entry->position * values->component->layout.size);
    column_trim(world->allocator, saved, 0);
    world->log.saved.count = entry->saved;
}

static void undo_add_column(ecs_world *world, const log_entry *entry)
{
    table *rows = world_table_of(world, entry->slot);
    column cells = reshape_drop(&world->tables, rows, entry->definition).cells;
    column_trim(world->allocator, &cells, 0);
}

static void undo_drop_column(ecs_world *world, const log_entry *entry)
{
    reshape_restore(&world->tables, definition_in(world, entry),
                    *log_dropped_column(&world->log, entry));
    world->log.saved.count = entry->saved;
}

static void undo(ecs_world *world, const log_entry *entry)
{
    entity_index *index = &world->entities;
    switch ((log_kind)entry->kind) {
    case LOG_GAIN:
    case LOG_SET:
    case LOG_LOSE:
        undo_component(world, entry);
        break;
    case LOG_LINK:
        undo_link(world, entry);
        break;
    case LOG_EDGE_SET:
        undo_edge_set(world, entry);
        break;
    case LOG_UNLINK:
        undo_unlink(world, entry);
        break;
    case LOG_DEFINE:
        registry_set_deleted(&world->definitions, definition_in(world, entry), true);
        free_definition(world, definition_in(world, entry));
        break;
    case LOG_EXTEND:
        undo_extend(world, entry);
        break;
    case LOG_UNDEFINE:
        registry_set_deleted(&world->definitions, definition_in(world, entry), false);
        break;
    case LOG_PROPERTY:
        undo_property(world, entry);
        break;
    case LOG_SPAWN:
        undo_spawn(world, entry);
        break;
    case LOG_MOVE:
        table_transfer(index, world_table_of(world, entry->slot),
                       table_store_reopen(&world->tables, entry->other), entry->position,
                       entry->slot);
        break;
    case LOG_DELETE:
        undo_delete(world, entry);
        break;
    case LOG_OPEN_LIST:
        graph_close_list(index, &definition_in(world, entry)->edges, entry->slot,
                         (edge_side)entry->other);
        break;
    case LOG_TAKE_HANDLE:
        id_space_undo_take(world->ids, entry->handle);
        break;
    case LOG_COLUMN:
        undo_column(world, entry);
        break;
    case LOG_ADD_COLUMN:
        undo_add_column(world, entry);
        break;
    case LOG_DROP_COLUMN:
        undo_drop_column(world, entry);
        break;
    }
}

SIDE_PATH void log_undo(ecs_world *world, size_t start)
{
    change_log *log = &world->log;
    while (log->entries.count > start)
        undo(world, &log->entries.items[--log->entries.count]);
    log->heard = size_min(log->heard, start);
    if (start < log->watched) {
        log->base += log->watched + 1;
        log->watched = 0;
    }
    log->shape++; /* even a write that failed before its first entry may have moved a column */
}

static void release_saved(const ecs_world *world, const log_entry *entry)
{
    value_release(world->allocator, &definition_in(world, entry)->layout, entry->field_count,
                  log_saved_value(&world->log, entry));
}

static void tidy_end(ecs_world *world, graph *edges, uint32_t slot, edge_side side, bool may_close)
{
    /* A dead or dying entity's lists go all at once, with its slot. */
    const entity_record *record = world_record(world, slot);
    if (record_is(record, RECORD_ALIVE) && !record_is(record, RECORD_DOOMED))
        graph_tidy(&world->entities, edges, slot, side, may_close);
}

static void release_unlink(ecs_world *world, const log_entry *entry)
{
    graph *edges = &definition_in(world, entry)->edges;
    bool may_close = entry->flags & LOG_LEFT_EMPTY;
    tidy_end(world, edges, entry->slot, SIDE_OUT, may_close);
    tidy_end(world, edges, entry->other, graph_opposite(edges, SIDE_OUT), may_close);
}

static void release_slot(ecs_world *world, uint32_t slot)
{
    RECORD_EACH_LIST (list, world_record(world, slot)) {
        graph_strike_off(&world->entities, &world_relation_of(world, list)->edges, list);
    }
    entity_index_release(&world->entities, slot);
}

static void release_row(ecs_world *world, const log_entry *entry)
{
    table_trim(world->allocator, table_at(&world->tables, entry->other));
    world->log.shape++;
}

void log_release_entry(ecs_world *world, const log_entry *entry)
{
    switch ((log_kind)entry->kind) {
    case LOG_EDGE_SET:
        edge_values_trim(world->allocator, &definition_in(world, entry)->edges.values);
        release_saved(world, entry);
        break;
    case LOG_SET:
    case LOG_LOSE:
        release_saved(world, entry);
        break;
    case LOG_UNLINK:
        release_unlink(world, entry);
        break;
    case LOG_UNDEFINE:
        free_definition(world, definition_in(world, entry));
        break;
    case LOG_PROPERTY:
        text_release(world->allocator, entry->old_text);
        break;
    case LOG_DELETE:
        release_slot(world, entry->slot);
        release_row(world, entry);
        break;
    case LOG_MOVE:
        release_row(world, entry);
        break;
    case LOG_COLUMN:
        column_trim(world->allocator, log_saved_column(&world->log, entry), 0);
        break;
    case LOG_DROP_COLUMN:
        reshape_release(&world->tables, *log_dropped_column(&world->log, entry));
        world->log.shape++;
        break;
    default:
        break;
    }
}

ALWAYS_INLINE void prefetch_chore(const ecs_world *world, const log_entry *entry,
                                  void (*prefetch)(const entity_record *))
{
    if (entry->kind == LOG_UNLINK || entry->kind == LOG_DELETE)
        prefetch(world_record(world, entry->slot));
    if (entry->kind == LOG_UNLINK)
        prefetch(world_record(world, entry->other));
}

/* Entries are released in order, so a definition or slot is freed only after its last mention. They
 * go in batches, so that the waits for their records and lists overlap. */
static void do_chores(ecs_world *world)
{
    const log_entry *next = world->log.entries.items;
    for (size_t left = world->log.entries.count; left > 0;) {
        const log_entry *chores[CHORES_IN_A_BATCH];
        size_t count = 0;
        for (; left > 0 && count < CHORES_IN_A_BATCH; left--, next++) {
            __builtin_prefetch(next + ENTRIES_AHEAD); /* harmless past the end */
            if (log_is_chore(next)) {
                prefetch_chore(world, next, record_prefetch);
                chores[count++] = next;
            }
        }
        for (size_t i = 0; i < count; i++) {
            if (chores[i]->kind == LOG_DELETE) /* its halves are only freed */
                record_prefetch_spilled(world_record(world, chores[i]->slot));
            else
                prefetch_chore(world, chores[i], record_prefetch_lists);
        }
        for (size_t i = 0; i < count; i++)
            log_release_entry(world, chores[i]);
    }
}

SIDE_PATH HOT_PATH void log_release(ecs_world *world)
{
    change_log *log = &world->log;
    if (log->has_chores)
        do_chores(world);
    log->base += log->entries.count;
    log->watched = 0;
    log->has_chores = false;
    ARRAY_RECYCLE(world->allocator, &log->entries);
    ARRAY_RECYCLE(world->allocator, &log->saved);
    log->heard = log->deletions = log->fewest_deletions = 0;
    property_store_sweep(&world->properties);
}
