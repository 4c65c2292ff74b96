#include "ecs/ops/relation.h"

#include "ecs/ops/defer.h"

static void *value_cell(const definition *declared, edge link)
{
    return edge_values_find(&declared->edges.values, declared->layout.size, link.source,
                            link.target);
}

static unsigned death_flags(const ecs_world *world, edge link)
{
    return (record_is(world_record(world, link.source), RECORD_DOOMED) ? LOG_SOURCE_DIED : 0U) |
           (record_is(world_record(world, link.target), RECORD_DOOMED) ? LOG_TARGET_DIED : 0U);
}

static bool unlink_edge(ecs_world *world, definition *declared, edge link)
{
    const value_layout *layout = &declared->layout;
    if (!log_reserve(world->allocator, &world->log, 2, layout->size))
        return false;
    ecs_id id = declared->view.id;
    const void *cell = value_cell(declared, link);
    if (cell) {
        log_append_saving(&world->log, log_edge_entry(LOG_EDGE_SET, 0, id, link), layout, cell);
        edge_values_remove(&declared->edges.values, layout->size, link.source, link.target);
    }
    graph_remains left = graph_remove(&world->entities, &declared->edges, link);
    unsigned flags = death_flags(world, link) | (left != LEFT_TIDY ? LOG_LEFT_SLACK : 0U) |
                     (left == LEFT_EMPTY ? LOG_LEFT_EMPTY : 0U);
    log_append(&world->log, log_edge_entry(LOG_UNLINK, flags, id, link));
    return true;
}

bool relation_unlink_all(ecs_world *world, definition *declared, uint32_t slot, edge_side side)
{
    const edge_list *list = graph_list(&world->entities, &declared->edges, slot, side);
    while (list && list->count > 0) {
        edge last = graph_edge_at(&world->entities, &declared->edges, slot, list, list->count - 1);
        if (!unlink_edge(world, declared, last))
            return false;
    }
    return true;
}

/* Makes room for one more half in the slot's list, and gives the position that it will take. */
static uint32_t prepare_list(ecs_world *world, graph *edges, uint32_t slot, edge_side side)
{
    edge_list *list = graph_list(&world->entities, edges, slot, side);
    if (!list) {
        list = graph_open_list(&world->entities, edges, slot, side);
        if (!list)
            return NO_POSITION;
        log_append(&world->log, (log_entry){.kind = LOG_OPEN_LIST,
                                            .definition = edges->relation,
                                            .slot = slot,
                                            .other = side});
    }
    return edge_list_reserve(world->allocator, list, 1) ? list->count : NO_POSITION;
}

static bool link_edge(ecs_world *world, graph *edges, edge link)
{
    if (!log_reserve(world->allocator, &world->log, 3, 0))
        return false;
    link.source_position = prepare_list(world, edges, link.source, SIDE_OUT);
    link.target_position = prepare_list(world, edges, link.target, graph_opposite(edges, SIDE_OUT));
    if (link.source_position == NO_POSITION || link.target_position == NO_POSITION)
        return false;
    graph_insert(&world->entities, edges, link);
    log_append(&world->log, log_edge_entry(LOG_LINK, 0, edges->relation, link));
    return true;
}

bool relation_set_value(ecs_world *world, definition *declared, edge link, const void *value)
{
    const value_layout *layout = &declared->layout;
    edge_values *values = &declared->edges.values;
    void *cell = value_cell(declared, link);
    const void *old = cell ? cell : &zero_value;
    if (value_equal(layout, old, value))
        return true;
    if (!log_reserve(world->allocator, &world->log, 1, layout->size) ||
        (!cell && !edge_values_reserve(world->allocator, values, layout->size)))
        return false;

    log_entry entry =
        log_edge_entry(LOG_EDGE_SET, cell ? 0 : LOG_HAD_NO_VALUE, declared->view.id, link);
    const void *previous = log_append_saving(&world->log, entry, layout, old);
    if (!cell)
        cell = edge_values_insert(values, layout->size, link.source, link.target);
    return value_fill(world->allocator, layout, cell, value, previous);
}

