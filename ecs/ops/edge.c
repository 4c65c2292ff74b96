#include "ecs/ops/edge.h"

#include "ecs/change/transaction.h"
#include "ecs/storage/prefetch.h"

enum {
    FEWEST_REMOVALS_BATCHED = 3, /* with fewer, there is too little waiting to overlap */
};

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

SIDE_PATH static void drop_value(ecs_world *world, change_log *log, definition *declared, edge link)
{
    const void *cell = value_cell(declared, link);
    if (!cell)
        return;
    write_record_loss(world, log, log_edge_entry(LOG_EDGE_SET, 0, declared->view.id, link),
                      &declared->layout, cell);
    edge_values_remove(&declared->edges.values, declared->layout.size, link.source, link.target);
    if (!log)
        edge_values_trim(world->allocator, &declared->edges.values);
}

/* Makes room to record an edge's removal, and removes its value. */
static bool prepare_unlink(ecs_world *world, change_log *log, definition *declared, edge link)
{
    if (!write_reserve(world, log, 3, declared->layout.size)) /* one is for a successor */
        return false;
    if (declared->edges.values.keys.count > 0)
        drop_value(world, log, declared, link);
    return true;
}

static void record_unlink(ecs_world *world, change_log *log, const graph *edges, edge link,
                          unsigned flags, graph_remains left)
{
    if (flags == (LOG_SOURCE_DIED | LOG_TARGET_DIED))
        left = LEFT_TIDY; /* both lists go with their owners */
    flags |=
        (left != LEFT_TIDY ? LOG_WANTS_TIDYING : 0U) | (left == LEFT_EMPTY ? LOG_LEFT_EMPTY : 0U);
    write_record(world, log, log_edge_entry(LOG_UNLINK, flags, edges->relation, link));
}

bool edge_unlink(ecs_world *world, change_log *log, definition *declared, edge link)
{
    if (!prepare_unlink(world, log, declared, link))
        return false;
    graph_remains left = graph_remove(&world->entities, &declared->edges, &link);
    record_unlink(world, log, &declared->edges, link, log ? death_flags(world, link) : 0, left);
    return true;
}

SIDE_PATH static size_t prefetch_removals(const ecs_world *world, const edge_list *list,
                                          const edge_list *end)
{
    removal_batch batch;
    batch.count = 0;
    for (; list < end && batch.count < REMOVALS_IN_A_BATCH; list++)
        removal_batch_add(&batch, &world_relation_of(world, list)->edges, list);
    size_t count = batch.count;
    removal_batch_prefetch(&world->entities, &batch);
    return count;
}

/* Asks for the memory of the next removals from one entity's lists, and gives how many. */
static size_t look_ahead(const ecs_world *world, const edge_list *lists, const edge_list *end)
{
    size_t count = 0;
    for (const edge_list *list = lists; list < end && count < FEWEST_REMOVALS_BATCHED; list++)
        count += list->count;
    return count < FEWEST_REMOVALS_BATCHED ? count : prefetch_removals(world, lists, end);
}

/* `asked` counts the next removals, from the lists before `end`, whose memory has been asked for.
 */
static bool unlink_last(ecs_world *world, change_log *log, uint32_t slot, const edge_list *list,
                        const edge_list *end, size_t *asked)
{
    if (*asked == 0)
        *asked = look_ahead(world, list, end);
    --*asked;
    definition *declared = world_relation_of(world, list);
    edge link = graph_edge_at(&world->entities, &declared->edges, slot, list, list->count - 1);
    return edge_unlink(world, log, declared, link);
}

bool edge_unlink_all(ecs_world *world, change_log *log, definition *declared, uint32_t slot,
                     edge_side side)
{
    size_t asked = 0;
    /* Without a log, each removal may move the list or close it. */
    for (const edge_list *list;
         (list = graph_list(&world->entities, &declared->edges, slot, side)) && list->count > 0;) {
        if (!unlink_last(world, log, slot, list, list + 1, &asked))
            return false;
    }
    return true;
}

/* Says whether any edges are left, having abandoned what need not be unlinked. */
static bool has_edges_to_unlink(ecs_world *world, const change_log *log, edge_list *list)
{
    definition *declared = log ? NULL : world_relation_of(world, list);
    if (declared && !declared->edges.symmetric && declared->layout.size == 0)
        graph_abandon(&world->entities, &declared->edges, list);
    return list->count > 0;
}

/* Whether the last edge of a dying entity's list is one by which it dies with its target. */
static bool ends_in_cascade(const ecs_world *world, const edge_list *list)
{
    const ecs_definition *traits = &world_relation_of(world, list)->view;
    return list_side(list) == SIDE_OUT && traits->on_delete_target == ECS_DELETE &&
           !traits->symmetric &&
           record_is(world_record(world, list_last(list).other), RECORD_DOOMED);
}

