#include "ecs/query/plan/estimate.h"

#include <math.h>

enum {
    CLOSURE_SAMPLE = 1024,
    SAMPLED_STARTS = 3,
    SHALLOW_CLOSURE = 64,
    TABLE_SAMPLE = 64,
    TYPICAL_PATH_FACTOR = 8,
    TYPICAL_DEGREE = 8, /* over all relations together */
};

static const approach impossible = {.rows = INFINITY};

double estimate_holders(const ecs_world *world, const definition *component)
{
    size_t count = 0;
    size_t tables = 0;
    LIST_EACH (node, &component->columns) {
        size_t rows = CONTAINER_OF(node, table_column, siblings)->owner->count;
        /* Empty ones are not counted, as a world that was loaded has others. */
        if (rows > 0 && tables++ == TABLE_SAMPLE)
            return sqrt((double)count * (double)world->entities.alive);
        count += rows;
    }
    return (double)count;
}

static bool is_known(operand end, variable_set bound)
{
    return !operand_is_any(end) && !(operand_variables(end) & ~bound);
}

static bool is_open(operand end, variable_set bound)
{
    return (operand_variables(end) & ~bound) != 0;
}

/* A query of one term has no choice to make, so a sample would only be shown. */
static bool is_worth_a_sample(const query_run *run, const goal *path)
{
    return run->options.explain || run->root->children != path || path->next;
}

static double most_reached(direction way)
{
    return (double)direction_roster((direction){way.relation, !way.is_backwards})->count;
}

/* What is larger than the sample is taken to be all that it could be. */
static double sample_closure(query_run *run, direction way, uint32_t start, size_t sample)
{
    run_store *scratch = run_new_store(run);
    if (scratch)
        walk_closure(run, way, start, NO_SLOT, sample, &scratch->slots);
    return scratch && scratch->slots.count < sample ? (double)scratch->slots.count
                                                    : most_reached(way);
}

static double count_closure(query_run *run, goal *path, direction way, uint32_t start)
{
    if (!is_worth_a_sample(run, path))
        return most_reached(way);
    if (!path->is_counted)
        path->count = sample_closure(run, way, start, CLOSURE_SAMPLE);
    path->is_counted = true;
    return path->count;
}

static double typical_degree(direction way)
{
    if (!way.relation)
        return TYPICAL_DEGREE;
    const graph *edges = &way.relation->declared->edges;
    size_t halves = edges->edge_count * (edges->symmetric ? 2 : 1);
    return (double)halves / (double)size_max(direction_roster(way)->count, 1);
}

/* Most graphs are shallow. A few walks show up one that is not, where listing each entity's closure
 * would be quadratic. As many pairs are joined either way, so one count serves for both. */
static double typical_closure(query_run *run, goal *path, direction way)
{
    const u32_array *starts = direction_roster(way);
    if (!path->is_counted && starts->count > CLOSURE_SAMPLE && is_worth_a_sample(run, path)) {
        for (size_t i = 0; i < SAMPLED_STARTS; i++) {
            uint32_t start = starts->items[(2 * i + 1) * starts->count / SAMPLED_STARTS / 2];
            path->count += sample_closure(run, way, start, SHALLOW_CLOSURE) / SAMPLED_STARTS;
        }
        path->is_counted = true;
    }
    return fmin(fmax(path->count, typical_degree(way) * TYPICAL_PATH_FACTOR),
                (double)run->world->entities.alive);
}

static approach follow(query_run *run, goal *subject, operand from, operand to, direction way)
{
    bool is_path = subject->kind == GOAL_PATH;
    approach found = {.kind = is_path ? STEP_REACH : STEP_FOLLOW,
                      .variable = to.variable,
                      .from = from,
                      .way = way,
                      .settles_goal = true};
    if (from.variable != NO_VARIABLE)
        found.rows = is_path ? typical_closure(run, subject, way) : typical_degree(way);
    else if (is_path)
        found.rows = count_closure(run, subject, way, from.slot);
    else
        found.rows = (double)direction_degree(run->world, way, from.slot);
    return found;
}

