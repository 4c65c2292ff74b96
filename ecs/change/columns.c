#include "ecs/change/columns.h"

#include "ecs/change/transaction.h"

#define SAVED_WHOLE UINT32_MAX /* in place of a column's count of edits */

/* Takes over `saved`, unless it fails. */
static bool log_column(ecs_world *world, const table_column *values, column saved)
{
    change_log *log = &world->log;
    if (!log_reserve(world->allocator, log, 1, sizeof saved))
        return false;
    log_entry entry = {
        .kind = LOG_COLUMN,
        .field_count = (uint16_t)values->component->layout.fields.count,
        .definition = column_id(values),
        .other = values->owner->id,
        .position = values->owner->count,
        .saved = log->saved.count,
    };
    log->saved.count += sizeof saved;
    *log_saved_column(log, &entry) = saved;
    log_append(log, entry);
    return true;
}

bool column_replace(ecs_world *world, table_column *values, column *replacement)
{
    size_t size = values->owner->count * values->component->layout.size;
    bool is_same = memcmp(values->cells.data, replacement->data, size) == 0;
    if (is_same || !log_column(world, values, values->cells)) {
        column_trim(world->allocator, replacement, 0);
        return is_same;
    }
    values->cells = *replacement;
    values->edit_run = current_edit_run(world);
    values->edits = SAVED_WHOLE;
    *replacement = (column){0};
    return true;
}

static bool save_whole(ecs_world *world, const table_column *values)
{
    size_t size = values->owner->count * values->component->layout.size;
    column copy = {0};
    if (!column_reserve(world->allocator, &copy, size))
        return false;
    memcpy(copy.data, values->cells.data, size);
    if (log_column(world, values, copy))
        return true;
    column_trim(world->allocator, &copy, 0);
    return false;
}

static bool save_singly(ecs_world *world, const table_column *values, uint32_t first,
                        uint32_t count)
{
    const value_layout *layout = &values->component->layout;
    if (!log_reserve(world->allocator, &world->log, count, count * size_align(layout->size, 8)))
        return false;
    for (uint32_t row = first; row < first + count; row++) {
        log_entry entry = {.kind = LOG_SET,
                           .definition = column_id(values),
                           .slot = table_slots(values->owner)[row]};
        log_append_saving(&world->log, entry, layout, table_cell(values, row));
    }
    return true;
}

SIDE_PATH static bool save_more(ecs_world *world, table_column *values, uint32_t first,
                                uint32_t count)
{
    size_t edits = (size_t)values->edits + count;
    bool is_whole = edits >= rows_saved_whole(values->owner);
    if (is_whole ? !save_whole(world, values) : !save_singly(world, values, first, count))
        return false;
    values->edits = is_whole ? SAVED_WHOLE : (uint32_t)edits;
    return true;
}

bool column_save_rows(ecs_world *world, edit_run run, table_column *values, uint32_t first,
                      uint32_t count)
{
    if (values->edit_run != run) {
        values->edit_run = run;
        values->edits = 0;
    }
    return values->edits == SAVED_WHOLE || values->size == 0 ||
           save_more(world, values, first, count);
}

/* Saves the column by giving it to the log, and puts in its place one that lacks these rows. */
SIDE_PATH static bool save_by_swapping(ecs_world *world, edit_run run, table_column *values,
                                       uint32_t first, uint32_t count)
{
    column fresh = {0};
    if (!column_reserve(world->allocator, &fresh, values->cells.allocated) ||
        !log_column(world, values, values->cells)) {
        column_trim(world->allocator, &fresh, 0);
        return false;
    }
    size_t size = values->size;
    size_t end = (size_t)first + count;
    memcpy(fresh.data, values->cells.data, first * size);
    memcpy(column_cell(&fresh, size, end), column_cell(&values->cells, size, end),
           (values->owner->count - end) * size);
    values->cells = fresh;
    values->edit_run = run;
    values->edits = SAVED_WHOLE;
    return true;
}

bool column_vacate_rows(ecs_world *world, edit_run run, table_column *values, uint32_t first,
                        uint32_t count)
{
    /* Once it has been edited in this run, or a later one, somebody may be pointing into it. */
    bool is_worth_swapping = values->edit_run < run &&
                             count >= size_max(FEWEST_ROWS_SAVED_WHOLE, values->owner->count / 2) &&
                             values->size > 0 &&
                             values->component->layout.is_plain; /* or padding would be undefined */
    return is_worth_swapping ? save_by_swapping(world, run, values, first, count)
                             : column_save_rows(world, run, values, first, count);
}

/* Saves what is needed for the entity's value to be changed in place, and finds that. */
static ecs_status open_cell(ecs_world *world, ecs_entity entity, ecs_id component,
                            const table_column **found, void **value)
{
    uint32_t slot;
    ecs_status status = write_permitted(world);
    if (status == ECS_OK)
        status = world_require_slot(world, entity, &slot);
    if (status != ECS_OK)
        return status;
    if (world->open_transactions == 0)
        return world_fail(world, ECS_ERR_BUSY, "a value can be edited only in a transaction");
    table_column *values = table_find_column(world_table_of(world, slot), component);
    if (!values || values->component->layout.has_text)
        return world_fail(world, ECS_ERR_INVALID,
                          "only a component that is present, and has no texts, can be edited");
    uint32_t row = world_record(world, slot)->row;
    if (!column_save_for_edit(world, values, row))
        return world_report(world, ECS_ERR_NO_MEMORY);
    *found = values;
    *value = table_cell(values, row);
    return ECS_OK;
}

