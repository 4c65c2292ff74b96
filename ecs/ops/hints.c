/* The public hints, which ask for the memory of many edges together. Each pass follows one more
 * pointer, to what the pass before has asked for. */
#include "ecs/ops/read.h"
#include "ecs/storage/prefetch.h"

enum {
    HINTS_AT_ONCE = 64, /* even, as edges come in pairs of ends */
};

/* Gives each entity's slot, or NO_SLOT. One that is not at home may be mistaken for another, as
 * finding out would mean waiting for its record. */
static void prefetch_records(const entity_index *index, const ecs_entity *entities, size_t count,
                             uint32_t *slots)
{
    for (size_t i = 0; i < count; i++) {
        slots[i] = home_slot(entities[i]);
        if (!lives_at_home(index, entities[i]))
            slots[i] = index->buckets ? *bucket_of(index, entities[i]) : NO_SLOT;
        if (slots[i] != NO_SLOT)
            record_prefetch(record_at(index, slots[i]));
    }
}

/* Asks for the lists that these entities have under two keys, which take turns. Only spilled lists
 * take a pass more. */
ALWAYS_INLINE void prefetch_lists(const entity_index *index, const ecs_entity *entities,
                                  size_t count, const uint32_t *keys,
                                  void (*prefetch)(const entity_record *, uint32_t))
{
    uint32_t slots[HINTS_AT_ONCE];
    uint8_t spilled[HINTS_AT_ONCE];
    size_t spilled_count = 0;
    prefetch_records(index, entities, count, slots);
    for (size_t i = 0; i < count; i++) {
        if (slots[i] != NO_SLOT && record_at(index, slots[i])->handle != entities[i])
            slots[i] = entity_index_find(index, entities[i]);
        if (slots[i] == NO_SLOT)
            continue;
        const entity_record *record = record_at(index, slots[i]);
        if (!record_is_spilled(record)) {
            prefetch(record, keys[i % 2]);
            continue;
        }
        record_prefetch_lists(record);
        spilled[spilled_count++] = (uint8_t)i;
    }
    for (size_t i = 0; i < spilled_count; i++)
        prefetch(record_at(index, slots[spilled[i]]), keys[spilled[i] % 2]);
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

static uint32_t key_of(const definition *name, bool is_backwards)
{
    const graph *edges = &name->declared->edges;
    edge_side side = definition_side(name);
    return list_key(edges->relation, is_backwards ? graph_opposite(edges, side) : side);
}

HOT_PATH void ecs_edges_prefetch(const ecs_world *world, ecs_id relation, const ecs_entity *ends,
                                 size_t count)
{
    const definition *name = world_definition(world, relation, ECS_RELATION);
    for (size_t first = 0; name && first < count; first += HINTS_AT_ONCE) {
        size_t batch = size_min(count - first, HINTS_AT_ONCE);
        prefetch_lists(&world->entities, ends + first, batch,
                       (uint32_t[]){key_of(name, false), key_of(name, true)},
                       record_prefetch_halves);
        if (name->declared->view.exclusive)
            prefetch_edges_in_the_way(world, name, ends + first, batch);
    }
}

ALWAYS_INLINE void prefetch_whole_list(const entity_record *record, uint32_t key)
{
    const edge_list *list = record_list(record, key);
    if (list)
        edge_list_prefetch(list);
}

static void prefetch_for_reading(const ecs_world *world, ecs_id relation, bool is_backwards,
                                 const ecs_entity *entities, size_t count)
{
    const definition *name = world_definition(world, relation, ECS_RELATION);
    for (size_t first = 0; name && first < count; first += HINTS_AT_ONCE) {
        uint32_t key = key_of(name, is_backwards);
        prefetch_lists(&world->entities, entities + first, size_min(count - first, HINTS_AT_ONCE),
                       (uint32_t[]){key, key}, prefetch_whole_list);
    }
}

HOT_PATH void ecs_targets_prefetch(const ecs_world *world, ecs_id relation,
                                   const ecs_entity *sources, size_t count)
{
    prefetch_for_reading(world, relation, false, sources, count);
}

HOT_PATH void ecs_sources_prefetch(const ecs_world *world, ecs_id relation,
                                   const ecs_entity *targets, size_t count)
{
    prefetch_for_reading(world, relation, true, targets, count);
}
