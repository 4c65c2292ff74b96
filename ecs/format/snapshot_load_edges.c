/* Reading a saved world's edges. Their ends lie anywhere in memory, so each is asked for some time
 * before it is written. */
#include "ecs/format/snapshot_load.h"

enum {
    LISTS_AHEAD = 16,
    TWINS_IN_A_BATCH = 64,
};

/* A half that is due in a target's list. */
typedef struct {
    half_edge place; /* the target, and the position there */
    half_edge half;
} due_twin;

typedef struct {
    ecs_world *world;
    decoder *in;
    const u32_array *slots;
    graph *edges;
    size_t budget; /* of halves on this side, each of which is paid for by at least a byte */
    size_t due_count;
    due_twin due[TWINS_IN_A_BATCH];
} edge_loader;

/* A failed decoder gives the first entity, which exists: there are some wherever there are edges.
 */
static uint32_t decode_slot(const edge_loader *self, decoder *in)
{
    return self->slots->items[decode_number(in, self->slots->count - 1)];
}

/* Reads whose list comes next and its length, and makes it with that much room. Gives NULL without
 * memory, or if the decoder has failed. */
static edge_list *load_list(edge_loader *self, edge_side side, uint32_t *slot, size_t *count)
{
    entity_index *index = &self->world->entities;
    *slot = decode_slot(self, self->in);
    *count = decode_number(self->in, self->budget);
    self->budget -= *count;
    if (*count == 0 || graph_list(index, self->edges, *slot, side)) {
        decode_fail(self->in);
        return NULL;
    }
    edge_list *list = graph_open_list(index, self->edges, *slot, side);
    return list && record_grow_list(&index->lists, record_at(index, *slot), list, *count) ? list
                                                                                          : NULL;
}

/* Lists of sources have only their lengths, and are filled by their twins. */
static bool load_sources(edge_loader *self)
{
    self->budget = self->in->left;
    size_t left = decode_count(self->in);
    decoder scout = *self->in;
    for (size_t unscouted = left; left > 0; left--) {
        for (; unscouted > 0 && left - unscouted < LISTS_AHEAD; unscouted--) {
            record_prefetch(world_record(self->world, decode_slot(self, &scout)));
            decode_number(&scout, UINT64_MAX);
        }
        uint32_t slot;
        size_t count;
        edge_list *list = load_list(self, SIDE_IN, &slot, &count);
        if (!list)
            return false;
        while (list->count < count)
            edge_list_insert(list, list->count, (half_edge){NO_SLOT, NO_POSITION});
    }
    return true;
}

static void write_due_twins(edge_loader *self)
{
    const entity_index *index = &self->world->entities;
    const due_twin *end = self->due + self->due_count;
    for (const due_twin *twin = self->due; twin < end; twin++)
        record_prefetch_lists(record_at(index, twin->place.other));
    for (const due_twin *twin = self->due; twin < end; twin++) {
        const edge_list *sources = graph_list(index, self->edges, twin->place.other, SIDE_IN);
        if (sources && twin->place.twin < sources->count)
            list_halves(sources)[twin->place.twin] = twin->half;
    }
    self->due_count = 0;
}

static void load_half(edge_loader *self, uint32_t slot, edge_list *list)
{
    half_edge half;
    half.other = decode_slot(self, self->in);
    half.twin = (uint32_t)decode_number(self->in, NO_POSITION - 1);
    if (edge_list_has(list, half.other)) {
        decode_fail(self->in);
        return;
    }
    if (!self->edges->symmetric) {
        if (self->due_count == TWINS_IN_A_BATCH)
            write_due_twins(self);
        record_prefetch(world_record(self->world, half.other));
        self->due[self->due_count++] = (due_twin){half, {slot, list->count}};
    }
    self->edges->edge_count += !self->edges->symmetric || slot <= half.other;
    edge_list_insert(list, list->count, half);
}

static bool load_targets(edge_loader *self)
{
    self->budget = self->in->left;
    for (size_t left = decode_count(self->in); left > 0; left--) {
        uint32_t slot;
        size_t count;
        edge_list *list = load_list(self, SIDE_OUT, &slot, &count);
        if (!list)
            return false;
        while (list->count < count && !self->in->failed)
            load_half(self, slot, list);
    }
    write_due_twins(self);
    return true;
}

static bool load_edge_values(const edge_loader *self, const value_layout *layout)
{
    const ecs_world *world = self->world;
    edge_values *values = &self->edges->values;
    for (size_t left = decode_count(self->in); left > 0; left--) {
        uint32_t from = decode_slot(self, self->in);
        edge link = graph_orient(&world->entities, self->edges, SIDE_OUT, from,
                                 decode_slot(self, self->in));
        if (layout->size == 0 || edge_values_find(values, layout->size, link.source, link.target))
            decode_fail(self->in);
        if (self->in->failed || !edge_values_reserve(world->allocator, values, layout->size) ||
            !load_value(world, layout,
                        edge_values_insert(values, layout->size, link.source, link.target),
                        self->in))
            return false;
    }
    return true;
}

ecs_status load_edges(ecs_world *world, decoder *in, const u32_array *slots)
{
    while (slots->count > 0 && in->left > 0 && *in->at != 0) {
        definition *declared = definition_decode_id(world, ECS_RELATION, in);
        if (!declared)
            return ECS_ERR_CORRUPT;
        edge_loader self = {world, in, slots, &declared->edges};
        if (!load_sources(&self) || !load_targets(&self) ||
            !load_edge_values(&self, &declared->layout))
            return in->failed ? ECS_ERR_CORRUPT : ECS_ERR_NO_MEMORY;
    }
    decode_number(in, 0);
    return ECS_OK;
}
