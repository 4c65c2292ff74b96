/* Acyclic graphs of N edges. Each is built, asked for every depth, has a tenth of its edges taken
 * out and put back, loses half of them, and then its entities, each in random order. */
#include <stdlib.h>

#include "bench/workloads/measure.h"
#include "bench/workloads/shapes/shapes.h"

enum {
    EDGES_PER_NODE = 4,
    EDGES_PER_REWIRING = 10,
};

/* Between nodes numbered so that a source is above its target. */
typedef struct {
    size_t source;
    size_t target;
} link;

/* Gives the next edge. Sources never fall from one to the next. */
typedef link (*link_maker)(shape_trial *run, const link *earlier, size_t count);

typedef enum {
    TARGETS_FIRST, /* both the entities and the edges are made in that order */
    SOURCES_FIRST,
    SHUFFLED,
} build_order;

typedef struct {
    shape_trial *run;
    ecs_id relation;
    link *links;
    ecs_entity *nodes;
    size_t node_count;
} graph;

static size_t *numbers_in(shape_trial *run, build_order order, size_t count)
{
    size_t *numbers = shuffled_numbers(&run->random, count);
    for (size_t i = 0; order != SHUFFLED && i < count; i++)
        numbers[i] = order == TARGETS_FIRST ? i : count - 1 - i;
    return numbers;
}

static void relate(const graph *self, size_t index)
{
    link ends = self->links[index];
    check(ecs_relate(self->run->world, self->nodes[ends.source], self->relation,
                     self->nodes[ends.target], NULL));
}

static void unrelate(const graph *self, size_t index)
{
    link ends = self->links[index];
    check(ecs_unrelate(self->run->world, self->nodes[ends.source], self->relation,
                       self->nodes[ends.target]));
}

static void build(const graph *self, build_order order)
{
    size_t *nodes = numbers_in(self->run, order, self->node_count);
    size_t *links = numbers_in(self->run, order, self->run->size);
    ecs_transaction building = ecs_begin(self->run->world);
    for (size_t i = 0; i < self->node_count; i++)
        check(ecs_spawn(self->run->world, NULL, &self->nodes[nodes[i]]));
    for (size_t i = 0; i < self->run->size; i++)
        relate(self, links[i]);
    check(ecs_commit(self->run->world, building));
    free(nodes);
    free(links);
}

static void verify_depths(const graph *self)
{
    uint32_t *expected = allocate(self->node_count, sizeof *expected);
    for (const link *ends = self->links; ends < self->links + self->run->size; ends++) {
        if (expected[ends->source] <= expected[ends->target])
            expected[ends->source] = expected[ends->target] + 1;
    }
    for (size_t i = 0; i < self->node_count; i++) {
        uint32_t depth = 0;
        check(ecs_depth(self->run->world, self->nodes[i], self->relation, &depth));
        verify("depth", depth, expected[i]);
    }
    free(expected);
}

static void rewire_and_thin_out(const graph *self)
{
    size_t *links = shuffled_numbers(&self->run->random, self->run->size);
    ecs_transaction changes = ecs_begin(self->run->world);
    for (size_t i = 0; i < self->run->size / EDGES_PER_REWIRING; i++) {
        unrelate(self, links[i]);
        relate(self, links[i]);
    }
    for (size_t i = self->run->size / 2; i < self->run->size; i++)
        unrelate(self, links[i]);
    check(ecs_commit(self->run->world, changes));
    free(links);
}

static double live_out(shape_trial *run, link_maker next_link, build_order order)
{
    graph self = {run, .links = allocate(run->size, sizeof *self.links)};
    for (size_t i = 0; i < run->size; i++)
        self.links[i] = next_link(run, self.links, i);
    self.node_count = self.links[run->size - 1].source + 1;
    self.nodes = allocate(self.node_count, sizeof *self.nodes);
    const ecs_definition needs = {ECS_RELATION, "Needs", .acyclic = true};
    check(ecs_define(run->world, &needs, &self.relation));

    double start = cpu_time();
    build(&self, order);
    verify_depths(&self);
    rewire_and_thin_out(&self);
    delete_in_random_order(run, self.nodes, self.node_count);
    double time = cpu_time() - start;

    free(self.links);
    free(self.nodes);
    return time;
}

static link chain_link(shape_trial *run, const link *earlier, size_t count)
{
    (void)run;
    (void)earlier;
    return (link){count + 1, count};
}

static link inward_link(shape_trial *run, const link *earlier, size_t count)
{
    (void)run;
    (void)earlier;
    return (link){count + 1, 0};
}

static link outward_link(shape_trial *run, const link *earlier, size_t count)
{
    (void)earlier;
    return (link){run->size, count};
}

/* Each diamond's top is the next one's bottom. */
static link ladder_link(shape_trial *run, const link *earlier, size_t count)
{
    (void)run;
    (void)earlier;
    static const link diamond[] = {{1, 0}, {2, 0}, {3, 1}, {3, 2}};
    size_t bottom = count / 4 * 3;
    return (link){bottom + diamond[count % 4].source, bottom + diamond[count % 4].target};
}

static link random_link(shape_trial *run, const link *earlier, size_t count)
{
    (void)earlier;
    size_t source = 1 + count / EDGES_PER_NODE;
    return (link){source, random_below(&run->random, source)};
}

/* A node is chosen in proportion to the edges that it has. */
static link power_law_link(shape_trial *run, const link *earlier, size_t count)
{
    size_t settled = count - count % EDGES_PER_NODE;
    link copied = settled ? earlier[random_below(&run->random, settled)] : (link){0};
    return (link){1 + count / EDGES_PER_NODE,
                  random_below(&run->random, 2) ? copied.source : copied.target};
}

/* Every node has an edge to each one below it. */
static link dense_link(shape_trial *run, const link *earlier, size_t count)
{
    (void)run;
    link last = count ? earlier[count - 1] : (link){0};
    return last.target + 1 < last.source ? (link){last.source, last.target + 1}
                                         : (link){last.source + 1, 0};
}

#define GRAPH_SHAPES(X)                                                                            \
    X(chain_downwards, chain_link, TARGETS_FIRST)                                                  \
    X(chain_upwards, chain_link, SOURCES_FIRST)                                                    \
    X(chain_shuffled, chain_link, SHUFFLED)                                                        \
    X(star_inwards, inward_link, SHUFFLED)                                                         \
    X(star_outwards, outward_link, SHUFFLED)                                                       \
    X(ladder, ladder_link, SHUFFLED)                                                               \
    X(random_graph, random_link, SHUFFLED)                                                         \
    X(power_law, power_law_link, SHUFFLED)                                                         \
    X(dense, dense_link, SHUFFLED)

#define DEFINE_RUN(name, next_link, order)                                                         \
    static double run_##name(shape_trial *run)                                                     \
    {                                                                                              \
        return live_out(run, next_link, order);                                                    \
    }
GRAPH_SHAPES(DEFINE_RUN)

#define LIST_RUN(name, next_link, order) {#name, run_##name},
const shape graph_shapes[] = {GRAPH_SHAPES(LIST_RUN){0}};
