#include "ecs/ops/read.h"

enum {
    SLOTS_AHEAD = 8,
    HANDLES_IN_A_GROUP = 8,
};

SIDE_PATH HOT_PATH const void *ecs_edge_get(const ecs_world *world, ecs_entity source,
                                            ecs_id relation, ecs_entity target)
{
    const definition *name = world_definition(world, relation, ECS_RELATION);
    if (!name)
        return NULL;
    uint32_t from = entity_index_find(&world->entities, source);
    if (from == NO_SLOT)
        return NULL;
    uint32_t to = entity_index_find(&world->entities, target);
    return to == NO_SLOT ? NULL : read_edge(world, name, from, to);
}

/* Only a relation's declared name has lists, and they are empty once it is deleted. So where there
 * is one, the definition need not be read, and the fewer the steps, the more calls overlap. */
HOT_PATH bool ecs_has_edge(const ecs_world *world, ecs_entity source, ecs_id relation,
                           ecs_entity target)
{
    const entity_index *index = &world->entities;
    if (LIKELY(lives_at_home(index, source) && lives_at_home(index, target) &&
               can_have_lists(relation))) {
        const edge_list *list =
            record_list(record_at(index, home_slot(source)), list_key(relation, SIDE_OUT));
        if (LIKELY(list))
            return edge_list_has(list, home_slot(target));
    }
    return ecs_edge_get(world, source, relation, target) != NULL;
}

/* Queries mostly give entities in the order of their slots, but the lists lie anywhere. So a caller
 * who reads a long one is taken to be on such a walk, and these halves are asked for meanwhile. */
static const half_edge *halves_ahead(const entity_index *index, uint32_t slot,
                                     const edge_list *list)
{
    const edge_list *later = index->records.count - slot > SLOTS_AHEAD
                                 ? record_list(record_at(index, slot + SLOTS_AHEAD), list->key)
                                 : NULL;
    return list_halves(later ? later : list);
}

static void copy_handles(const entity_index *index, const half_edge *halves, size_t count,
                         ecs_entity *found)
{
    for (size_t i = 0; i < count; i++)
        found[i] = handle_at(index, halves[i].other);
}

/* In whole groups, the last of which overlaps, and taking all to live at home, so that there are
 * few branches to guess. `later` is only asked for, so it may be shorter. */
static void copy_many_handles(const entity_index *index, const half_edge *halves, size_t count,
                              const half_edge *later, ecs_entity *restrict found)
{
    ecs_entity all_bits = 0;
    for (size_t next = 0; next < count; next += HANDLES_IN_A_GROUP) {
        __builtin_prefetch(later + next);
        size_t first = size_min(next, count - HANDLES_IN_A_GROUP);
        for (size_t i = first; i < first + HANDLES_IN_A_GROUP; i++) {
            found[i] = handle_at_home(index, halves[i].other);
            all_bits |= found[i];
        }
    }
    __builtin_prefetch(later + count);
    __builtin_prefetch(later + count + HANDLES_IN_A_GROUP);
    if (all_bits > HANDLE_MAX)
        copy_handles(index, halves, count, found);
}

static size_t copy_ends(const ecs_world *world, list_reader read, ecs_entity entity,
                        ecs_id relation, ecs_entity *found, size_t capacity)
{
    const entity_index *index = &world->entities;
    const definition *name = world_definition(world, relation, ECS_RELATION);
    uint32_t slot = entity_index_find(index, entity);
    const edge_list *list = name && slot != NO_SLOT ? read(world, name, slot) : NULL;
    if (!list)
        return 0;
    size_t count = size_min(list->count, capacity);
    if (count < HANDLES_IN_A_GROUP)
        copy_handles(index, list_halves(list), count, found);
    else
        copy_many_handles(index, list_halves(list), count, halves_ahead(index, slot, list), found);
    return list->count;
}