static bool desert_last(ecs_world *world, change_log *log, uint32_t slot, edge_list *list)
{
    definition *declared = world_relation_of(world, list);
    edge link = {slot, list_last(list).other, list->count - 1, list_last(list).twin};
    if (!prepare_unlink(world, log, declared, link))
        return false;
    graph_desert(&world->entities, &declared->edges, list, link);
    log_append(log, log_edge_entry(LOG_UNLINK, LOG_SOURCE_DIED | LOG_TARGET_DIED | LOG_DESERTED,
                                   declared->edges.relation, link));
    return true;
}

bool edge_is_sole_tie(const ecs_world *world, const entity_record *record)
{
    const edge_list *list = record->near;
    return list->count == 1 && list->doublings == 0 && !list->is_on_heap && list[1].count == 0 &&
           ends_in_cascade(world, list);
}

bool edge_cut_sole_tie(ecs_world *world, change_log *log, uint32_t slot)
{
    return desert_last(world, log, slot, world_record(world, slot)->near);
}

bool edge_unlink_dying(ecs_world *world, change_log *log, uint32_t slot, bool dependants_go_first)
{
    size_t asked = 0;
    list_order order = record_list_order(world_record(world, slot));
    for (size_t nth = 0; nth < order.count; nth++) {
        edge_list *list = list_order_at(order, nth);
        /* What follows an indexed list in memory is not what comes next. */
        const edge_list *end = order.positions ? list + 1 : order.lists + order.count;
        while (has_edges_to_unlink(world, log, list)) {
            bool deserts = log && dependants_go_first && ends_in_cascade(world, list);
            if (deserts ? !desert_last(world, log, slot, list)
                        : !unlink_last(world, log, slot, list, end, &asked))
                return false;
        }
    }
    return true;
}

SIDE_PATH HOT_PATH static edge_list *open_list(ecs_world *world, change_log *log, graph *edges,
                                               uint32_t slot, edge_side side)
{
    if (!write_reserve(world, log, 2, 0)) /* one is for the edge */
        return NULL;
    edge_list *list = graph_open_list(&world->entities, edges, slot, side);
    log_entry entry = {
        .kind = LOG_OPEN_LIST, .definition = edges->relation, .slot = slot, .other = side};
    if (list)
        write_record(world, log, entry);
    return list;
}

/* Makes room for one more half in the slot's list, and gives the position that it will take. */
static uint32_t prepare_list(ecs_world *world, change_log *log, graph *edges, uint32_t slot,
                             edge_side side)
{
    edge_list *list = graph_list(&world->entities, edges, slot, side);
    if (!list)
        list = open_list(world, log, edges, slot, side);
    bool has_room =
        list && (list->count < list_capacity(list) ||
                 record_grow_list(&world->entities.lists, world_record(world, slot), list, 1));
    return has_room ? list->count : NO_POSITION;
}

bool edge_link(ecs_world *world, change_log *log, graph *edges, edge link)
{
    if (!write_reserve(world, log, 1, 0))
        return false;
    link.source_position = prepare_list(world, log, edges, link.source, SIDE_OUT);
    if (link.source_position == NO_POSITION)
        return false;
    link.target_position =
        prepare_list(world, log, edges, link.target, graph_opposite(edges, SIDE_OUT));
    if (link.target_position == NO_POSITION) {
        if (!log && link.source_position == 0)
            graph_close_list(&world->entities, edges, link.source, SIDE_OUT);
        return false;
    }
    graph_insert(&world->entities, edges, link);
    write_record(world, log, log_edge_entry(LOG_LINK, 0, edges->relation, link));
    return true;
}

bool edge_retarget(ecs_world *world, change_log *log, definition *declared, edge old,
                   uint32_t target)
{
    graph *edges = &declared->edges;
    record_prefetch(world_record(world, old.target)); /* while the new one's list is seen to */
    edge link = {old.source, target, 0, prepare_list(world, log, edges, target, SIDE_IN)};
    if (link.target_position == NO_POSITION || !prepare_unlink(world, log, declared, old))
        return false;
    graph_remains left = graph_retarget(&world->entities, edges, &old, target);
    record_unlink(world, log, edges, old, 0, left);
    write_record(world, log, log_edge_entry(LOG_LINK, 0, edges->relation, link));
    return true;
}

SIDE_PATH bool edge_set_value(ecs_world *world, definition *declared, edge link, const void *value)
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
