/* The runs that read: matching entities, selected values and aggregates. */
#include <math.h>

#include "ecs/query/order.h"
#include "ecs/query/plan/plan.h"

typedef struct {
    ecs_entities_visitor visit;
    void *context;
} entity_receiver;

static void deliver_entities(query_run *run, const block *bindings)
{
    const entity_receiver *to = run->receiver;
    ecs_entity gathered[BLOCK_ROWS];
    const ecs_entity *entities = gathered;
    if (block_is_dense(bindings, THIS_VARIABLE))
        entities = table_handles(bindings->rows) + bindings->first_row;
    for (size_t row = 0; entities == gathered && row < bindings->count; row++)
        gathered[row] = handle_at(&run->world->entities, bindings->columns[THIS_VARIABLE][row]);
    if (!to->visit(to->context, entities, bindings->count))
        run->is_satisfied = true;
}

ecs_status ecs_query_each(ecs_query *query, const ecs_query_options *options,
                          ecs_entities_visitor visit, void *context)
{
    query_run run;
    run_begin(&run, query, options);
    order_deliver(&run, variable_bit(THIS_VARIABLE), deliver_entities,
                  &(entity_receiver){visit, context});
    return run_end(&run);
}

typedef struct {
    expression **columns;
    ecs_scalar *values;
    size_t count;
    variable_set mentioned;
    ecs_values_visitor visit;
    void *context;
} selection;

static ecs_scalar scalar_at(const expression *node, size_t row)
{
    if (type_is_text(node->type)) {
        const char *text = ((const char *const *)node->values)[row];
        return (ecs_scalar){text ? node->type : ECS_SCALAR_MISSING, .text = text};
    }
    double number = ((const double *)node->values)[row];
    if (isnan(number))
        return (ecs_scalar){ECS_SCALAR_MISSING};
    if (node->type == ECS_SCALAR_ENTITY)
        return (ecs_scalar){node->type, .entity = (ecs_entity)(int64_t)number};
    return node->type == ECS_SCALAR_BOOL ? (ecs_scalar){node->type, .truth = number > 0}
                                         : (ecs_scalar){node->type, .number = number};
}

static void deliver_values(query_run *run, const block *bindings)
{
    const selection *chosen = run->receiver;
    for (size_t i = 0; i < chosen->count; i++)
        expression_evaluate(run, chosen->columns[i], bindings);
    for (size_t row = 0; row < bindings->count && run_goes_on(run); row++) {
        for (size_t i = 0; i < chosen->count; i++)
            chosen->values[i] = scalar_at(chosen->columns[i], row);
        run->is_satisfied = !chosen->visit(chosen->context, chosen->values, chosen->count);
    }
}

static void compile_selection(query_run *run, selection *chosen)
{
    chosen->count = expression_compile_select(run, &chosen->columns);
    chosen->values = run_alloc(run, chosen->count * sizeof *chosen->values);
    for (size_t i = 0; i < chosen->count; i++)
        chosen->mentioned |= chosen->columns[i]->mentioned;
}

static void deliver_aggregates(query_run *run, selection *chosen, variable_set variables)
{
    order_check(run);
    variable_set nullable = variables & ~variable_bit(THIS_VARIABLE);
    run->plan = plan_delivery(run, (plan_request){&run->root, 1, 0, variables, nullable});
    run->deliver = aggregates_add;
    plan_start(run, run->plan);
    aggregates_finish(run);

    page window = page_of(run);
    size_t skipped;
    run->receiver = chosen;
    if (run_is_sound(run) && page_take(&window, 1, &skipped) > 0)
        deliver_values(run, &no_bindings);
}

ecs_status ecs_query_select(ecs_query *query, const ecs_query_options *options,
                            ecs_values_visitor visit, void *context)
{
    query_run run;
    run_begin(&run, query, options);
    run.is_selecting = true;
    selection chosen = {.visit = visit, .context = context};
    compile_selection(&run, &chosen);

    /* A query that is all about other variables is not repeated for every entity as $this. */
    variable_set variables = plan_top_variables(&run) | chosen.mentioned;
    if (!variables)
        variables = variable_bit(THIS_VARIABLE);
    if (run.aggregates)
        deliver_aggregates(&run, &chosen, variables);
    else
        order_deliver(&run, variables, deliver_values, &chosen);
    return run_end(&run);
}