HOT_PATH size_t ecs_targets(const ecs_world *world, ecs_entity source, ecs_id relation,
                            ecs_entity *found, size_t capacity)
{
    return copy_ends(world, read_targets, source, relation, found, capacity);
}

HOT_PATH size_t ecs_sources(const ecs_world *world, ecs_entity target, ecs_id relation,
                            ecs_entity *found, size_t capacity)
{
    return copy_ends(world, read_sources, target, relation, found, capacity);
}

ecs_entity ecs_target(const ecs_world *world, ecs_entity source, ecs_id relation)
{
    ecs_entity target = 0;
    ecs_targets(world, source, relation, &target, 1);
    return target;
}

ecs_status ecs_depth(ecs_world *world, ecs_entity entity, ecs_id relation, uint32_t *depth)
{
    definition *name;
    uint32_t slot;
    ecs_status status = world_require_definition(world, relation, ECS_RELATION, &name);
    if (status == ECS_OK)
        status = world_require_slot(world, entity, &slot);
    if (status != ECS_OK)
        return status;
    if (!name->declared->view.acyclic)
        return world_fail(world, ECS_ERR_INVALID, "%s has no depths, as it is not acyclic",
                          name->name);
    return world_report(world, depth_of(&world->entities, &name->declared->edges,
                                        definition_side(name), slot, depth));
}

void read_visit_edges(const ecs_world *world, const definition *relation, uint32_t slot,
                      const ecs_row_visitor *visitor)
{
    const definition *declared = relation->declared;
    const edge_list *list = read_targets(world, relation, slot);
    for (uint32_t i = 0; list && i < list->count; i++) {
        ecs_entity target = handle_at(&world->entities, list_halves(list)[i].other);
        const void *value =
            edge_value(declared, graph_edge_at(&world->entities, &declared->edges, slot, list, i));
        visitor->edge(visitor->context, &relation->view, target, value);
    }
}

static void visit_row(const ecs_world *world, uint32_t slot, bool with_inverses,
                      const ecs_row_visitor *visitor)
{
    const entity_record *record = world_record(world, slot);
    const table *rows = world_table_of(world, slot);
    for (size_t i = 0; i < rows->column_count; i++) {
        const table_column *values = table_nth_column(rows, i);
        visitor->component(visitor->context, &values->component->view,
                           table_cell(values, record->row));
    }

    list_order order = record_list_order(record);
    for (size_t nth = 0; nth < order.count; nth++) {
        const edge_list *list = list_order_at(order, nth);
        const definition *declared = world_relation_of(world, list);
        const definition *name = list_side(list) == SIDE_OUT ? declared : declared->inverse;
        if (name == declared || (name && with_inverses))
            read_visit_edges(world, name, slot, visitor);
    }
}

void read_visit_row(const ecs_world *world, uint32_t slot, const ecs_row_visitor *visitor)
{
    visit_row(world, slot, true, visitor);
}

static ecs_status visit_entity(ecs_world *world, ecs_entity entity, bool with_inverses,
                               const ecs_row_visitor *visitor)
{
    uint32_t slot;
    ecs_status status = world_require_slot(world, entity, &slot);
    if (status != ECS_OK)
        return status;
    world->readers++;
    visit_row(world, slot, with_inverses, visitor);
    world->readers--;
    return ECS_OK;
}

ecs_status ecs_entity_row(ecs_world *world, ecs_entity entity, const ecs_row_visitor *visitor)
{
    return visit_entity(world, entity, true, visitor);
}

ecs_status ecs_entity_declared_row(ecs_world *world, ecs_entity entity,
                                   const ecs_row_visitor *visitor)
{
    return visit_entity(world, entity, false, visitor);
}

ecs_location ecs_locate(const ecs_world *world, ecs_entity entity)
{
    uint32_t slot = entity_index_find(&world->entities, entity);
    if (slot == NO_SLOT)
        return (ecs_location){0};
    const table *rows = world_table_of(world, slot);
    return (ecs_location){table_handles(rows), rows->count, world_record(world, slot)->row};
}
