/* A non-exclusive relation: each of N sources has edges to four of N/10 targets. */
#include <stdlib.h>

#include "bench/common/support.h"
#include "bench/workloads/heap.h"
#include "bench/workloads/measure.h"
#include "bench/workloads/workload.h"

enum {
    EDGES_PER_SOURCE = 4,
    SOURCES_PER_TARGET = 10,
    TEAMS = 16,
    TIMED_JOINS = 10,
    TIMED_MOVES = 50,
};

typedef struct {
    handle *sources;
    size_t source_count;
    handle *targets;
    size_t target_count;
    edge *edges; /* in order of source */
    size_t edge_count;
} graph;

static bool has_target(const edge *edges, size_t count, handle target)
{
    for (size_t i = 0; i < count; i++) {
        if (edges[i].target == target)
            return true;
    }
    return false;
}

static handle draw_target(trial *run, const graph *input)
{
    return input->targets[random_below(&run->random, input->target_count)];
}

/* Spawns the entities and draws the edges, but relates nothing. */
static graph graph_create(trial *run)
{
    graph input = {
        .source_count = run->size,
        .target_count = run->size / SOURCES_PER_TARGET,
        .edge_count = run->size * EDGES_PER_SOURCE,
    };
    input.sources = spawn_entities(run->world, input.source_count);
    input.targets = spawn_entities(run->world, input.target_count);
    input.edges = allocate(input.edge_count, sizeof *input.edges);

    for (size_t i = 0; i < input.source_count; i++) {
        edge *own = &input.edges[i * EDGES_PER_SOURCE];
        for (size_t drawn = 0; drawn < EDGES_PER_SOURCE;) {
            handle target = draw_target(run, &input);
            if (!has_target(own, drawn, target))
                own[drawn++] = (edge){input.sources[i], target};
        }
    }
    return input;
}

static void graph_destroy(graph *input)
{
    free(input->sources);
    free(input->targets);
    free(input->edges);
}

static size_t count_present(const subject *world, const edge *edges, size_t count)
{
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
        subject_foresee_has_edge(world, edges, i, count);
        present += subject_has_edge(world, edges[i].source, edges[i].target);
    }
    return present;
}

static size_t count_related_sources(const subject *world, const graph *input)
{
    size_t related = 0;
    for (size_t i = 0; i < input->source_count; i++)
        related += subject_target(world, input->sources[i]) != 0;
    return related;
}

static void measure_relate(trial *run, const graph *input)
{
    double before = heap_bytes();
    double time = relate_edges(run->world, input->edges, input->edge_count);
    double bytes = heap_bytes() - before;

    verify("relate", count_present(run->world, input->edges, input->edge_count), input->edge_count);
    report("relate", time, input->edge_count);
    report("edge_bytes", bytes, input->edge_count);
}

/* Asks about random sources: half the time for one of their targets, else for any. */
static void measure_has_pair(trial *run, const graph *input)
{
    edge *questions = allocate(run->size, sizeof *questions);
    size_t expected = 0;
    for (size_t i = 0; i < run->size; i++) {
        size_t source = random_below(&run->random, input->source_count);
        const edge *own = &input->edges[source * EDGES_PER_SOURCE];
        questions[i] = own[random_below(&run->random, EDGES_PER_SOURCE)];
        if (random_below(&run->random, 2))
            questions[i].target = draw_target(run, input);
        expected += has_target(own, EDGES_PER_SOURCE, questions[i].target);
    }

    double start = cpu_time();
    size_t present = count_present(run->world, questions, run->size);
    double time = cpu_time() - start;

    verify("has_pair", present, expected);
    report("has_pair", time, run->size);
    free(questions);
}

/* `targets` are the graph's own, in any order. */
static void measure_list_sources(trial *run, const graph *input, const handle *targets,
                                 const char *figure)
{
    /* The product ties each source to its target, which a plain sum would not. */
    uint64_t expected = 0;
    for (size_t i = 0; i < input->edge_count; i++)
        expected += input->edges[i].source * input->edges[i].target;

    uint64_t checksum = 0;
    double start = cpu_time();
    for (size_t i = 0; i < input->target_count; i++) {
        subject_foresee_sources(run->world, targets, i, input->target_count);
        checksum += subject_sum_sources(run->world, targets[i]) * targets[i];
    }
    double time = cpu_time() - start;

    verify(figure, checksum, expected);
    report(figure, time, input->edge_count);
}

