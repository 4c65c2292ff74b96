#include "ecs/storage/lineage.h"

enum {
    NOBODY = 0, /* a node of size 0, so a slot's is one further on */
    SHALLOWER = 0,
    DEEPER = 1,
    STEPS_PER_USE = 64, /* of a climb, that take as long as a question or a change */
    STEPS_PER_NODE = 2, /* likewise, as making one */
};

struct lineage_node {
    uint32_t branches[2];
    uint32_t up;   /* in its splay tree; from the root of that, to the entity above its path */
    uint32_t size; /* with its branches */
};

static uint32_t node_of(uint32_t slot)
{
    return slot + 1; /* NO_SLOT is NOBODY */
}

static bool is_splay_root(const lineage_node *nodes, uint32_t at)
{
    const lineage_node *up = &nodes[nodes[at].up];
    return up->branches[SHALLOWER] != at && up->branches[DEEPER] != at;
}

static bool branch_of(const lineage_node *nodes, uint32_t at)
{
    return nodes[nodes[at].up].branches[DEEPER] == at;
}

static void set_branch(lineage_node *nodes, uint32_t at, bool branch, uint32_t below)
{
    lineage_node *node = &nodes[at];
    node->branches[branch] = below;
    node->size = 1 + nodes[node->branches[SHALLOWER]].size + nodes[node->branches[DEEPER]].size;
    nodes[below].up = at; /* NOBODY's is never read */
}

static void rotate_up(lineage_node *nodes, uint32_t at)
{
    uint32_t up = nodes[at].up;
    bool branch = branch_of(nodes, at);
    if (!is_splay_root(nodes, up))
        nodes[nodes[up].up].branches[branch_of(nodes, up)] = at;
    nodes[at].up = nodes[up].up;
    set_branch(nodes, up, branch, nodes[at].branches[!branch]);
    set_branch(nodes, at, !branch, up);
}

static void splay(lineage_node *nodes, uint32_t at)
{
    while (!is_splay_root(nodes, at)) {
        uint32_t up = nodes[at].up;
        if (!is_splay_root(nodes, up))
            rotate_up(nodes, branch_of(nodes, at) == branch_of(nodes, up) ? up : at);
        rotate_up(nodes, at);
    }
}

/* Makes one path of a node and its ancestors, with it as the splay root. Gives their number. */
static uint32_t expose(lineage_node *nodes, uint32_t node)
{
    for (uint32_t at = node, below = NOBODY; at != NOBODY; below = at, at = nodes[at].up) {
        splay(nodes, at);
        set_branch(nodes, at, DEEPER, below);
    }
    splay(nodes, node);
    return nodes[node].size - 1;
}

/* Every entity starts as a path of its own. Without the memory, climbs go on as they were. */
SIDE_PATH static void build(const entity_index *index, graph *edges)
{
    lineage *self = &edges->ancestry;
    size_t count = index->records.capacity + 1;
    self->steps = 0;
    if (!ARRAY_RESERVE(index->allocator, &self->nodes, count))
        return;
    while (self->nodes.count < count)
        ARRAY_APPEND(&self->nodes, (lineage_node){.size = 1});
    self->nodes.items[NOBODY].size = 0;
    const u32_array *sources = &edges->rosters[SIDE_OUT];
    for (size_t i = 0; i < sources->count; i++)
        self->nodes.items[node_of(sources->items[i])].up =
            node_of(graph_first_end(index, edges, sources->items[i], SIDE_OUT));
    self->steps = count * STEPS_PER_NODE;
}

void lineage_note_steps(const entity_index *index, graph *edges, size_t steps)
{
    if (!edges->is_many_to_one || lineage_is_kept(edges) || steps <= STEPS_PER_USE)
        return;
    edges->ancestry.steps += steps - STEPS_PER_USE;
    if (edges->ancestry.steps > index->records.capacity * STEPS_PER_NODE)
        build(index, edges);
}

void lineage_move(const ecs_allocator *allocator, graph *edges, uint32_t slot, uint32_t target)
{
    lineage *self = &edges->ancestry;
    uint32_t node = node_of(slot);
    if (self->steps < STEPS_PER_USE || size_max(node, node_of(target)) >= self->nodes.count) {
        lineage_clear(allocator, edges);
        return;
    }
    self->steps -= STEPS_PER_USE;
    lineage_node *nodes = self->nodes.items;
    expose(nodes, node);
    nodes[nodes[node].branches[SHALLOWER]].up = NOBODY;
    set_branch(nodes, node, SHALLOWER, NOBODY);
    if (target != NO_SLOT)
        expose(nodes, node_of(target)); /* so that the new weight falls on one splay root */
    nodes[node].up = node_of(target);
}

/* An entity that is newer than the lineage has no edge, or that would have ended it. */
static bool has_node(const lineage *self, uint32_t slot)
{
    return node_of(slot) < self->nodes.count;
}

uint32_t lineage_depth(graph *edges, uint32_t slot)
{
    lineage *self = &edges->ancestry;
    uint32_t depth = has_node(self, slot) ? expose(self->nodes.items, node_of(slot)) : 0;
    self->steps = size_min(self->steps + depth, self->nodes.count * STEPS_PER_NODE);
    return depth;
}

bool lineage_is_above(graph *edges, uint32_t ancestor, uint32_t slot)
{
    lineage *self = &edges->ancestry;
    if (lineage_depth(edges, slot) == 0 || !has_node(self, ancestor))
        return false;
    splay(self->nodes.items, node_of(ancestor));
    return !is_splay_root(self->nodes.items, node_of(slot));
}

void lineage_clear(const ecs_allocator *allocator, graph *edges)
{
    ARRAY_CLEAR(allocator, &edges->ancestry.nodes);
    edges->ancestry.steps = 0;
}
