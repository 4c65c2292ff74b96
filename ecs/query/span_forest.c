#include "ecs/query/span_forest.h"

#include "ecs/query/plan/plan.h"
#include "ecs/query/value/expression.h"

#define UNKNOWN_DEPTH UINT32_MAX

enum {
    LEAST_SHARE = 8, /* one entity in this many must be a candidate */
    RECORDS_AHEAD = 24,
};

/* What a term says of the entity, if that is under a ! or ? and nothing else. */
static const goal *unwrap(const goal *term)
{
    bool is_wrapper = term->kind == GOAL_NOT || term->kind == GOAL_OPTIONAL;
    return is_wrapper && !term->children->next ? term->children : term;
}

/* Takes the up() for the forest, and lists the rest. Gives false at a term that does not suit. */
static bool share_out_terms(forest *wood, goal *first, goal **others, size_t *other_count)
{
    for (goal *term = first; term; term = term->next) {
        const goal *simple = unwrap(term);
        if (simple->source.variable != THIS_VARIABLE)
            return false;
        if (simple->kind == GOAL_COMPONENT) {
            others[(*other_count)++] = term;
            continue;
        }
        if (simple->kind != GOAL_UP || simple->subject != wood->relation || wood->up ||
            term->kind == GOAL_NOT)
            return false;
        wood->up = simple;
        wood->is_up_required = simple == term;
    }
    return true;
}

bool forest_plan(query_run *run, forest *wood)
{
    const syntax_expression *key = run->query->syntax.order_by;
    const expression *depth = expression_compile(run, key);
    if (!run_is_sound(run) || depth->kind != EXPRESSION_DEPTH ||
        depth->entity.variable != THIS_VARIABLE || !depth->relation->edges.is_many_to_one)
        return false;
    *wood = (forest){.relation = depth->relation, .is_descending = key->is_descending};

    goal *first = run->root->kind == GOAL_ALL ? run->root->children : run->root;
    size_t term_count = 0;
    for (const goal *term = first; term; term = term->next)
        term_count++;
    goal **others = run_alloc(run, term_count * sizeof(goal *));
    plan_request request = {others, .needed = variable_bit(THIS_VARIABLE)};
    if (!others || !share_out_terms(wood, first, others, &request.goal_count))
        return false;
    wood->candidates = plan_delivery(run, request);
    return wood->candidates != NULL;
}

static void survey_table(const ecs_world *world, const forest *wood, const table *rows)
{
    const uint32_t *slots = table_slots(rows);
    const uint32_t key = list_key(wood->relation->view.id, SIDE_OUT);
    forest_node node = {
        .table = rows->id & MOST_TABLE_ID,
        .is_holder = wood->up && table_find_column(rows, wood->up->inherited->view.id),
    };
    for (uint32_t count = rows->count; node.row < count; node.row++) {
        if (count - node.row > RECORDS_AHEAD)
            record_prefetch(world_record(world, slots[node.row + RECORDS_AHEAD]));
        const edge_list *parents = record_list(world_record(world, slots[node.row]), key);
        bool is_root = !parents || parents->count == 0;
        node.above = is_root ? NO_SLOT : list_halves(parents)->other;
        node.depth = is_root ? 0 : UNKNOWN_DEPTH;
        wood->nodes[slots[node.row]] = node;
    }
}

static void descend(forest_node *nodes, uint32_t parent, uint32_t child)
{
    nodes[child].depth = nodes[parent].depth + 1;
    nodes[child].above = nodes[parent].is_holder ? parent : nodes[parent].above;
}

/* Gives a node its depth, and first all above it that lack theirs. On the way up each is made to
 * point to the one below, so the way back needs no stack. */
static void settle(forest_node *nodes, uint32_t slot)
{
    uint32_t below = NO_SLOT;
    while (nodes[slot].depth == UNKNOWN_DEPTH) {
        uint32_t parent = nodes[slot].above;
        nodes[slot].above = below;
        below = slot;
        slot = parent;
    }
    while (below != NO_SLOT) {
        uint32_t child = below;
        below = nodes[child].above;
        descend(nodes, slot, child);
        slot = child;
    }
}

/* Lists the candidates that match, and counts those of each depth. Gives the number of depths. */
static size_t gather_matches(forest *wood, const row_ranges *candidates, uint32_t *matches,
                             uint32_t *level_sizes)
{
    forest_node *nodes = wood->nodes;
    size_t count = 0;
    size_t deepest = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const row_range *range = &candidates->items[i];
        const uint32_t *slot = table_slots(range->rows) + range->first;
        for (const uint32_t *end = slot + range->count; slot < end; slot++) {
            settle(nodes, *slot);
            if (nodes[*slot].above == NO_SLOT && wood->is_up_required)
                continue;
            deepest = size_max(deepest, nodes[*slot].depth);
            level_sizes[nodes[*slot].depth]++;
            matches[count++] = *slot;
        }
    }
    wood->match_count = count;
    return deepest + 1;
}

/* A counting sort, in which each level's size becomes the place of its next match. */
static void deal_matches(const forest *wood, const uint32_t *unsorted, uint32_t *levels,
                         size_t level_count)
{
    uint32_t start = 0;
    for (size_t i = 0; i < level_count; i++) {
        uint32_t *level = &levels[wood->is_descending ? level_count - 1 - i : i];
        uint32_t size = *level;
        *level = start;
        start += size;
    }
    for (size_t i = 0; i < wood->match_count; i++)
        wood->matches[levels[wood->nodes[unsorted[i]].depth]++] = unsorted[i];
}

/* Unlike run_new_array(), it touches none of the memory. */
static void *new_room(query_run *run, size_t size)
{
    run_store *store = run_new_store(run);
    return store ? run_extend(run, store, size) : NULL;
}

SIDE_PATH HOT_PATH bool forest_sort(query_run *run, forest *wood, const row_ranges *candidates)
{
    const ecs_world *world = run->world;
    size_t count = 0;
    for (size_t i = 0; i < candidates->count; i++)
        count += candidates->items[i].count;
    if (count <= world->entities.alive / LEAST_SHARE)
        return false;

    wood->nodes = new_room(run, world->entities.records.count * sizeof *wood->nodes);
    wood->matches = new_room(run, count * sizeof *wood->matches);
    uint32_t *unsorted = new_room(run, count * sizeof *unsorted);
    uint32_t *levels = run_new_array(run, wood->relation->edges.edge_count + 1, sizeof *levels);
    if (!run_is_sound(run))
        return false;
    LIST_EACH (node, &world->tables.all)
        survey_table(world, wood, CONTAINER_OF(node, table, siblings));
    deal_matches(wood, unsorted, levels, gather_matches(wood, candidates, unsorted, levels));
    return true;
}
