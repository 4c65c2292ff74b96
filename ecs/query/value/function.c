/* Compiling calls: of operators, of functions that read the world, and of aggregates. */
#include "ecs/base/spelling.h"
#include "ecs/query/value/compiler.h"

// NOLINTBEGIN(misc-no-recursion): see run.h

static bool check_arity(compiler *with, const syntax_expression *call, size_t fewest, size_t most)
{
    size_t count = syntax_list_length(call->arguments);
    if (count >= fewest && count <= most)
        return true;
    size_t wanted = count < fewest ? fewest : most;
    const char *bound = count < fewest ? "at least " : "at most ";
    return run_refuse(with->run, call->name.at, "%s() takes %s%zu argument%s, not %zu",
                      call->name.text, fewest == most ? "" : bound, wanted, wanted == 1 ? "" : "s",
                      count);
}

/* A node about the entity that `subject` gives, or about $this if that is NULL. */
static expression *about_entity(compiler *with, const syntax_expression *call,
                                const syntax_expression *subject, expression_kind kind,
                                ecs_scalar_type type)
{
    syntax_expression self = {.kind = SYNTAX_REF, .ref = call->ref};
    expression *entity = compiler_as_entity(with, compile_any(with, subject ? subject : &self));
    if (entity && entity->type != ECS_SCALAR_ENTITY && entity->type != ECS_SCALAR_MISSING)
        run_refuse(with->run, entity->at, "%s() is about an entity, and this is %s",
                   call->name.text, type_phrase(entity->type));
    expression *node = compiler_node(with, kind, type, call->name.at, (expression *[3]){entity});
    if (node && entity && entity->kind == EXPRESSION_ENTITY) {
        node->entity = entity->entity;
        node->arguments[0] = NULL;
    }
    return node;
}

static expression *compile_graph_function(compiler *with, const syntax_expression *call)
{
    bool is_depth = strcmp(call->name.text, "depth") == 0;
    if (!check_arity(with, call, 1, 2))
        return NULL;
    const syntax_pattern *pattern = call->arguments->pattern;
    const goal *edges = goal_bind_pattern(with->run, pattern);
    if (!edges || edges->kind == GOAL_NEVER)
        return compiler_constant(with, (ecs_scalar){ECS_SCALAR_MISSING}, call->name.at);

    definition *relation = edges->subject;
    bool is_suitable = relation && edges->kind == GOAL_EDGE && pattern->argument_count == 0 &&
                       !pattern->is_transitive &&
                       (is_depth ? relation->declared->view.acyclic : relation->view.exclusive);
    if (!is_suitable)
        run_refuse(with->run, pattern->name.at, "%s() needs the name of an %s relation",
                   call->name.text, is_depth ? "acyclic" : "exclusive");
    expression *node = about_entity(with, call, call->arguments->next,
                                    is_depth ? EXPRESSION_DEPTH : EXPRESSION_TARGET,
                                    is_depth ? ECS_SCALAR_NUMBER : ECS_SCALAR_ENTITY);
    if (node)
        node->relation = relation;
    return node;
}

static expression *compile_name(compiler *with, const syntax_expression *call)
{
    return check_arity(with, call, 0, 1)
               ? about_entity(with, call, call->arguments, EXPRESSION_NAME, ECS_SCALAR_STRING)
               : NULL;
}

/* The number depends on the seed, the entity and the call, so not on the order of iteration. */
static expression *compile_random(compiler *with, const syntax_expression *call)
{
    expression *node = check_arity(with, call, 0, 0)
                           ? about_entity(with, call, NULL, EXPRESSION_RANDOM, ECS_SCALAR_NUMBER)
                           : NULL;
    with->run->unsteady = &call->name.at;
    if (node)
        node->salt = call->ordinal;
    return node;
}

static bool is_numeric(const ecs_field *field)
{
    return field->type > ECS_BOOL && field->type < ECS_STRING;
}

const ecs_field *numeric_field(const ecs_definition *type, const char *name)
{
    const ecs_field *field = fields_find(type->fields, type->field_count, name);
    return field && is_numeric(field) ? field : NULL;
}

static bool is_axis(const char *name)
{
    return name[0] >= 'x' && name[0] <= 'z' && !name[1];
}

