#include "ecs/change/columns.h"

#include "ecs/change/transaction.h"

#define SAVED_WHOLE UINT64_MAX
#define EDITS_SAVED_WHOLE UINT32_MAX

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

bool column_save_rows(ecs_world *world, const table_column *values, uint32_t first, uint32_t count)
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

static bool is_worth_saving_whole(const table_column *values, size_t rows_written)
{
    return rows_written >= size_max(FEWEST_ROWS_SAVED_WHOLE, values->owner->count / 8);
}

SIDE_PATH static bool save_another_edit(ecs_world *world, table_column *values, uint32_t row)
{
    if (!is_worth_saving_whole(values, ++values->edits))
        return column_save_rows(world, values, row, 1);
    if (!save_whole(world, values))
        return false;
    values->edits = EDITS_SAVED_WHOLE;
    return true;
}

/* A column that was saved whole covers later edits only until an entity moves, or a transaction
 * begins that could be rolled back alone. */
bool column_save_for_edit(ecs_world *world, table_column *values, uint32_t row)
{
    uint64_t run = world->log.shape + world->log.scopes;
    if (values->edit_run != run) {
        values->edit_run = run;
        values->edits = 0;
    }
    return values->edits == EDITS_SAVED_WHOLE || save_another_edit(world, values, row);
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
    if (values->size > 0 && !column_save_for_edit(world, values, row))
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
        *range = values->edits == EDITS_SAVED_WHOLE
                     ? (ecs_range){table_cell(values, 0), values->owner->count * values->size}
                     : (ecs_range){value, values->size};
    return status;
}

/* How many of the column's rows have been saved, or SAVED_WHOLE. NULL without memory. */
static uint64_t *tally_of(const ecs_world *world, column_writer *writer, const table_column *values)
{
    map_entry *touched = map_find(&writer->touched, (uintptr_t)values);
    if (!touched && map_reserve(world->allocator, &writer->touched, 1))
        touched = map_insert(&writer->touched, (uintptr_t)values);
    return touched ? &touched->number : NULL;
}

SIDE_PATH static bool save_for_writer(ecs_world *world, column_writer *writer,
                                      const table_column *values, uint32_t row, uint32_t count)
{
    uint64_t *tally = tally_of(world, writer, values);
    if (!tally)
        return false;
    if (*tally != SAVED_WHOLE) {
        *tally += count;
        if (!is_worth_saving_whole(values, *tally))
            return column_save_rows(world, values, row, count);
        if (!save_whole(world, values))
            return false;
        *tally = SAVED_WHOLE;
    }
    writer->last_saved_whole = values;
    return true;
}

bool column_writer_touch(ecs_world *world, column_writer *writer, const table_column *values,
                         uint32_t row, uint32_t count)
{
    return values == writer->last_saved_whole || values->component->layout.size == 0 ||
           save_for_writer(world, writer, values, row, count);
}

/* Saves the column by giving it to the log, and puts in its place one that lacks these rows. */
SIDE_PATH static bool save_by_swapping(ecs_world *world, column_writer *writer,
                                       table_column *values, uint32_t row, uint32_t count)
{
    uint64_t *tally = tally_of(world, writer, values);
    if (!tally)
        return false;
    if (*tally > 0) /* the writer may have handed out pointers into it */
        return save_for_writer(world, writer, values, row, count);
    column fresh = {0};
    if (!column_reserve(world->allocator, &fresh, values->cells.allocated) ||
        !log_column(world, values, values->cells)) {
        column_trim(world->allocator, &fresh, 0);
        return false;
    }
    size_t size = values->component->layout.size;
    size_t end = (size_t)row + count;
    memcpy(fresh.data, values->cells.data, row * size);
    memcpy(column_cell(&fresh, size, end), column_cell(&values->cells, size, end),
           (values->owner->count - end) * size);
    values->cells = fresh;
    *tally = SAVED_WHOLE;
    return true;
}

bool column_writer_vacate(ecs_world *world, column_writer *writer, table_column *values,
                          uint32_t row, uint32_t count)
{
    if (values == writer->last_saved_whole)
        return true;
    const value_layout *layout = &values->component->layout;
    bool is_most = count >= size_max(FEWEST_ROWS_SAVED_WHOLE, values->owner->count / 2);
    if (is_most && layout->size > 0 && layout->is_plain) /* padding would be left undefined */
        return save_by_swapping(world, writer, values, row, count);
    return column_writer_touch(world, writer, values, row, count);
}

void column_writer_clear(const ecs_world *world, column_writer *writer)
{
    map_clear(world->allocator, &writer->touched);
    writer->last_saved_whole = NULL;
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
