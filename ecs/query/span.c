/* Handing matches to C as runs of rows, to be read and written in place. */
#include "ecs/change/columns.h"
#include "ecs/change/transaction.h"
#include "ecs/query/order.h"
#include "ecs/query/plan/plan.h"
#include "ecs/query/span_up.h"

enum {
    RECORDS_AHEAD = 24,
};

struct span_cache {
    bool is_valid;
    uint64_t shape; /* of the log, when this was found */
    row_ranges ranges;
    ARRAY(inherited_values) inherited;
};

/* What an ecs_span is the front of. */
typedef struct {
    ecs_span view;
    ecs_query *query;
    const row_range *range;
    size_t position; /* of its first entity, among all */
    size_t depth;    /* of the run's own transaction */
    edit_run edits;  /* that began with that transaction */
    bool has_failed;
} span_cursor;

static void clear_cache(const ecs_allocator *allocator, span_cache *cache)
{
    for (size_t i = 0; i < cache->inherited.count; i++)
        inherited_clear(allocator, &cache->inherited.items[i]);
    ARRAY_CLEAR(allocator, &cache->inherited);
    ARRAY_CLEAR(allocator, &cache->ranges);
    cache->is_valid = false;
}

void span_cache_destroy(ecs_query *query)
{
    if (query->spans)
        clear_cache(query->world->allocator, query->spans);
    memory_free(query->world->allocator, query->spans, sizeof *query->spans);
}

static void add_range(query_run *run, row_range next)
{
    span_cache *cache = run->query->spans;
    if (cache->ranges.count > 0) {
        row_range *last = &cache->ranges.items[cache->ranges.count - 1];
        if (range_leads_to(*last, next)) {
            last->count += next.count;
            return;
        }
    }
    if (!ARRAY_PUSH(run->world->allocator, &cache->ranges, next))
        run_fail(run, ECS_ERR_NO_MEMORY);
}

static void add_slots(query_run *run, const uint32_t *slots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (count - i > RECORDS_AHEAD)
            record_prefetch(world_record(run->world, slots[i + RECORDS_AHEAD]));
        add_range(run, (row_range){world_table_of(run->world, slots[i]),
                                   world_record(run->world, slots[i])->row, 1});
    }
}

static void add_block(query_run *run, const block *bindings)
{
    if (block_is_dense(bindings, THIS_VARIABLE))
        add_range(run, (row_range){(table *)bindings->rows, bindings->first_row,
                                   (uint32_t)bindings->count});
    else
        add_slots(run, bindings->columns[THIS_VARIABLE], bindings->count);
}

/* Gives NULL without memory. */
static inherited_values *new_inherited(query_run *run)
{
    span_cache *cache = run->query->spans;
    if (!ARRAY_PUSH(run->world->allocator, &cache->inherited, (inherited_values){0}))
        return NULL;
    return &cache->inherited.items[cache->inherited.count - 1];
}

// NOLINTNEXTLINE(misc-no-recursion): see run.h
static void add_all_inherited(query_run *run, const goal *term)
{
    if (term->kind == GOAL_UP) {
        inherited_values *found = new_inherited(run);
        if (!found || !inherited_find(run, term, &run->query->spans->ranges, found))
            run_fail(run, ECS_ERR_NO_MEMORY);
    }
    bool is_shown =
        term->kind == GOAL_ALL || term->kind == GOAL_OPTIONAL || term->kind == GOAL_EITHER;
    for (const goal *child = term->children; is_shown && child; child = child->next)
        add_all_inherited(run, child);
}

static void find_by_plan(query_run *run, bool is_by_depth)
{
    if (is_by_depth) {
        depth_levels levels = order_by_depth(run, &run->root, 1);
        add_slots(run, levels.slots,
                  levels.level_count ? levels.level_ends[levels.level_count - 1] : 0);
    } else {
        order_deliver(run, variable_bit(THIS_VARIABLE), add_block, NULL);
    }
    run->is_satisfied = false;
    if (run_is_sound(run))
        add_all_inherited(run, run->root);
}

/* Gives false, having added nothing, if the query or the world does not suit. */
static bool find_in_forest(query_run *run)
{
    row_ranges *ranges = &run->query->spans->ranges;
    forest wood;
    if (!forest_plan(run, &wood))
        return false;
    run->plan = wood.candidates;
    plan_divert(run, run->plan, add_block, NULL);
    bool is_sorted = forest_sort(run, &wood, ranges);
    ranges->count = 0;
    if (!is_sorted)
        return false;

    if (wood.up) {
        inherited_values *found = new_inherited(run);
        if (!found || !inherited_find_in_forest(run->world, &wood, ranges, found))
            run_fail(run, ECS_ERR_NO_MEMORY);
    } else {
        add_slots(run, wood.matches, wood.match_count);
    }
    return true;
}

