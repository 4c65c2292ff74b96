/* Cases that make, read and remove edges. */
#include <stdlib.h>

#include "bench/workloads/library/cases.h"
#include "ecs/base/memory.h"

enum {
    HINTED_AT_ONCE = 32,
};

typedef size_t (*edge_lister)(const ecs_world *, ecs_entity, ecs_id, ecs_entity *, size_t);
typedef void (*list_hint)(const ecs_world *, ecs_id, const ecs_entity *, size_t);

static void verify_edges(const trial *run, ecs_id relation, size_t expected)
{
    size_t count = 0;
    for (size_t number = ROOT; number <= run->shape->size; number++)
        count += ecs_targets(run->world, number, relation, NULL, 0);
    verify("edges", count, expected);
}

static void relate(trial *run)
{
    trial_start_tick(run, run->shape->edge_count);
    build_edges(run);
    trial_stop_tick(run);
    verify_edges(run, run->relation, run->shape->edge_count);
}

static void relate_symmetrically(trial *run)
{
    const ecs_field weight = {"weight", ECS_U32};
    const ecs_definition near = {ECS_RELATION, "Near", &weight, 1, .symmetric = true};
    ecs_id relation = define(run->world, near);
    trial_start_tick(run, run->shape->edge_count);
    for (size_t i = 0; i < run->shape->edge_count; i++) {
        numbered_edge ends = run->shape->shuffled_edges[i];
        check(ecs_relate(run->world, ends.source, relation, ends.target, &ends.source));
    }
    trial_stop_tick(run);
    verify_edges(run, relation, 2 * run->shape->edge_count);
}

static void rewire(trial *run)
{
    trial_start_tick(run, 2 * run->shape->edge_count);
    for (size_t i = 0; i < run->shape->edge_count; i++) {
        numbered_edge ends = run->shape->shuffled_edges[i];
        check(ecs_unrelate(run->world, ends.source, run->relation, ends.target));
        check(ecs_relate(run->world, ends.source, run->relation, ends.target, NULL));
    }
    trial_stop_tick(run);
    verify_edges(run, run->relation, run->shape->edge_count);
}

/* Each edge is tried backwards, so the cycle has only two. */
static void refuse_cycles(trial *run)
{
    trial_start_tick(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        numbered_edge ends = run->shape->shuffled_edges[i];
        verify("status", ecs_relate(run->world, ends.target, run->relation, ends.source, NULL),
               ECS_ERR_CYCLE);
    }
    trial_stop_tick(run);
}

static void unrelate(trial *run)
{
    trial_start_tick(run, run->shape->edge_count);
    for (size_t i = 0; i < run->shape->edge_count; i++) {
        numbered_edge ends = run->shape->shuffled_edges[i];
        check(ecs_unrelate(run->world, trial_entity(run, ends.source), run->relation,
                           trial_entity(run, ends.target)));
    }
    trial_stop_tick(run);
    verify_edges(run, run->relation, 0);
}

static void unrelate_with_hints(trial *run)
{
    size_t edge_count = run->shape->edge_count;
    trial_start_tick(run, edge_count);
    for (size_t first = 0; first < edge_count; first += HINTED_AT_ONCE) {
        size_t count = size_min(HINTED_AT_ONCE, edge_count - first);
        ecs_entity ends[2 * HINTED_AT_ONCE];
        for (size_t i = 0; i < count; i++) {
            ends[2 * i] = run->shape->shuffled_edges[first + i].source;
            ends[2 * i + 1] = run->shape->shuffled_edges[first + i].target;
        }
        ecs_edges_prefetch(run->world, run->relation, ends, count);
        for (size_t i = 0; i < count; i++)
            check(ecs_unrelate(run->world, ends[2 * i], run->relation, ends[2 * i + 1]));
    }
    trial_stop_tick(run);
    verify_edges(run, run->relation, 0);
}

static void unrelate_all(trial *run)
{
    trial_start_tick(run, model_items(run->shape));
    for (size_t i = 0; i < run->shape->size; i++)
        check(ecs_unrelate_all(run->world, trial_drawn(run, i), run->relation));
    trial_stop_tick(run);
    verify_edges(run, run->relation, 0);
}

/* Each edge is there, and its reverse is not. */
static void test_edges(trial *run)
{
    trial_start(run, 2 * run->shape->edge_count);
    for (size_t i = 0; i < run->shape->edge_count; i++) {
        ecs_entity from = trial_entity(run, run->shape->shuffled_edges[i].source);
        ecs_entity to = trial_entity(run, run->shape->shuffled_edges[i].target);
        verify("edge", ecs_edge_get(run->world, from, run->relation, to) != NULL, true);
        verify("reverse", ecs_has_edge(run->world, to, run->relation, from), false);
    }
    trial_stop(run);
}

static void first_targets(trial *run)
{
    size_t sources = 0;
    trial_start(run, run->shape->size);
    for (size_t i = 0; i < run->shape->size; i++)
        sources += ecs_target(run->world, trial_drawn(run, i), run->relation) != 0;
    trial_stop(run);
    verify("sources", sources, run->shape->sources);
}

