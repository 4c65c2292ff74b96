#include "ecs/ops/relation.h"

#include "ecs/ops/defer.h"

/* In a symmetric, exclusive relation, both ends may have an edge that is in the way. */
SIDE_PATH static bool part_both(ecs_world *world, definition *declared, edge link)
{
    return edge_unlink_all(world, &world->log, declared, link.source, SIDE_OUT) &&
           edge_unlink_all(world, &world->log, declared, link.target, SIDE_OUT);
}

static ecs_status check_acyclic(ecs_world *world, definition *declared, edge link)
{
    ecs_status status = cycle_check(&world->entities, &declared->edges, link.source, link.target,
                                    &world->scratch.cycles);
    if (status != ECS_ERR_CYCLE)
        return status;
    return world_fail(world, status, "%s %s %s would close a cycle",
                      world_label(world, link.source).text, declared->name,
                      world_label(world, link.target).text);
}

/* Adds the edge if it is absent. */
static ecs_status ensure_edge(ecs_world *world, change_log *log, definition *declared, edge link)
{
    const ecs_definition *traits = &declared->view;
    graph *edges = &declared->edges;
    const edge_list *targets = graph_list(&world->entities, edges, link.source, SIDE_OUT);
    if (targets && edge_list_has(targets, link.target))
        return ECS_OK;
    ecs_status status = traits->acyclic ? check_acyclic(world, declared, link) : ECS_OK;
    if (status != ECS_OK)
        return status;

    if (edges->is_many_to_one && targets && targets->count > 0) {
        edge old = {link.source, targets->one.other, 0, targets->one.twin};
        return edge_retarget(world, log, declared, old, link.target) ? ECS_OK : ECS_ERR_NO_MEMORY;
    }
    if (traits->exclusive && edges->symmetric && !part_both(world, declared, link))
        return ECS_ERR_NO_MEMORY;
    return edge_link(world, log, edges, link) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

/* The caller's value may be borrowed from another edge, which can move. */
SIDE_PATH static ecs_status ensure_edge_with(ecs_world *world, definition *declared, edge link,
                                             const void *value)
{
    any_value copy;
    value_move(&copy, value, declared->layout.size);
    ecs_status status = ensure_edge(world, &world->log, declared, link);
    if (status == ECS_OK && !edge_set_value(world, declared, link, &copy))
        return ECS_ERR_NO_MEMORY;
    return status;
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
    record_prefetch(world_record(world, to)); /* while the source's is searched */
    *declared = relation->declared;
    *link = graph_orient(&world->entities, &relation->declared->edges, definition_side(relation),
                         from, to);
    return ECS_OK;
}

HOT_PATH static ecs_status apply_relate(ecs_world *world, change_log *log, write_request *request)
{
    definition *declared;
    edge link;
    ecs_status status = resolve_edge(world, request, &declared, &link);
    if (status != ECS_OK)
        return status;
    bool has_value = request->edge_value && declared->layout.size > 0;
    if (!log && (has_value || (declared->edges.symmetric && declared->view.exclusive)))
        return write_logged_after_all(world, request);
    return has_value ? ensure_edge_with(world, declared, link, request->edge_value)
                     : ensure_edge(world, log, declared, link);
}

bool relation_is_overtaken(const ecs_world *world, const write_request *request,
                           const write_request *next)
{
    if (next->entity != request->entity || request->apply != apply_relate ||
        next->apply != apply_relate || next->relation != request->relation)
        return false;
    /* An edge that could be refused, or would drop another's value or partner, has its effect. */
    const ecs_definition *traits = &registry_at(&world->definitions, request->relation)->view;
    return traits->exclusive && !traits->acyclic && !traits->symmetric && traits->size == 0 &&
           ecs_is_alive(world, next->target);
}

HOT_PATH static ecs_status apply_unrelate(ecs_world *world, change_log *log, write_request *request)
{
    definition *declared;
    edge link;
    ecs_status status = resolve_edge(world, request, &declared, &link);
    if (status != ECS_OK || !graph_locate(&world->entities, &declared->edges, &link))
        return status;
    return edge_unlink(world, log, declared, link) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

static ecs_status apply_unrelate_all(ecs_world *world, change_log *log, write_request *request)
{
    definition *relation;
    uint32_t slot;
    ecs_status status = world_require_definition(world, request->relation, ECS_RELATION, &relation);
    if (status == ECS_OK)
        status = world_require_slot(world, request->entity, &slot);
    if (status == ECS_OK &&
        !edge_unlink_all(world, log, relation->declared, slot, definition_side(relation)))
        return ECS_ERR_NO_MEMORY;
    return status;
}

HOT_PATH ecs_status ecs_relate(ecs_world *world, ecs_entity source, ecs_id relation,
                               ecs_entity target, const void *value)
{
    return write_submit(world, &(write_request){.apply = apply_relate,
                                                .shape = WRITE_EDGE,
                                                .relation = relation,
                                                .entity = source,
                                                .target = target,
                                                .edge_value = value});
}

HOT_PATH ecs_status ecs_unrelate(ecs_world *world, ecs_entity source, ecs_id relation,
                                 ecs_entity target)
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