static ecs_status add_edge(ecs_world *world, definition *declared, edge link)
{
    const ecs_definition *traits = &declared->view;
    if (traits->acyclic) {
        ecs_status status = cycle_check(&world->entities, &declared->edges, link.source,
                                        link.target, &world->scratch.cycles);
        if (status == ECS_ERR_CYCLE)
            return world_fail(world, status, "%s %s %s would close a cycle",
                              world_label(world, link.source).text, declared->name,
                              world_label(world, link.target).text);
        if (status != ECS_OK)
            return status;
    }
    if (traits->exclusive &&
        (!relation_unlink_all(world, declared, link.source, SIDE_OUT) ||
         (traits->symmetric && !relation_unlink_all(world, declared, link.target, SIDE_OUT))))
        return ECS_ERR_NO_MEMORY;
    return link_edge(world, &declared->edges, link) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

/* Turns a request's ends and name into an edge of the declared relation. */
static ecs_status resolve_edge(ecs_world *world, const write_request *request,
                               definition **declared, edge *link)
{
    definition *relation;
    uint32_t from;
    uint32_t to;
    ecs_status status = world_require_definition(world, request->relation, ECS_RELATION, &relation);
    if (status == ECS_OK)
        status = world_require_slot(world, request->entity, &from);
    if (status == ECS_OK)
        status = world_require_slot(world, request->target, &to);
    if (status != ECS_OK)
        return status;
    __builtin_prefetch(record_lists(world_record(world, to))); /* while the source's is searched */
    *declared = relation->declared;
    *link = graph_orient(&world->entities, &relation->declared->edges, definition_side(relation),
                         from, to);
    return ECS_OK;
}

static ecs_status apply_relate(ecs_world *world, write_request *request)
{
    definition *declared;
    edge link;
    ecs_status status = resolve_edge(world, request, &declared, &link);
    if (status != ECS_OK)
        return status;

    /* The caller's value may be borrowed from another edge, which can move. */
    any_value value;
    size_t size = request->edge_value ? declared->layout.size : 0;
    value_move(&value, request->edge_value, size);

    if (!graph_locate(&world->entities, &declared->edges, &link))
        status = add_edge(world, declared, link);
    if (status == ECS_OK && size > 0 && !relation_set_value(world, declared, link, &value))
        return ECS_ERR_NO_MEMORY;
    return status;
}

static ecs_status apply_unrelate(ecs_world *world, write_request *request)
{
    definition *declared;
    edge link;
    ecs_status status = resolve_edge(world, request, &declared, &link);
    if (status != ECS_OK || !graph_locate(&world->entities, &declared->edges, &link))
        return status;
    return unlink_edge(world, declared, link) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

static ecs_status apply_unrelate_all(ecs_world *world, write_request *request)
{
    definition *relation;
    uint32_t slot;
    ecs_status status = world_require_definition(world, request->relation, ECS_RELATION, &relation);
    if (status == ECS_OK)
        status = world_require_slot(world, request->entity, &slot);
    if (status == ECS_OK &&
        !relation_unlink_all(world, relation->declared, slot, definition_side(relation)))
        return ECS_ERR_NO_MEMORY;
    return status;
}

ecs_status ecs_relate(ecs_world *world, ecs_entity source, ecs_id relation, ecs_entity target,
                      const void *value)
{
    return write_submit(world, &(write_request){.apply = apply_relate,
                                                .shape = WRITE_EDGE,
                                                .relation = relation,
                                                .entity = source,
                                                .target = target,
                                                .edge_value = value});
}

ecs_status ecs_unrelate(ecs_world *world, ecs_entity source, ecs_id relation, ecs_entity target)
{
    return write_submit(world, &(write_request){.apply = apply_unrelate,
                                                .shape = WRITE_EDGE,
                                                .relation = relation,
                                                .entity = source,
                                                .target = target});
}

ecs_status ecs_unrelate_all(ecs_world *world, ecs_entity source, ecs_id relation)
{
    return write_submit(world, &(write_request){.apply = apply_unrelate_all,
                                                .shape = WRITE_EDGES,
                                                .relation = relation,
                                                .entity = source});
}
