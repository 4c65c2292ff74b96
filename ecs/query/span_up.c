#include "ecs/query/span_up.h"

#include "ecs/query/walk.h"

enum {
    ANCESTORS_AHEAD = 16,
};

/* A span, as far as it has been put together. */
typedef struct {
    row_range range;
    bool is_mixed;  /* its ancestors are in several columns */
    bool is_nested; /* one of them is among its own earlier entities */
} growing_span;

/* Leaves each entity's ancestor where its row will be. */
static bool list_ancestors(query_run *run, const goal *up, const row_ranges *spans,
                           u32_array *slots)
{
    for (size_t i = 0; i < spans->count; i++) {
        const row_range *span = &spans->items[i];
        if (!ARRAY_RESERVE(run->world->allocator, slots, span->count))
            return false;
        for (uint32_t row = span->first; row < span->first + span->count; row++)
            ARRAY_APPEND(slots, table_slots(span->rows)[row]);
    }
    walk_up_all(run, up, slots->items, slots->count, slots->items);
    return true;
}

static bool end_span(const ecs_allocator *allocator, inherited_values *found, growing_span *span,
                     row_ranges *spans)
{
    size_t copied = span->is_mixed ? span->range.count : 0;
    while (found->copy_rows.count < copied) {
        uint32_t row = (uint32_t)found->copy_rows.count;
        if (!ARRAY_PUSH(allocator, &found->copy_rows, row))
            return false;
    }
    if (!ARRAY_PUSH(allocator, spans, span->range))
        return false;
    *span = (growing_span){{span->range.rows, span->range.first + span->range.count}};
    return true;
}

/* Lets the span grow by an entity that inherits from this row, if it may. */
static bool span_takes(growing_span *span, const table_column *latest, const table_column *source,
                       uint32_t row)
{
    row_range *range = &span->range;
    if (range->count > 0) {
        bool is_mixed = span->is_mixed || source != latest;
        bool is_nested = span->is_nested || (source && source->owner == range->rows &&
                                             row - range->first < range->count);
        if ((is_mixed && is_nested) || !source != !latest)
            return false;
        span->is_mixed = is_mixed;
        span->is_nested = is_nested;
    }
    range->count++;
    return true;
}

/* Turns the next entity's ancestor into a row, and adds the entity to the span or starts another.
 */
static bool add_entity(const ecs_world *world, inherited_values *found, growing_span *span,
                       row_ranges *spans)
{
    inherited_run *latest = &found->runs.items[found->runs.count - 1];
    size_t position = latest->end;
    uint32_t *ancestor = &found->rows.items[position];
    if (found->rows.count - position > ANCESTORS_AHEAD && ancestor[ANCESTORS_AHEAD] != NO_SLOT)
        record_prefetch(world_record(world, ancestor[ANCESTORS_AHEAD]));

    const table_column *source = NULL;
    if (*ancestor != NO_SLOT) {
        source = table_find_column(world_table_of(world, *ancestor), found->component->view.id);
        *ancestor = world_record(world, *ancestor)->row;
    }
    while (!span_takes(span, latest->source, source, *ancestor)) {
        if (!end_span(world->allocator, found, span, spans))
            return false;
    }
    if (source != latest->source)
        return ARRAY_PUSH(world->allocator, &found->runs, (inherited_run){source, position + 1});
    latest->end++;
    return true;
}

static bool cut_spans(const ecs_world *world, inherited_values *found, const row_ranges *whole,
                      row_ranges *spans)
{
    for (size_t i = 0; i < whole->count; i++) {
        growing_span span = {{whole->items[i].rows, whole->items[i].first}};
        for (uint32_t left = whole->items[i].count; left > 0; left--) {
            if (!add_entity(world, found, &span, spans))
                return false;
        }
        if (!end_span(world->allocator, found, &span, spans))
            return false;
    }
    return true;
}

bool inherited_find(query_run *run, const goal *up, row_ranges *spans, inherited_values *found)
{
    const ecs_allocator *allocator = run->world->allocator;
    row_ranges whole = *spans;
    *spans = (row_ranges){0};
    found->component = up->inherited;
    bool succeeded = list_ancestors(run, up, &whole, &found->rows) &&
                     ARRAY_PUSH(allocator, &found->runs, (inherited_run){0}) &&
                     cut_spans(run->world, found, &whole, spans) &&
                     column_reserve(allocator, &found->copies,
                                    found->copy_rows.count * found->component->layout.size);
    ARRAY_CLEAR(allocator, &whole);
    return succeeded;
}

void inherited_clear(const ecs_allocator *allocator, inherited_values *found)
{
    ARRAY_CLEAR(allocator, &found->rows);
    ARRAY_CLEAR(allocator, &found->runs);
    ARRAY_CLEAR(allocator, &found->copy_rows);
    column_trim(allocator, &found->copies, 0);
}

SIDE_PATH static ecs_inherited copy_together(inherited_values *found, size_t first, size_t count)
{
    size_t size = found->component->layout.size;
    const inherited_run *run = &found->runs.items[found->latest_run];
    for (size_t i = 0; i < count; i++) {
        run += run->end == first + i;
        value_move(column_cell(&found->copies, size, i),
                   column_cell(&run->source->cells, size, found->rows.items[first + i]), size);
    }
    return (ecs_inherited){column_cell(&found->copies, size, 0), found->copy_rows.items};
}

ecs_inherited inherited_slice(inherited_values *found, size_t first, size_t count)
{
    const inherited_run *runs = found->runs.items;
    if (found->latest_run > 0 && first < runs[found->latest_run - 1].end)
        found->latest_run = 0;
    while (runs[found->latest_run].end <= first)
        found->latest_run++;

    const inherited_run *run = &runs[found->latest_run];
    if (run->end < first + count)
        return copy_together(found, first, count);
    return run->source ? (ecs_inherited){table_cell(run->source, 0), found->rows.items + first}
                       : (ecs_inherited){0};
}
