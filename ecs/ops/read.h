/* Reading an entity's edges, and its whole row. */
#ifndef ECS_OPS_READ_H
#define ECS_OPS_READ_H

#include "ecs/world.h"

/* The list of the slot's targets under this name, declared or inverse; or NULL. */
static inline const edge_list *read_targets(const ecs_world *world, const definition *relation,
                                            uint32_t slot)
{
    return graph_list(&world->entities, &relation->declared->edges, slot,
                      definition_side(relation));
}

/* Likewise for its sources. */
static inline const edge_list *read_sources(const ecs_world *world, const definition *relation,
                                            uint32_t slot)
{
    const graph *edges = &relation->declared->edges;
    return graph_list(&world->entities, edges, slot,
                      graph_opposite(edges, definition_side(relation)));
}

typedef const edge_list *(*list_reader)(const ecs_world *, const definition *, uint32_t);

/* Either of those for an entity that may not exist. */
static inline const edge_list *read_list(const ecs_world *world, list_reader read,
                                         const definition *relation, ecs_entity entity)
{
    uint32_t slot = entity_index_find(&world->entities, entity);
    return slot == NO_SLOT ? NULL : read(world, relation, slot);
}

/* The slot's first target under this name, or NO_SLOT. */
static inline uint32_t read_first_target(const ecs_world *world, const definition *relation,
                                         uint32_t slot)
{
    return graph_first_end(&world->entities, &relation->declared->edges, slot,
                           definition_side(relation));
}

/* The value of the edge between two slots under this name, or NULL. */
static inline const void *read_edge(const ecs_world *world, const definition *relation,
                                    uint32_t from, uint32_t to)
{
    const definition *declared = relation->declared;
    edge link =
        graph_orient(&world->entities, &declared->edges, definition_side(relation), from, to);
    const edge_list *list = graph_list(&world->entities, &declared->edges, link.source, SIDE_OUT);
    if (!list)
        return NULL;
    if (declared->edges.values.keys.count > 0)
        return edge_list_has(list, link.target) ? edge_value(declared, link) : NULL;
    static const void *const answers[] = {NULL, &zero_value}; /* see edge_list_find() for why */
    return answers[edge_list_has(list, link.target)];
}

/* Visits all of the slot's edges under this name. */
void read_visit_edges(const ecs_world *world, const definition *relation, uint32_t slot,
                      const ecs_row_visitor *visitor);

void read_visit_row(const ecs_world *world, uint32_t slot, const ecs_row_visitor *visitor);

#endif