static approach from_roster(const goal *subject, operand end, operand other, direction way,
                            variable_set bound)
{
    if (!way.relation || !is_open(end, bound))
        return impossible;
    return (approach){.rows = (double)direction_roster(way)->count,
                      .kind = STEP_ROSTER,
                      .variable = end.variable,
                      .way = way,
                      .settles_goal = subject->kind == GOAL_EDGE && operand_is_any(other)};
}

static approach estimate_edge(query_run *run, goal *subject, variable_set bound,
                              variable_set needed)
{
    direction forwards = {subject->subject, false};
    direction backwards = {subject->subject, true};
    if (is_known(subject->source, bound) && is_open(subject->target, bound))
        return follow(run, subject, subject->source, subject->target, forwards);
    if (is_known(subject->target, bound) && is_open(subject->source, bound))
        return follow(run, subject, subject->target, subject->source, backwards);
    approach sources = from_roster(subject, subject->source, subject->target, forwards, bound);
    approach targets = from_roster(subject, subject->target, subject->source, backwards, bound);
    /* Walks that need not keep where they started share their work; see walk_further(). */
    bool needs_source = operand_variables(subject->source) & needed;
    bool needs_target = operand_variables(subject->target) & needed;
    if (subject->kind == GOAL_PATH && needs_source != needs_target)
        return needs_source ? targets : sources;
    return targets.rows < sources.rows ? targets : sources;
}

static approach estimate_same(const goal *subject, variable_set bound)
{
    bool knows_source = is_known(subject->source, bound);
    operand from = knows_source ? subject->source : subject->target;
    operand to = knows_source ? subject->target : subject->source;
    if (!is_known(from, bound) || !is_open(to, bound))
        return impossible;
    return (approach){1, STEP_COPY, to.variable, from, .settles_goal = true};
}

static approach estimate_component(const query_run *run, goal *subject, variable_set bound)
{
    if (!is_open(subject->source, bound))
        return impossible;
    if (!subject->is_counted)
        subject->count = estimate_holders(run->world, subject->subject);
    subject->is_counted = true;
    return (approach){subject->count, STEP_TABLES, subject->source.variable};
}

// NOLINTBEGIN(misc-no-recursion): see run.h

/* A branch is taken to find as many rows as its best first step does. */
static double estimate_branch(query_run *run, goal *branch, variable_set bound)
{
    if (branch->kind == GOAL_NEVER)
        return 0;
    if (!goal_is_conjunction(branch))
        return estimate_goal(run, branch, bound, 0, 0).rows;
    double fewest = INFINITY;
    for (goal *child = branch->children; child; child = child->next)
        fewest = fmin(fewest, estimate_branch(run, child, bound));
    return fewest;
}

static approach estimate_either(query_run *run, goal *subject, variable_set bound,
                                variable_set wanted)
{
    double everyone = (double)run->world->entities.alive;
    approach found = {.kind = STEP_UNION, .settles_goal = true};
    for (goal *branch = subject->children; branch; branch = branch->next) {
        double rows = branch->mentioned & ~bound ? estimate_branch(run, branch, bound) : 1;
        /* What a branch says nothing of, it has to bind to every entity. */
        found.rows += fmin(rows, everyone) * (wanted & ~branch->exposed ? everyone : 1);
    }
    return found;
}

approach estimate_goal(query_run *run, goal *subject, variable_set bound, variable_set wanted,
                       variable_set needed)
{
    switch (subject->kind) {
    case GOAL_SAME:
        return estimate_same(subject, bound);
    case GOAL_COMPONENT:
        return estimate_component(run, subject, bound);
    case GOAL_EDGE:
    case GOAL_PATH:
    case GOAL_UP:
        return estimate_edge(run, subject, bound, needed);
    case GOAL_EITHER:
        return estimate_either(run, subject, bound, wanted);
    default:
        return impossible;
    }
}

// NOLINTEND(misc-no-recursion)