static ecs_status find_spans(ecs_query *query, const ecs_query_options *options)
{
    query_run run;
    run_begin(&run, query, options);
    bool is_paged = run.options.offset || run.options.limit;
    bool is_by_depth = order_is_by_depth(&query->syntax) && !is_paged;
    if (!is_by_depth || !find_in_forest(&run))
        find_by_plan(&run, is_by_depth);
    query->spans->shape = query->world->log.shape;
    query->spans->is_valid = run_is_sound(&run) && !options && !run.root->reads_values &&
                             (is_by_depth || !query->syntax.order_by);
    return run_end(&run);
}

static ecs_status visit_spans(ecs_query *query, ecs_span_visitor visit, void *context)
{
    ecs_world *world = query->world;
    ecs_transaction write = ecs_begin(world);
    span_cursor cursor = {
        .query = query, .depth = world->open_transactions, .edits = current_edit_run(world)};
    world->readers++;
    query->is_visiting_spans = true;
    const span_cache *cache = query->spans;
    for (size_t i = 0; i < cache->ranges.count && !cursor.has_failed; i++) {
        cursor.range = &cache->ranges.items[i];
        cursor.view = (ecs_span){table_handles(cursor.range->rows) + cursor.range->first,
                                 cursor.range->count};
        if (!visit(context, &cursor.view))
            break;
        cursor.position += cursor.range->count;
    }
    query->is_visiting_spans = false;
    world->readers--;
    return write_end(world, write, cursor.has_failed ? ECS_ERR_NO_MEMORY : ECS_OK);
}

ecs_status ecs_query_spans(ecs_query *query, const ecs_query_options *options,
                           ecs_span_visitor visit, void *context)
{
    ecs_world *world = query->world;
    if (query->run || query->is_visiting_spans)
        return world_fail(world, ECS_ERR_BUSY, "the query is already running");
    if (!query->spans && !(query->spans = memory_zeroed(world->allocator, sizeof *query->spans)))
        return world_report(world, ECS_ERR_NO_MEMORY);

    if (options || !query->spans->is_valid || query->spans->shape != world->log.shape) {
        clear_cache(world->allocator, query->spans);
        ecs_status status = find_spans(query, options);
        if (status != ECS_OK)
            return status;
    }
    return visit_spans(query, visit, context);
}

const void *ecs_span_read(const ecs_span *span, ecs_id component)
{
    const row_range *range = CONTAINER_OF(span, span_cursor, view)->range;
    const table_column *values = table_find_column(range->rows, component);
    return values ? table_cell(values, range->first) : NULL;
}

static bool track_write(const span_cursor *cursor, table_column *values, bool is_overwritten)
{
    /* With no transaction but the run's own and no hook, nobody could tell what was replaced. */
    ecs_world *world = cursor->query->world;
    if (world->open_transactions == 1 && world->definitions.hooked == 0)
        return true;
    const row_range *range = cursor->range;
    /* A visitor's own transaction can be rolled back alone, and take with it what it saved. */
    if (world->open_transactions > cursor->depth)
        return column_save_rows(world, current_edit_run(world), values, range->first, range->count);
    /* A column has to stay where it is if an outer visitor may yet write to it. */
    if (is_overwritten && world->readers == 1)
        return column_vacate_rows(world, cursor->edits, values, range->first, range->count);
    return column_save_rows(world, cursor->edits, values, range->first, range->count);
}

/* Given `before`, it is for overwriting. */
static void *open_for_writing(ecs_span *span, ecs_id component, const void **before)
{
    span_cursor *cursor = CONTAINER_OF(span, span_cursor, view);
    const row_range *range = cursor->range;
    table_column *values = table_find_column(range->rows, component);
    if (!values || values->component->layout.has_text)
        return NULL;
    if (before)
        *before = table_cell(values, range->first);
    cursor->has_failed |= !track_write(cursor, values, before != NULL);
    return cursor->has_failed ? NULL : table_cell(values, range->first);
}

HOT_PATH void *ecs_span_write(ecs_span *span, ecs_id component)
{
    return open_for_writing(span, component, NULL);
}

HOT_PATH void *ecs_span_overwrite(ecs_span *span, ecs_id component, const void **before)
{
    const void *unwanted;
    return open_for_writing(span, component, before ? before : &unwanted);
}

HOT_PATH ecs_inherited ecs_span_up(const ecs_span *span, ecs_id component)
{
    const span_cursor *cursor = CONTAINER_OF(span, span_cursor, view);
    const span_cache *cache = cursor->query->spans;
    for (size_t i = 0; i < cache->inherited.count; i++) {
        if (cache->inherited.items[i].component->view.id == component)
            return inherited_slice(&cache->inherited.items[i], cursor->position, span->count);
    }
    return (ecs_inherited){0};
}
