/* Ordering entities by depth with a counting sort. */
#include "ecs/query/order.h"
#include "ecs/query/plan/plan.h"

typedef struct {
    expression *depth;
    run_store *found; /* a slot and its depth, for each */
    uint32_t deepest;
} depth_collector;

bool order_is_by_depth(const query_syntax *syntax)
{
    const syntax_expression *key = syntax->order_by;
    if (!key || key->next || key->kind != SYNTAX_CALL || strcmp(key->name.text, "depth") != 0 ||
        !key->arguments)
        return false;
    const syntax_expression *subject = key->arguments->next;
    return !subject || (subject->kind == SYNTAX_REF && subject->ref.kind == REF_VARIABLE &&
                        subject->ref.variable == THIS_VARIABLE);
}

static void collect(query_run *run, const block *bindings)
{
    depth_collector *collector = run->receiver;
    const double *depths = expression_evaluate(run, collector->depth, bindings);
    uint32_t *pairs = run_extend(run, collector->found, bindings->count * 2 * sizeof *pairs);
    for (size_t row = 0; pairs && row < bindings->count; row++) {
        uint32_t depth = depths[row] > 0 ? (uint32_t)depths[row] : 0;
        pairs[row * 2] = bindings->columns[THIS_VARIABLE][row];
        pairs[row * 2 + 1] = depth;
        collector->deepest = depth > collector->deepest ? depth : collector->deepest;
    }
}

depth_levels order_by_depth(query_run *run, goal *const *goals, size_t goal_count)
{
    const syntax_expression *key = run->query->syntax.order_by;
    depth_collector collector = {expression_compile(run, key), run_new_store(run)};
    run->plan = plan_delivery(
        run, (plan_request){goals, goal_count, .needed = variable_bit(THIS_VARIABLE)});
    run->deliver = collect;
    run->receiver = &collector;
    plan_start(run, run->plan);
    run->receiver = NULL;
    if (!run_is_sound(run))
        return (depth_levels){0};

    const uint32_t *pairs = (const void *)collector.found->bytes.items;
    size_t count = collector.found->bytes.count / (2 * sizeof *pairs);
    size_t level_count = (size_t)collector.deepest + 1;
    uint32_t *slots = run_alloc(run, count * sizeof *slots);
    uint32_t *ends = run_zeroed(run, (level_count + 1) * sizeof *ends);
    if (!slots || !ends)
        return (depth_levels){0};

    /* Each level's count becomes its start, and filling the level then moves that to its end. */
    uint32_t flip = key->is_descending ? collector.deepest : 0;
    for (size_t i = 0; i < count; i++)
        ends[(flip ? flip - pairs[i * 2 + 1] : pairs[i * 2 + 1]) + 1]++;
    for (size_t level = 1; level < level_count; level++)
        ends[level] += ends[level - 1];
    for (size_t i = 0; i < count; i++)
        slots[ends[flip ? flip - pairs[i * 2 + 1] : pairs[i * 2 + 1]]++] = pairs[i * 2];
    return (depth_levels){slots, ends, level_count};
}
