/* Checking every invariant of a world. It trusts no slot or position that saved data can supply. */
#include "ecs/storage/holders.h"
#include "ecs/world.h"

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return #condition;                                                                     \
    } while (0)

enum {
    SOURCES_AHEAD = 4,
    TARGETS_PREFETCHED = 8,
};

/* Each check gives the condition that does not hold, or NULL. */

static bool is_living_slot(const ecs_world *world, uint32_t slot)
{
    return slot < world->entities.records.count &&
           record_is(world_record(world, slot), RECORD_ALIVE);
}

static const char *check_row(const ecs_world *world, const table *rows, uint32_t row)
{
    uint32_t slot = table_slots(rows)[row];
    REQUIRE(is_living_slot(world, slot));
    const entity_record *record = world_record(world, slot);
    REQUIRE(record->table == rows->id && record->row == row);
    REQUIRE(record->handle == table_handles(rows)[row]);
    REQUIRE(entity_index_find(&world->entities, record->handle) == slot);
    REQUIRE(entity_index_holder(&world->entities, (uint32_t)record->handle) == record->handle);
    REQUIRE(!world->owns_ids || (uint32_t)record->handle <= world->ids->last_index);
    REQUIRE(!record_is(record, RECORD_DOOMED | RECORD_VISITING | RECORD_ABOVE | RECORD_BELOW));
    const char *name = name_at(&world->entities, slot);
    REQUIRE(!name || entity_index_find_name(&world->entities, name) == slot);

    REQUIRE(record->near[0].key != 0 || record->near[1].key == 0);
    list_order order = record_list_order(record);
    for (size_t i = 0; i < order.count; i++) {
        const edge_list *list = list_order_at(order, i);
        REQUIRE(i == 0 || list_order_at(order, i - 1)->key < list->key);
        REQUIRE(record_list(record, list->key) == list);
        const definition *relation = registry_at(&world->definitions, list_relation(list));
        const u32_array *roster = &relation->edges.rosters[list_side(list)];
        REQUIRE(list->roster < roster->count && roster->items[list->roster] == slot);
    }
    return NULL;
}

/* Whether a column follows only those of earlier tables. */
static bool is_in_turn(const table_column *values)
{
    const list_node *previous = values->siblings.previous;
    return previous == &values->component->columns ||
           holder_at(previous)->owner->rank < values->owner->rank;
}

static const char *check_columns(const table *rows)
{
    uint64_t signature = SIGNATURE_OF_NONE;
    for (size_t i = 0; i < rows->column_count; i++) {
        const table_column *values = table_nth_column(rows, i);
        const value_layout *layout = &values->component->layout;
        REQUIRE(i == 0 || column_id(table_nth_column(rows, i - 1)) < column_id(values));
        REQUIRE(table_find_column(rows, column_id(values)) == values);
        REQUIRE(values->owner == rows && is_in_turn(values));
        REQUIRE(rows->count == 0 || !values->component->is_deleted);
        REQUIRE(rows->may_have_text || !layout->has_text);
        REQUIRE(!rows->is_plain || layout->is_plain);
        REQUIRE(values->size == layout->size);
        REQUIRE(values->cells.allocated >= rows->capacity * values->size);
        signature += signature_share(column_id(values));
    }
    REQUIRE(signature == rows->signature);
    return NULL;
}

/* Of two neighbours in a search tree, one is below the other, and so has no branch that way. */
static const char *check_column_tree(const definition *component)
{
    size_t planted = 0;
    size_t links = component->column_tree.root != NULL;
    const table_column *previous = NULL;
    LIST_EACH (node, &component->columns) {
        const table_column *values = holder_at(node);
        if (!holder_is_in_tree(values))
            break;
        const table_column *lower = values->branches[BRANCH_LOWER];
        const table_column *higher = values->branches[BRANCH_HIGHER];
        REQUIRE(!lower || lower->owner->rank < values->owner->rank);
        REQUIRE(!higher || higher->owner->rank > values->owner->rank);
        REQUIRE(!previous || !previous->branches[BRANCH_HIGHER] != !lower);
        planted++;
        links += (size_t)(lower != NULL) + (higher != NULL);
        previous = values;
    }
    REQUIRE(links == planted);
    return NULL;
}

static const char *check_tables(const ecs_world *world)
{
    size_t entities = 0;
    LIST_EACH (node, &world->tables.all) {
        const table *rows = CONTAINER_OF(node, table, siblings);
        REQUIRE(table_at(&world->tables, rows->id) == rows && rows->count <= rows->capacity);
        REQUIRE(!rows->is_private || (table_is_vast(rows) && rows->count <= 1));
        REQUIRE(rows->count == 0 ||
                table_store_is_listed(&world->tables, rows) != rows->is_private);
        const char *fault = check_columns(rows);
        for (uint32_t row = 0; !fault && row < rows->count; row++)
            fault = check_row(world, rows, row);
        if (fault)
            return fault;
        entities += rows->count;
    }
    REQUIRE(entities == world->entities.alive);
    return NULL;
}