/* Gives the sum of all that are listed. */
static uint64_t list_ends(trial *run, list_hint hint, edge_lister list)
{
    size_t size = run->shape->size;
    ecs_entity *found = allocate(size, sizeof *found);
    uint64_t sum = 0;
    trial_start(run, model_items(run->shape));
    for (size_t first = 0; first < size; first += HINTED_AT_ONCE) {
        size_t count = size_min(HINTED_AT_ONCE, size - first);
        ecs_entity asked[HINTED_AT_ONCE];
        for (size_t i = 0; i < count; i++)
            asked[i] = trial_drawn(run, first + i);
        hint(run->world, run->relation, asked, count);
        for (size_t i = 0; i < count; i++)
            sum_entities(&sum, found, list(run->world, asked[i], run->relation, found, size));
    }
    trial_stop(run);
    free(found);
    return sum;
}

static void list_targets(trial *run)
{
    verify("targets", list_ends(run, ecs_targets_prefetch, ecs_targets),
           run->shape->sum_of_targets);
}

static void list_sources(trial *run)
{
    verify("sources", list_ends(run, ecs_sources_prefetch, ecs_sources),
           run->shape->sum_of_sources);
}

static void verify_depth(const trial *run, ecs_entity entity, uint32_t expected)
{
    uint32_t depth = 0;
    check(ecs_depth(run->world, entity, run->relation, &depth));
    verify("depth", depth, expected);
}

static void verify_depths(const trial *run)
{
    for (size_t i = 0; i < run->shape->size; i++)
        verify_depth(run, trial_drawn(run, i), run->shape->depths[run->shape->shuffled[i]]);
}

static void every_depth(trial *run)
{
    trial_start(run, model_items(run->shape));
    verify_depths(run);
    trial_stop(run);
}

/* No depth changes but the leaf's. */
static void depths_of_a_moving_leaf(trial *run)
{
    ecs_entity leaf = 0;
    check(ecs_spawn(run->world, NULL, &leaf));
    verify_depths(run);
    trial_start_tick(run, (size_t)3 * SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        ecs_entity parent = run->shape->shuffled[i];
        check(ecs_relate(run->world, leaf, run->relation, parent, NULL));
        verify_depth(run, leaf, run->shape->depths[parent] + 1);
        check(ecs_unrelate(run->world, leaf, run->relation, parent));
    }
    trial_stop_tick(run);
}

/* Cuts a chain anywhere and joins its old ends, so that every depth changes each time. */
static void turn_a_chain(trial *run)
{
    size_t size = run->shape->size;
    trial_start_tick(run, 4 * size);
    for (size_t i = 0, root = ROOT; i < size; i++) {
        size_t next = run->shape->shuffled[i];
        if (next == root)
            continue;
        size_t leaf = next == ROOT ? size : next - 1;
        check(ecs_unrelate(run->world, next, run->relation, leaf));
        check(ecs_relate(run->world, root, run->relation, root == ROOT ? size : root - 1, NULL));
        verify("status", ecs_relate(run->world, next, run->relation, leaf, NULL), ECS_ERR_CYCLE);
        verify_depth(run, leaf, (uint32_t)size - 1);
        root = next;
    }
    trial_stop_tick(run);
}

/* An entity that has sources loses an edge and regains it, which may change many depths. */
static void depths_after_rewiring(trial *run)
{
    trial_start_tick(run, (size_t)3 * SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        numbered_edge ends = run->shape->shuffled_edges[i];
        check(ecs_unrelate(run->world, ends.source, run->relation, ends.target));
        check(ecs_relate(run->world, ends.source, run->relation, ends.target, NULL));
        verify_depth(run, ends.source, run->shape->depths[ends.source]);
    }
    trial_stop_tick(run);
}

const library_case relation_cases[] = {
    {"ecs_relate", "graphs orders names", relate, GIVEN_ENTITIES},
    {"ecs_relate, symmetric and with values", "graphs", relate_symmetrically, GIVEN_ENTITIES},
    {"ecs_relate refused as a cycle", "acyclic grid", refuse_cycles},
    {"ecs_unrelate, ecs_relate of the same edge", "graphs grid", rewire},
    {"ecs_unrelate", "graphs names", unrelate},
    {"ecs_edges_prefetch, ecs_unrelate", "graphs", unrelate_with_hints},
    {"ecs_unrelate_all", "graphs", unrelate_all},
    {"ecs_edge_get, ecs_has_edge", "graphs names", test_edges},
    {"ecs_target", "graphs", first_targets},
    {"ecs_targets_prefetch, ecs_targets", "graphs", list_targets},
    {"ecs_sources_prefetch, ecs_sources", "graphs", list_sources},
    {"ecs_depth", "acyclic grid", every_depth},
    {"ecs_depth of a moving leaf", "acyclic grid", depths_of_a_moving_leaf},
    {"ecs_depth after each rewiring", "acyclic", depths_after_rewiring},
    {"ecs_relate, ecs_depth as a chain is cut and joined", "chain", turn_a_chain},
    {0},
};