/* Over the fields x, y and z that both have; or if there is no x, over all that both have. */
static expression *compile_distance(compiler *with, const syntax_expression *call)
{
    text_place at = call->name.at;
    if (!check_arity(with, call, 2, 2))
        return NULL;
    const goal *from = compile_owner(with, call->arguments->pattern);
    const goal *to = compile_owner(with, call->arguments->next->pattern);
    if (!from || !to || from->kind == GOAL_NEVER || to->kind == GOAL_NEVER)
        return compiler_constant(with, (ecs_scalar){ECS_SCALAR_MISSING}, at);

    const ecs_definition *type = &owner_type(from)->view;
    bool has_axes = numeric_field(type, "x") != NULL;
    expression *sum = NULL;
    for (size_t i = 0; i < type->field_count; i++) {
        const ecs_field *here = &type->fields[i];
        const ecs_field *there = numeric_field(&owner_type(to)->view, here->name);
        if (!is_numeric(here) || !there || (has_axes && !is_axis(here->name)))
            continue;
        sum = compiler_apply(with, sum ? "(a-b)^2+c" : "(a-b)^2", at,
                             compiler_field(with, from, here, at),
                             compiler_field(with, to, there, at), sum);
    }
    if (!sum)
        run_refuse(with->run, at, "distance() needs two values that share numeric fields");
    expression *distance = compiler_apply(with, "sqrt", at, sum, NULL, NULL);
    if (distance) {
        distance->ends[0] = from;
        distance->ends[1] = to;
    }
    return distance;
}

static expression *compile_aggregate(compiler *with, const syntax_expression *call,
                                     aggregate_kind kind)
{
    query_run *run = with->run;
    if (!with->may_aggregate)
        run_refuse(run, call->name.at, "the aggregate %s() belongs in select, outside any other",
                   call->name.text);
    if (!check_arity(with, call, kind != AGGREGATE_COUNT, 1))
        return NULL;
    expression *input = call->arguments ? expression_compile(run, call->arguments) : NULL;
    if (input && kind != AGGREGATE_COUNT && type_is_text(input->type))
        run_refuse(run, input->at, "%s() works on numbers, and this is %s", call->name.text,
                   type_phrase(input->type));

    ecs_scalar_type type = input && kind >= AGGREGATE_MIN ? input->type : ECS_SCALAR_NUMBER;
    expression *node =
        compiler_node(with, EXPRESSION_AGGREGATE, type, call->name.at, (expression *[3]){input});
    if (!node)
        return NULL;
    node->varies = false;
    node->aggregate = kind;
    node->next_aggregate = run->aggregates;
    run->aggregates = node;
    return node;
}

static expression *compile_kernel(compiler *with, const syntax_expression *call,
                                  const kernel_entry *entry)
{
    if (!check_arity(with, call, entry->arity, entry->folds ? SIZE_MAX : entry->arity))
        return NULL;
    /* A comparison within another expression is false, not missing, without its fields. */
    compiler inner = *with;
    if (entry->result == RESULT_CHOICE || (entry->result == RESULT_TRUTH && with->is_nested))
        inner.implied = NULL;
    inner.is_nested = true;

    expression *arguments[3] = {0};
    const syntax_expression *next = call->arguments;
    for (size_t i = 0; next && i < entry->arity; i++, next = next->next)
        arguments[i] = compile_any(&inner, next);
    expression *result =
        compiler_apply(with, entry->name, call->name.at, arguments[0], arguments[1], arguments[2]);
    for (; next; next = next->next)
        result = compiler_apply(with, entry->name, call->name.at, result, compile_any(&inner, next),
                                NULL);
    return result;
}

static const struct {
    const char *name;
    expression *(*compile)(compiler *with, const syntax_expression *call);
} world_functions[] = {
    {"depth", compile_graph_function}, {"target", compile_graph_function}, {"name", compile_name},
    {"random", compile_random},        {"distance", compile_distance},
};

/* In the order of aggregate_kind. */
static const char *const aggregate_names[] = {"count", "sum", "avg", "min", "max"};

static void refuse_unknown(compiler *with, const syntax_expression *call)
{
    const char *name = call->name.text;
    if (registry_find(&with->run->world->definitions, name) || strcmp(name, "up") == 0) {
        run_refuse(with->run, call->name.at, "expected a field after %s(...), as in %s(...).x",
                   name, name);
        return;
    }
    spelling search = spelling_begin(name);
    for (const kernel_entry *entry = kernels; entry->name; entry++)
        spelling_consider(&search, entry->name);
    for (size_t i = 0; i < COUNT_OF(world_functions); i++)
        spelling_consider(&search, world_functions[i].name);
    for (size_t i = 0; i < COUNT_OF(aggregate_names); i++)
        spelling_consider(&search, aggregate_names[i]);
    run_refuse(with->run, call->name.at, "there is no function %.255s()", name);
    world_suggest(with->run->world, &search);
}

expression *compile_call(compiler *with, const syntax_expression *call)
{
    const char *name = call->name.text;
    const kernel_entry *entry = kernel_find(name);
    if (entry && !(entry->folds && entry->result == RESULT_NUMBER &&
                   syntax_list_length(call->arguments) == 1))
        return compile_kernel(with, call, entry);
    for (size_t i = 0; i < COUNT_OF(aggregate_names); i++) {
        if (is_same_word(aggregate_names[i], name))
            return compile_aggregate(with, call, (aggregate_kind)i);
    }
    for (size_t i = 0; i < COUNT_OF(world_functions); i++) {
        if (is_same_word(world_functions[i].name, name))
            return world_functions[i].compile(with, call);
    }
    refuse_unknown(with, call);
    return NULL;
}

// NOLINTEND(misc-no-recursion)
