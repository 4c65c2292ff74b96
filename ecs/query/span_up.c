#include "ecs/query/span_up.h"

#include "ecs/query/walk.h"

#define NO_TABLE UINT32_MAX

enum {
    ANCESTORS_AHEAD = 16,
};

/* Puts entities together into spans, one at a time, and notes what each inherits. */
typedef struct {
    const ecs_world *world;
    inherited_values *found; /* has room for every entity's row */
    row_ranges *spans;
    size_t position; /* of the next entity */

    uint32_t source_table;      /* of the latest entity's ancestor, or NO_TABLE */
    const table_column *source; /* its column there, or NULL */

    row_range span; /* as far as it has got */
    bool is_mixed;  /* its ancestors are in several columns */
    bool is_nested; /* one of them is among its own earlier entities */
} span_cutter;

/* Where an ancestor is. */
typedef struct {
    uint32_t table; /* NO_TABLE if there is none */
    uint32_t row;
} origin;

static span_cutter start_cutting(const ecs_world *world, inherited_values *found, row_ranges *spans)
{
    return (span_cutter){world, found, spans, .source_table = NO_TABLE};
}

/* The next span starts where this one ends. */
static bool end_span(span_cutter *cutter)
{
    const ecs_allocator *allocator = cutter->world->allocator;
    u32_array *copy_rows = &cutter->found->copy_rows;
    row_range span = cutter->span;
    for (uint32_t row = (uint32_t)copy_rows->count; cutter->is_mixed && row < span.count; row++) {
        if (!ARRAY_PUSH(allocator, copy_rows, row))
            return false;
    }
    cutter->span = (row_range){span.rows, span.first + span.count};
    cutter->is_mixed = cutter->is_nested = false;
    return span.count == 0 || ARRAY_PUSH(allocator, cutter->spans, span);
}

static bool start_span(span_cutter *cutter, row_range at)
{
    if (!end_span(cutter))
        return false;
    cutter->span = (row_range){at.rows, at.first};
    return true;
}

static bool end_run(span_cutter *cutter)
{
    return ARRAY_PUSH(cutter->world->allocator, &cutter->found->runs,
                      (inherited_run){cutter->source, cutter->position});
}

/* A span's entities either all have an ancestor, or all have none. */
static bool change_source(span_cutter *cutter, uint32_t table_id)
{
    if (!end_run(cutter) || ((table_id == NO_TABLE || !cutter->source) && !end_span(cutter)))
        return false;
    cutter->is_mixed |= cutter->span.count > 0;
    cutter->source_table = table_id;
    cutter->source = table_id == NO_TABLE
                         ? NULL
                         : table_find_column(table_at(&cutter->world->tables, table_id),
                                             cutter->found->component->view.id);
    return true;
}

static bool add_entity(span_cutter *cutter, origin ancestor)
{
    bool was_mixed = cutter->is_mixed;
    if (ancestor.table != cutter->source_table && !change_source(cutter, ancestor.table))
        return false;
    const row_range *span = &cutter->span;
    cutter->is_nested |=
        ancestor.row - span->first < span->count && ancestor.table == span->rows->id;
    if (cutter->is_mixed && cutter->is_nested) {
        cutter->is_mixed = was_mixed; /* as it is without this entity */
        if (!end_span(cutter))
            return false;
    }
    cutter->span.count++;
    cutter->found->rows.items[cutter->position++] = ancestor.row;
    return true;
}

static bool finish_cutting(span_cutter *cutter)
{
    inherited_values *found = cutter->found;
    found->rows.count = cutter->position;
    return end_span(cutter) && end_run(cutter) &&
           column_reserve(cutter->world->allocator, &found->copies,
                          found->copy_rows.count * found->component->layout.size);
}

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

static origin look_up_ancestor(const ecs_world *world, const u32_array *ancestors, size_t position)
{
    const uint32_t *slot = &ancestors->items[position];
    if (ancestors->count - position > ANCESTORS_AHEAD && slot[ANCESTORS_AHEAD] != NO_SLOT)
        record_prefetch(world_record(world, slot[ANCESTORS_AHEAD]));
    if (*slot == NO_SLOT)
        return (origin){NO_TABLE};
    return (origin){world_record(world, *slot)->table, world_record(world, *slot)->row};
}

/* Each entity's ancestor is waiting where its row will be. */
HOT_PATH static bool cut_spans(const ecs_world *world, inherited_values *found,
                               const row_ranges *whole, row_ranges *spans)
{
    span_cutter cutter = start_cutting(world, found, spans);
    for (size_t i = 0; i < whole->count; i++) {
        if (!start_span(&cutter, whole->items[i]))
            return false;
        for (uint32_t left = whole->items[i].count; left > 0; left--) {
            if (!add_entity(&cutter, look_up_ancestor(world, &found->rows, cutter.position)))
                return false;
        }
    }
    return finish_cutting(&cutter);
}

bool inherited_find(query_run *run, const goal *up, row_ranges *spans, inherited_values *found)
{
    row_ranges whole = *spans;
    *spans = (row_ranges){0};
    found->component = up->inherited;
    bool succeeded = list_ancestors(run, up, &whole, &found->rows) &&
                     cut_spans(run->world, found, &whole, spans);
    ARRAY_CLEAR(run->world->allocator, &whole);
    return succeeded;
}

static origin ancestor_in(const forest_node *nodes, const forest_node *heir)
{
    if (heir->above == NO_SLOT)
        return (origin){NO_TABLE};
    return (origin){nodes[heir->above].table, nodes[heir->above].row};
}

SIDE_PATH HOT_PATH bool inherited_find_in_forest(const ecs_world *world, const forest *wood,
                                                 row_ranges *spans, inherited_values *found)
{
    found->component = wood->up->inherited;
    if (!ARRAY_RESERVE(world->allocator, &found->rows, wood->match_count))
        return false;
    span_cutter cutter = start_cutting(world, found, spans);
    for (size_t i = 0; i < wood->match_count; i++) {
        const forest_node *node = &wood->nodes[wood->matches[i]];
        row_range place = {table_at(&world->tables, node->table), node->row, 1};
        if ((!range_leads_to(cutter.span, place) && !start_span(&cutter, place)) ||
            !add_entity(&cutter, ancestor_in(wood->nodes, node)))
            return false;
    }
    return finish_cutting(&cutter);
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
