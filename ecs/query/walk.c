#include "ecs/query/walk.h"

#include "ecs/base/hash.h"

enum {
    PARENTS_AT_ONCE = 128,
    REACHED_AT_ONCE = 64,
    SHORT_CLIMB = 8, /* cheaper to repeat than to remember */
};

const u32_array *direction_roster(direction way)
{
    const graph *edges = &way.relation->declared->edges;
    edge_side side = definition_side(way.relation);
    return &edges->rosters[way.is_backwards ? graph_opposite(edges, side) : side];
}

const edge_list *direction_next_list(const ecs_world *world, direction way, uint32_t slot,
                                     size_t *cursor)
{
    if (way.relation)
        return (*cursor)++ == 0 ? direction_list(world, way, slot) : NULL;
    list_order order = record_list_order(world_record(world, slot));
    while (*cursor < order.count) {
        const edge_list *list = list_order_at(order, (*cursor)++);
        if (list_side(list) == (way.is_backwards ? SIDE_IN : SIDE_OUT) ||
            registry_at(&world->definitions, list_relation(list))->view.symmetric)
            return list;
    }
    return NULL;
}

size_t direction_degree(const ecs_world *world, direction way, uint32_t slot)
{
    size_t degree = 0;
    size_t cursor = 0;
    for (const edge_list *list; (list = direction_next_list(world, way, slot, &cursor));)
        degree += list->count;
    return degree;
}

HOT_PATH void direction_lists(const ecs_world *world, direction way, const uint32_t *slots,
                              size_t count, const edge_list **lists)
{
    world_prefetch_lists(world, slots, count);
    for (size_t i = 0; i < count; i++) {
        lists[i] = direction_list(world, way, slots[i]);
        if (lists[i])
            prefetch_surely(list_halves(lists[i]));
    }
}

bool walk_has_edge(const ecs_world *world, const definition *relation, uint32_t from, uint32_t to)
{
    bool is_inverse = relation && definition_side(relation) == SIDE_IN;
    direction way = {relation ? relation->declared : NULL, false};
    size_t cursor = 0;
    for (const edge_list *list;
         (list = direction_next_list(world, way, is_inverse ? to : from, &cursor));) {
        if (edge_list_has(list, is_inverse ? from : to))
            return true;
    }
    return false;
}

/* Asks for the lists that a wide search will come to next. */
static void prefetch_reached(const ecs_world *world, direction way, const u32_array *reached,
                             size_t next)
{
    const edge_list *lists[REACHED_AT_ONCE];
    if (next % REACHED_AT_ONCE == 0 && reached->count - next >= REACHED_AT_ONCE)
        direction_lists(world, way, &reached->items[next], REACHED_AT_ONCE, lists);
}

/* Gives false once the search is over. */
static bool reach_from(query_run *run, direction way, uint32_t slot, uint32_t wanted, size_t most,
                       u32_array *reached)
{
    const edge_list *list = direction_list(run->world, way, slot);
    uint32_t count = list ? list->count : 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = list_halves(list)[i].other;
        entity_record *record = world_record(run->world, other);
        if (!run_charge(run, 1))
            return false;
        if (record_is(record, RECORD_ABOVE))
            continue;
        if (!run_push(run, reached, other))
            return false;
        record_mark(record, RECORD_ABOVE);
        if (other == wanted || reached->count == most)
            return false;
    }
    return true;
}

void walk_closure(query_run *run, direction way, uint32_t start, uint32_t wanted, size_t most,
                  u32_array *reached)
{
    reached->count = 0;
    bool goes_on = reach_from(run, way, start, wanted, most, reached);
    for (size_t next = 0; goes_on && next < reached->count; next++) {
        prefetch_reached(run->world, way, reached, next);
        goes_on = reach_from(run, way, reached->items[next], wanted, most, reached);
    }
    for (size_t i = 0; i < reached->count; i++)
        record_unmark(world_record(run->world, reached->items[i]), RECORD_ABOVE);
}

static void reach_unseen(query_run *run, direction way, uint32_t slot, run_store *seen)
{
    const edge_list *list = direction_list(run->world, way, slot);
    for (uint32_t i = 0; list && i < list->count && run_charge(run, 1); i++) {
        uint32_t other = list_halves(list)[i].other;
        if (run_add_slot(run, seen, other))
            run_push(run, &seen->slots, other);
    }
}

void walk_further(query_run *run, direction way, uint32_t start, run_store *seen)
{
    seen->slots.count = 0;
    reach_unseen(run, way, start, seen);
    for (size_t next = 0; next < seen->slots.count; next++) {
        prefetch_reached(run->world, way, &seen->slots, next);
        reach_unseen(run, way, seen->slots.items[next], seen);
    }
}

/* A key holds the slot and the component, and its entry the relation and the ancestor. */
static const map_entry *recall(const query_run *run, const goal *up, uint32_t slot)
{
    const hash_map *known = &run->ancestors->map;
    const map_entry *entry = map_find(known, pair_key(up->inherited->view.id, slot));
    while (entry && entry->number >> 32 != up->subject->view.id)
        entry = map_find_next(known, entry);
    return entry;
}

SIDE_PATH uint32_t walk_up(query_run *run, const goal *up, uint32_t slot)
{
    const ecs_world *world = run->world;
    ecs_id component = up->inherited->view.id;
    size_t climbed = 0;
    uint32_t ancestor = read_first_target(world, up->subject, slot);
    for (; ancestor != NO_SLOT && !world_cell(world, ancestor, component); climbed++) {
        const map_entry *known = recall(run, up, ancestor);
        if (known) {
            ancestor = (uint32_t)known->number;
            break;
        }
        ancestor = read_first_target(world, up->subject, ancestor);
    }
    run_charge(run, climbed);

    /* Remembering stops on a long climb keeps a deep chain from costing the square of its length.
     */
    for (size_t i = 0; climbed > SHORT_CLIMB && i < climbed; i++) {
        slot = read_first_target(world, up->subject, slot);
        if (i % SHORT_CLIMB != 0)
            continue;
        map_entry *entry = run_remember(run, run->ancestors, pair_key(component, slot));
        if (!entry)
            break;
        entry->number = pair_key(up->subject->view.id, ancestor);
    }
    return ancestor;
}

HOT_PATH void walk_up_all(query_run *run, const goal *up, const uint32_t *slots, size_t count,
                          uint32_t *ancestors)
{
    const ecs_world *world = run->world;
    cell_finder finder = {world, up->inherited->view.id};
    for (size_t first = 0; first < count; first += PARENTS_AT_ONCE) {
        size_t batch = size_min(count - first, PARENTS_AT_ONCE);
        uint32_t parents[PARENTS_AT_ONCE];
        world_prefetch_lists(world, slots + first, batch);
        for (size_t i = 0; i < batch; i++) {
            uint32_t slot = slots[first + i];
            parents[i] = slot == NO_SLOT ? NO_SLOT : read_first_target(world, up->subject, slot);
        }
        world_prefetch_records(world, parents, batch);
        for (size_t i = 0; i < batch; i++) {
            bool is_settled = parents[i] == NO_SLOT || cell_find(&finder, parents[i]);
            ancestors[first + i] = is_settled ? parents[i] : walk_up(run, up, slots[first + i]);
        }
    }
}
