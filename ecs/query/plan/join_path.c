#include "ecs/query/plan/join_path.h"

#include "ecs/query/path_index.h"
#include "ecs/query/value/compiler.h"

static size_t edge_count(const goal *path)
{
    return path->subject->declared->edges.edge_count;
}

const goal *join_path_find(const agenda *todo, unsigned variable)
{
    variable_set own = variable_bit(variable);
    for (size_t i = 0; i < todo->count; i++) {
        const goal *path = todo->pending[i].subject;
        if (path->kind == GOAL_PATH && (path->mentioned & own) && path->mentioned != own &&
            !(path->mentioned & ~todo->bound) && edge_count(path) > 0)
            return path;
    }
    return NULL;
}

size_t join_path_cost(const goal *path)
{
    return edge_count(path) * PATH_INDEX_STEPS_PER_EDGE;
}

static expression *label_node(compiler *with, path_label wanted, operand end)
{
    path_label *kept = run_alloc(with->run, sizeof *kept);
    expression *node =
        compiler_node(with, EXPRESSION_PATH_LABEL, ECS_SCALAR_NUMBER, (text_place){0}, NULL);
    if (!kept || !node)
        return NULL;
    *kept = wanted;
    node->label = kept;
    node->entity = end;
    node->mentioned = operand_variables(end);
    node->varies = true;
    return node;
}

void join_path_add(query_run *run, const goal *path, unsigned variable, join_terms *terms)
{
    const path_index *index = path_index_create(run, path->subject);
    if (!index)
        return;
    bool scans_source = path->source.variable == variable;
    /* In a forest, the shorter spans are the exact ones. Numbers are easier to search for. */
    bool scans_spans =
        path_index_total_span(index, !scans_source) < path_index_total_span(index, scans_source);
    bool is_backwards = scans_spans != scans_source;
    operand outer = is_backwards ? path->target : path->source;
    operand inner = is_backwards ? path->source : path->target;

    compiler with = {.run = run};
    expression *number = label_node(&with, (path_label){index, is_backwards, LABEL_NUMBER}, inner);
    expression *lowest = label_node(&with, (path_label){index, is_backwards, LABEL_LOWEST}, outer);
    expression *highest =
        label_node(&with, (path_label){index, is_backwards, LABEL_HIGHEST}, outer);
    const expression *tests[] = {
        compiler_apply(&with, "<=", (text_place){0}, lowest, number, NULL),
        compiler_apply(&with, "<=", (text_place){0}, number, highest, NULL)};
    for (size_t i = 0; i < COUNT_OF(tests) && tests[i]; i++)
        join_terms_add(run, variable, tests[i], terms);
    /* Each end of a span is bounded from one side, but needs its turn as an axis all the same. */
    if (scans_spans)
        terms->banded = terms->equated;
}
