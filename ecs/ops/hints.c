/* The public hints, which ask for the memory of many edges together. Each pass follows one more
 * pointer, to what the pass before has asked for. */
#include "ecs/ops/read.h"
#include "ecs/storage/prefetch.h"

static void prefetch_records(const entity_index *index, const ecs_entity *entities, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = home_slot(entities[i]);
        if (!lives_at_home(index, entities[i]))
            slot = index->buckets ? *bucket_of(index, entities[i]) : NO_SLOT;
        if (slot != NO_SLOT)
            record_prefetch(record_at(index, slot));
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = entity_index_find(index, entities[i]);
        if (slot != NO_SLOT)
            record_prefetch_lists(record_at(index, slot));
    }
}

static void prefetch_edges_in_the_way(const ecs_world *world, const definition *name,
                                      const ecs_entity *ends, size_t count)
{
    removal_batch in_the_way;
    in_the_way.count = 0;
    for (size_t i = 0; i < count; i++) {
        const edge_list *list =
            read_list(world, i % 2 ? read_sources : read_targets, name, ends[i]);
        if (list && list_side(list) == SIDE_OUT)
            removal_batch_add(&in_the_way, &name->declared->edges, list);
    }
    removal_batch_prefetch(&world->entities, &in_the_way);
}

HOT_PATH void ecs_edges_prefetch(const ecs_world *world, ecs_id relation, const ecs_entity *ends,
                                 size_t count)
{
    const definition *name = world_definition(world, relation, ECS_RELATION);
    if (!name)
        return;
    prefetch_records(&world->entities, ends, count);
    const graph *edges = &name->declared->edges;
    edge_side side = definition_side(name);
    uint32_t keys[] = {list_key(edges->relation, side),
                       list_key(edges->relation, graph_opposite(edges, side))};
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = entity_index_find(&world->entities, ends[i]);
        if (slot != NO_SLOT)
            record_prefetch_halves(world_record(world, slot), keys[i % 2]);
    }
    if (name->declared->view.exclusive)
        prefetch_edges_in_the_way(world, name, ends, count);
}

static void prefetch_lists(const ecs_world *world, list_reader read, ecs_id relation,
                           const ecs_entity *entities, size_t count)
{
    const definition *name = world_definition(world, relation, ECS_RELATION);
    if (!name)
        return;
    prefetch_records(&world->entities, entities, count);
    for (size_t i = 0; i < count; i++) {
        const edge_list *list = read_list(world, read, name, entities[i]);
        if (list)
            edge_list_prefetch(list);
    }
}

HOT_PATH void ecs_targets_prefetch(const ecs_world *world, ecs_id relation,
                                   const ecs_entity *sources, size_t count)
{
    prefetch_lists(world, read_targets, relation, sources, count);
}

HOT_PATH void ecs_sources_prefetch(const ecs_world *world, ecs_id relation,
                                   const ecs_entity *targets, size_t count)
{
    prefetch_lists(world, read_sources, relation, targets, count);
}