static const char *check_list(const ecs_world *world, const definition *relation, uint32_t slot,
                              const edge_list *list)
{
    const graph *edges = &relation->edges;
    edge_side side = list_side(list);
    REQUIRE(list->count > 0 || world->open_transactions > 0);
    REQUIRE(list->count == 0 || is_living_slot(world, slot));
    REQUIRE(side == SIDE_OUT || !edges->symmetric);
    REQUIRE(side == SIDE_IN || !relation->view.exclusive || list->count <= 1);
    REQUIRE(edge_list_is_padded(list));
    /* If each half that leads out has a twin of its own, and there are no others, all are sound. */
    for (uint32_t position = 0; side == SIDE_OUT && position < list->count; position++) {
        half_edge half = list_halves(list)[position];
        REQUIRE(is_living_slot(world, half.other));
        const edge_list *twins =
            graph_list(&world->entities, edges, half.other, graph_opposite(edges, side));
        REQUIRE(twins);
        half.twin = graph_find_twin(edges, twins, slot, half.twin);
        REQUIRE(half.twin < twins->count);
        half_edge twin = list_halves(twins)[half.twin];
        REQUIRE(twin.other == slot && twin.twin == position);
        REQUIRE(edge_list_find(list, half.other) == position);
    }
    return NULL;
}

/* Asks ahead for something of the first few targets of a source in the roster, if there is one. */
ALWAYS_INLINE void prefetch_targets(const ecs_world *world, const graph *edges, size_t position,
                                    bool wants_lists)
{
    const u32_array *sources = &edges->rosters[SIDE_OUT];
    const edge_list *list =
        position < sources->count
            ? graph_list(&world->entities, edges, sources->items[position], SIDE_OUT)
            : NULL;
    for (size_t i = 0; list && i < size_min(list->count, TARGETS_PREFETCHED); i++) {
        uint32_t target = list_halves(list)[i].other;
        if (target >= world->entities.records.count)
            return;
        if (wants_lists)
            record_prefetch_lists(world_record(world, target));
        else
            record_prefetch(world_record(world, target));
    }
}

static const char *check_relation(const ecs_world *world, const definition *relation)
{
    const graph *edges = &relation->edges;
    size_t halves[] = {[SIDE_OUT] = 0, [SIDE_IN] = 0};
    for (edge_side side = SIDE_OUT; side <= SIDE_IN; side++) {
        for (size_t i = 0; i < edges->rosters[side].count; i++) {
            if (side == SIDE_OUT) {
                prefetch_targets(world, edges, i + (size_t)2 * SOURCES_AHEAD, false);
                prefetch_targets(world, edges, i + SOURCES_AHEAD, true);
            }
            uint32_t slot = edges->rosters[side].items[i];
            const edge_list *list = graph_list(&world->entities, edges, slot, side);
            REQUIRE(list && list->roster == i);
            const char *fault = check_list(world, relation, slot, list);
            if (fault)
                return fault;
            halves[side] += list->count + (edges->symmetric && edge_list_has(list, slot));
        }
    }
    REQUIRE(halves[SIDE_OUT] + halves[SIDE_IN] == edges->edge_count * 2);
    REQUIRE(edges->symmetric || halves[SIDE_OUT] == halves[SIDE_IN]);
    REQUIRE(edges->values.rows.count == edges->values.keys.count);
    for (size_t row = 0; row < edges->values.keys.count; row++) {
        edge link = graph_edge_of_value(edges, row);
        REQUIRE(is_living_slot(world, link.source) && graph_locate(&world->entities, edges, &link));
    }
    return NULL;
}

static const char *check_foundations(const ecs_world *world)
{
    const definition *child_of = world_definition(world, ECS_CHILD_OF, ECS_RELATION);
    REQUIRE(child_of && child_of->view.exclusive && child_of->view.acyclic);
    return NULL;
}

/* An index that is waiting twice, or while it is in use, would have a handle issued twice. `seen`
 * has room for all that wait. */
static const char *check_waiting(const ecs_world *world, hash_map *seen)
{
    for (size_t i = 0; i < world->ids->reusable.count; i++) {
        uint32_t index = (uint32_t)world->ids->reusable.items[i];
        REQUIRE(index <= world->ids->last_index && !map_find(seen, index));
        REQUIRE(!entity_index_holder(&world->entities, index));
        map_insert(seen, index);
    }
    return NULL;
}

ecs_status ecs_world_validate(ecs_world *world)
{
    hash_map seen = {0};
    if (world->owns_ids && !map_reserve(world->allocator, &seen, world->ids->reusable.count))
        return world_report(world, ECS_ERR_NO_MEMORY);
    const char *fault = world->owns_ids ? check_waiting(world, &seen) : NULL;
    map_clear(world->allocator, &seen);
    if (!fault)
        fault = check_foundations(world);
    if (!fault)
        fault = check_tables(world);
    const registry *known = &world->definitions;
    for (definition *next = registry_next(known, 0); next && !fault;
         next = registry_next(known, next->view.id)) {
        fault = next->view.kind == ECS_COMPONENT ? check_column_tree(next)
                                                 : check_relation(world, next);
        if (fault || !next->view.acyclic)
            continue;
        ecs_status status = depths_refresh(&world->entities, &next->edges, SIDE_OUT);
        if (status == ECS_ERR_NO_MEMORY)
            return world_report(world, status);
        if (status != ECS_OK)
            fault = "an acyclic relation has no cycle";
    }
    return fault ? world_fail(world, ECS_ERR_CORRUPT, "this does not hold: %s", fault) : ECS_OK;
}
