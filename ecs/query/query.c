/* A query's life, the binding of its names, and the rows that it gives. */
#include "ecs/query/query.h"

#include <stdlib.h>

#include "ecs/ops/read.h"

ecs_status ecs_query_create(ecs_world *world, const char *text, ecs_query **query)
{
    *query = memory_alloc(world->allocator, sizeof **query);
    if (!*query)
        return world_report(world, ECS_ERR_NO_MEMORY);
    **query = (ecs_query){.world = world, .texts.allocator = world->allocator};
    ecs_status status = query_parse(*query, text);
    if (status == ECS_OK &&
        !ARRAY_RESERVE(world->allocator, &(*query)->shown, (*query)->terms.count))
        status = ECS_ERR_NO_MEMORY;
    if (status == ECS_OK)
        return ECS_OK;
    ecs_query_destroy(*query);
    *query = NULL;
    return status == ECS_ERR_NO_MEMORY ? world_report(world, status) : status;
}

void ecs_query_destroy(ecs_query *query)
{
    if (!query)
        return;
    const ecs_allocator *allocator = query->world->allocator;
    arena_clear(&query->texts);
    ARRAY_CLEAR(allocator, &query->terms);
    ARRAY_CLEAR(allocator, &query->shown);
    memory_free(allocator, query, sizeof *query);
}

bool ecs_query_is_empty(const ecs_query *query)
{
    return query->terms.count == 0;
}

static ecs_status bind_term(ecs_world *world, query_term *term)
{
    term->subject = registry_find(&world->definitions, term->name);
    term->target = NO_SLOT;
    if (!term->subject) {
        world_set_error(world, ECS_ERR_BAD_QUERY, "no component or relation is named \"%.255s\"",
                        term->name);
        world_suggest(world, term->name, &world->definitions.by_name);
    } else if (term->has_argument && term->subject->view.kind != ECS_RELATION) {
        world_set_error(world, ECS_ERR_BAD_QUERY, "%s is a component, and has no target",
                        term->name);
    } else {
        ecs_entity target = term->target_handle;
        ecs_status status =
            term->target_name ? ecs_lookup_required(world, term->target_name, &target) : ECS_OK;
        return status == ECS_OK && target ? world_require_slot(world, target, &term->target)
                                          : status;
    }
    world->error.offset = term->offset;
    return ECS_ERR_BAD_QUERY;
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

/* Components come before relations, and a relation's wildcard before its single targets. */
static int compare_shown(const void *left, const void *right)
{
    const query_term *a = left;
    const query_term *b = right;
    int order = compare_numbers(a->subject->view.kind, b->subject->view.kind);
    if (order == 0)
        order = compare_numbers(a->subject->view.id, b->subject->view.id);
    return order ? order : compare_numbers(b->target, a->target);
}

static void list_shown(ecs_query *query)
{
    query_term *shown = query->shown.items;
    size_t count = 0;
    for (size_t i = 0; i < query->terms.count; i++) {
        if (query->terms.items[i].mode != TERM_EXCLUDED)
            shown[count++] = query->terms.items[i];
    }
    if (count > 1)
        qsort(shown, count, sizeof *shown, compare_shown);

    query->shown.count = 0;
    for (size_t i = 0; i < count; i++) {
        const query_term *kept = i > 0 ? &shown[query->shown.count - 1] : NULL;
        bool is_covered = kept && kept->subject == shown[i].subject &&
                          (kept->target == NO_SLOT || kept->target == shown[i].target);
        if (!is_covered)
            ARRAY_APPEND(&query->shown, shown[i]);
    }
}

ecs_status query_bind(ecs_query *query)
{
    for (size_t i = 0; i < query->terms.count; i++) {
        ecs_status status = bind_term(query->world, &query->terms.items[i]);
        if (status != ECS_OK)
            return status;
    }
    list_shown(query);
    return ECS_OK;
}

void ecs_query_row(const ecs_query *query, ecs_entity entity, const ecs_row_visitor *visitor)
{
    const ecs_world *world = query->world;
    uint32_t slot = entity_index_find(&world->entities, entity);
    for (size_t i = 0; slot != NO_SLOT && i < query->shown.count; i++) {
        const query_term *term = &query->shown.items[i];
        const ecs_definition *view = &term->subject->view;
        if (view->kind == ECS_COMPONENT) {
            const void *value = world_cell(world, slot, view->id);
            if (value)
                visitor->component(visitor->context, view, value);
        } else if (term->target == NO_SLOT) {
            read_visit_edges(world, term->subject, slot, visitor);
        } else {
            const void *value = read_edge(world, term->subject, slot, term->target);
            if (value)
                visitor->edge(visitor->context, view, world_record(world, term->target)->handle,
                              value);
        }
    }
}