static void measure_scattered_lists(trial *run, const graph *input)
{
    handle *shuffled = allocate(input->target_count, sizeof *shuffled);
    for (size_t i = 0; i < input->target_count; i++) {
        size_t place = random_below(&run->random, i + 1);
        shuffled[i] = shuffled[place];
        shuffled[place] = input->targets[i];
    }
    measure_list_sources(run, input, shuffled, "scattered_lists");
    free(shuffled);
}

static void measure_unrelate(trial *run, const graph *input)
{
    double start = cpu_time();
    for (size_t i = 0; i < input->edge_count; i++)
        subject_unrelate(run->world, input->edges[i].source, input->edges[i].target);
    double time = cpu_time() - start;

    verify("unrelate", count_related_sources(run->world, input), 0);
    report("unrelate", time, input->edge_count);
}

void workload_many_to_many(trial *run)
{
    graph input = graph_create(run);
    measure_relate(run, &input);
    measure_has_pair(run, &input);
    measure_list_sources(run, &input, input.targets, "list_sources");
    measure_unrelate(run, &input);
    graph_destroy(&input);
}

void workload_delete_targets(trial *run)
{
    graph input = graph_create(run);
    relate_edges(run->world, input.edges, input.edge_count);

    double start = cpu_time();
    for (size_t i = 0; i < input.target_count; i++)
        subject_delete(run->world, input.targets[i]);
    double time = cpu_time() - start;

    verify("living targets", count_alive(run->world, input.targets, input.target_count), 0);
    verify("living sources", count_alive(run->world, input.sources, input.source_count), run->size);
    verify("edges left", count_related_sources(run->world, &input), 0);
    report("delete_targets", time, input.edge_count);
    graph_destroy(&input);
}

static int compare_handles(const void *left, const void *right)
{
    handle a = *(const handle *)left;
    handle b = *(const handle *)right;
    return (a > b) - (a < b);
}

typedef struct {
    handle team;
    size_t row_count;
    uint64_t checksum;
} join;

/* Deals the targets out among the teams, and works out the join for the first of them. */
static join enrol_targets(trial *run, const graph *input)
{
    handle *teams = spawn_entities(run->world, TEAMS);
    handle *members = allocate(input->target_count, sizeof *members);
    size_t member_count = 0;
    for (size_t i = 0; i < input->target_count; i++) {
        subject_enrol(run->world, input->targets[i], teams[i % TEAMS]);
        if (i % TEAMS == 0)
            members[member_count++] = input->targets[i];
    }
    qsort(members, member_count, sizeof *members, compare_handles);

    join expected = {.team = teams[0]};
    for (size_t i = 0; i < input->edge_count; i++) {
        edge liking = input->edges[i];
        if (bsearch(&liking.target, members, member_count, sizeof *members, compare_handles)) {
            expected.row_count++;
            expected.checksum += liking.source * liking.target;
        }
    }
    free(members);
    free(teams);
    return expected;
}

static void measure_join(trial *run, const join *expected, term_order order, const char *figure)
{
    subject_prepare_join(run->world, expected->team, order);
    verify(figure, subject_join(run->world), expected->checksum);

    uint64_t checksum = 0;
    double start = cpu_time();
    for (size_t i = 0; i < TIMED_JOINS; i++)
        checksum += subject_join(run->world);
    double time = cpu_time() - start;

    verify(figure, checksum, expected->checksum * TIMED_JOINS);
    report(figure, time, expected->row_count * TIMED_JOINS);
}

static void measure_move(trial *run, const graph *input)
{
    subject_prepare_move(run->world);
    subject_move(run->world);

    double start = cpu_time();
    for (size_t i = 0; i < TIMED_MOVES; i++)
        subject_move(run->world);
    double time = cpu_time() - start;

    size_t count = input->source_count + input->target_count;
    size_t arrived =
        count_arrived(run->world, input->sources, input->source_count, 1 + TIMED_MOVES) +
        count_arrived(run->world, input->targets, input->target_count, 1 + TIMED_MOVES);
    verify("move", arrived, count);
    report("move", time, (count + TEAMS) * TIMED_MOVES);
}

/* Each query is made and run once before the clock starts. */
void workload_graph_queries(trial *run)
{
    graph input = graph_create(run);
    join expected = enrol_targets(run, &input);
    relate_edges(run->world, input.edges, input.edge_count);

    measure_scattered_lists(run, &input);
    measure_join(run, &expected, LIKES_FIRST, "join_likes_first");
    measure_join(run, &expected, MEMBER_OF_FIRST, "join_member_of_first");
    measure_move(run, &input);
    graph_destroy(&input);
}