ecs_status ecs_edit(ecs_world *world, ecs_entity entity, ecs_id component, void **value)
{
    const table_column *values;
    return open_cell(world, entity, component, &values, value);
}

ecs_status ecs_edit_range(ecs_world *world, ecs_entity entity, ecs_id component, ecs_range *range)
{
    const table_column *values;
    void *value;
    ecs_status status = open_cell(world, entity, component, &values, &value);
    if (status == ECS_OK)
        *range = values->edits == SAVED_WHOLE
                     ? (ecs_range){table_cell(values, 0), values->owner->count * values->size}
                     : (ecs_range){value, values->size};
    return status;
}

/* The log's departures, chained by table from the latest back. A link is an index plus one. */
typedef struct {
    hash_map latest;   /* by table id plus one */
    u64_array earlier; /* by entry, from `first` on */
    size_t first;
    u32_array slots; /* of the table last recalled, by row */
} row_history;

static bool chain_departures(const ecs_world *world, row_history *history)
{
    const log_entry_array *entries = &world->log.entries;
    if (!ARRAY_RESERVE(world->allocator, &history->earlier, entries->count - history->first))
        return false;
    for (size_t i = history->first; i < entries->count; i++) {
        const log_entry *entry = &entries->items[i];
        if (entry->kind != LOG_MOVE && entry->kind != LOG_DELETE)
            continue;
        if (!map_reserve(world->allocator, &history->latest, 1))
            return false;
        map_entry *latest = map_find(&history->latest, (uint64_t)entry->other + 1);
        if (!latest)
            latest = map_insert(&history->latest, (uint64_t)entry->other + 1);
        history->earlier.items[i - history->first] = latest->number;
        latest->number = i + 1;
    }
    return true;
}

/* Works out who was in each row when the column was saved, by undoing the later departures on a
 * copy. That spares every write from copying the slots. */
static bool recall_slots(const ecs_world *world, const log_entry *saved, row_history *history)
{
    const table *rows = table_at(&world->tables, saved->other);
    u32_array *slots = &history->slots;
    if (!ARRAY_RESERVE(world->allocator, slots, rows->capacity))
        return false;
    ECS_ASSERT(slots->items); /* a table keeps its capacity until the commit */
    memcpy(slots->items, table_slots(rows), rows->count * sizeof *slots->items);

    const log_entry *entries = world->log.entries.items;
    const map_entry *latest = map_find(&history->latest, (uint64_t)saved->other + 1);
    for (size_t link = latest ? latest->number : 0; link > (size_t)(saved - entries);
         link = history->earlier.items[link - 1 - history->first]) {
        const log_entry *later = &entries[link - 1];
        if (later->position != later->other_position)
            slots->items[later->other_position] = slots->items[later->position];
        slots->items[later->position] = later->slot;
    }
    return true;
}

static bool append_rows(const ecs_world *world, const log_entry *saved, row_history *history,
                        log_entry_array *expanded)
{
    if (!recall_slots(world, saved, history) ||
        !ARRAY_RESERVE(world->allocator, expanded, saved->position))
        return false;
    const definition *component = registry_at(&world->definitions, saved->definition);
    size_t size = layout_size_at(&component->layout, saved->field_count);
    const column *old = log_saved_column(&world->log, saved);
    for (uint32_t row = 0; row < saved->position; row++)
        ARRAY_APPEND(expanded, (log_entry){.kind = LOG_SET,
                                           .flags = LOG_FROM_COLUMN,
                                           .field_count = saved->field_count,
                                           .definition = saved->definition,
                                           .slot = history->slots.items[row],
                                           .saved_row = column_cell(old, size, row)});
    return true;
}

static bool is_wanted_column(const ecs_world *world, const log_entry *entry,
                             ecs_change_filter wants, void *context)
{
    return entry->kind == LOG_COLUMN &&
           wants(context, &registry_at(&world->definitions, entry->definition)->view);
}

bool columns_expand(const ecs_world *world, size_t start, ecs_change_filter wants, void *context,
                    log_entry_array *expanded)
{
    const log_entry_array *entries = &world->log.entries;
    size_t first = start;
    while (first < entries->count &&
           !is_wanted_column(world, &entries->items[first], wants, context))
        first++;
    if (first == entries->count)
        return true;

    row_history history = {.first = first};
    bool succeeded = chain_departures(world, &history);
    for (size_t i = start; succeeded && i < entries->count; i++) {
        const log_entry *entry = &entries->items[i];
        succeeded = is_wanted_column(world, entry, wants, context)
                        ? append_rows(world, entry, &history, expanded)
                        : ARRAY_PUSH(world->allocator, expanded, *entry);
    }
    map_clear(world->allocator, &history.latest);
    ARRAY_CLEAR(world->allocator, &history.earlier);
    ARRAY_CLEAR(world->allocator, &history.slots);
    return succeeded;
}
