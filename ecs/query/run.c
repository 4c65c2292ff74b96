/* Running a query: the required term with the fewest matches supplies the candidates, and the
 * others filter them. */
#include "ecs/ops/read.h"
#include "ecs/query/query.h"

enum {
    BLOCK_SIZE = 256,
};

typedef struct {
    const ecs_query *query;
    ecs_entities_visitor visit;
    void *context;
    size_t steps;
    bool is_over;
    size_t count;
    ecs_entity block[BLOCK_SIZE];
} query_run;

static const u32_array *roster_of(const definition *relation)
{
    return &relation->declared->edges.rosters[definition_side(relation)];
}

static size_t count_matches(const ecs_world *world, const query_term *term)
{
    if (term->target != NO_SLOT) {
        const edge_list *sources = read_sources(world, term->subject, term->target);
        return sources ? sources->count : 0;
    }
    size_t count = roster_of(term->subject)->count;
    LIST_EACH (node, &term->subject->columns)
        count += CONTAINER_OF(node, table_column, siblings)->owner->count;
    return count;
}

static const query_term *choose_driver(const ecs_query *query)
{
    const query_term *driver = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < query->terms.count; i++) {
        const query_term *term = &query->terms.items[i];
        size_t count = term->mode == TERM_REQUIRED ? count_matches(query->world, term) : SIZE_MAX;
        if (count < fewest) {
            fewest = count;
            driver = term;
        }
    }
    return driver;
}

static bool holds(const ecs_world *world, const query_term *term, uint32_t slot)
{
    if (term->subject->view.kind == ECS_COMPONENT)
        return world_cell(world, slot, term->subject->view.id) != NULL;
    if (term->target != NO_SLOT)
        return read_edge(world, term->subject, slot, term->target) != NULL;
    const edge_list *targets = read_targets(world, term->subject, slot);
    return targets && targets->count > 0;
}

static void flush(query_run *run)
{
    if (run->count > 0 && !run->is_over)
        run->is_over = !run->visit(run->context, run->block, run->count);
    run->count = 0;
}

static void consider(query_run *run, uint32_t slot)
{
    const ecs_query *query = run->query;
    run->steps += size_max(query->terms.count, 1);
    run->is_over |= run->steps > query->world->max_query_steps;
    for (size_t i = 0; i < query->terms.count; i++) {
        const query_term *term = &query->terms.items[i];
        if (term->mode != TERM_OPTIONAL &&
            holds(query->world, term, slot) != (term->mode == TERM_REQUIRED))
            return;
    }
    run->block[run->count++] = world_record(query->world, slot)->handle;
    if (run->count == BLOCK_SIZE)
        flush(run);
}

static void consider_all(query_run *run, const uint32_t *slots, size_t count)
{
    for (size_t i = 0; i < count && !run->is_over; i++)
        consider(run, slots[i]);
}

static void consider_table(query_run *run, const table *rows)
{
    consider_all(run, table_slots(rows), rows->count);
}

static void drive(query_run *run, const query_term *driver)
{
    const ecs_world *world = run->query->world;
    if (!driver) {
        LIST_EACH (node, &world->tables.all)
            consider_table(run, CONTAINER_OF(node, table, siblings));
    } else if (driver->subject->view.kind == ECS_COMPONENT) {
        LIST_EACH (node, &driver->subject->columns)
            consider_table(run, CONTAINER_OF(node, table_column, siblings)->owner);
    } else if (driver->target == NO_SLOT) {
        const u32_array *roster = roster_of(driver->subject);
        for (size_t i = 0; i < roster->count && !run->is_over; i++) {
            if (holds(world, driver, roster->items[i])) /* or it may be dead */
                consider(run, roster->items[i]);
        }
    } else {
        const edge_list *sources = read_sources(world, driver->subject, driver->target);
        for (size_t i = 0; sources && i < sources->count && !run->is_over; i++)
            consider(run, list_halves(sources)[i].other);
    }
}

ecs_status ecs_query_each(ecs_query *query, ecs_entities_visitor visit, void *context)
{
    ecs_world *world = query->world;
    ecs_status status = query_bind(query);
    if (status != ECS_OK)
        return status;

    query_run run = {.query = query, .visit = visit, .context = context};
    world->readers++;
    drive(&run, choose_driver(query));
    flush(&run);
    world->readers--;
    if (run.steps > world->max_query_steps)
        return world_fail(world, ECS_ERR_LIMIT, "the query is past the limit of %zu steps",
                          world->max_query_steps);
    return ECS_OK;
}
