/* Compiling the leaves of an expression: constants, entities and fields. */
#include <math.h>

#include "ecs/base/spelling.h"
#include "ecs/query/value/compiler.h"

const char *type_phrase(ecs_scalar_type type)
{
    static const char *const phrases[] = {
        [ECS_SCALAR_MISSING] = "nothing",  [ECS_SCALAR_NUMBER] = "a number",
        [ECS_SCALAR_FLOAT] = "a number",   [ECS_SCALAR_BOOL] = "true or false",
        [ECS_SCALAR_ENTITY] = "an entity", [ECS_SCALAR_STRING] = "a string",
        [ECS_SCALAR_JSON] = "JSON",
    };
    return phrases[type];
}

expression *compiler_node(compiler *with, expression_kind kind, ecs_scalar_type type, text_place at,
                          expression *const arguments[3])
{
    expression *node = run_alloc(with->run, sizeof *node);
    char *values = run_alloc(with->run, BLOCK_ROWS * sizeof(double) + CACHE_LINE);
    if (!node || !values)
        return NULL;
    *node = (expression){.kind = kind, .type = type, .at = at, .entity = ANY_OPERAND};
    node->values = values + (-(uintptr_t)values & (CACHE_LINE - 1));
    for (size_t i = 0; arguments && i < COUNT_OF(node->arguments) && arguments[i]; i++) {
        node->arguments[i] = arguments[i];
        node->mentioned |= arguments[i]->mentioned;
        node->varies |= arguments[i]->varies;
    }
    return node;
}

static void mention(expression *node, operand end)
{
    node->mentioned |= operand_variables(end);
    node->varies |= end.variable != NO_VARIABLE;
}

expression *compiler_constant(compiler *with, ecs_scalar value, text_place at)
{
    expression *node = compiler_node(with, EXPRESSION_CONSTANT, value.type, at, NULL);
    if (!node)
        return NULL;
    node->constant = value;
    double number = value.type == ECS_SCALAR_MISSING ? NAN : value.number;
    if (value.type == ECS_SCALAR_BOOL || value.type == ECS_SCALAR_ENTITY)
        number = value.type == ECS_SCALAR_BOOL ? value.truth : (double)value.entity;
    if (type_is_text(value.type))
        *(const char **)node->values = value.text;
    else
        *(double *)node->values = number;
    values_repeat_first(node->values, BLOCK_ROWS);
    return node;
}

static expression *missing(compiler *with, text_place at)
{
    return compiler_constant(with, (ecs_scalar){ECS_SCALAR_MISSING}, at);
}

static expression *entity_node(compiler *with, bool exists, operand entity, text_place at)
{
    if (!exists)
        return missing(with, at);
    expression *node = compiler_node(with, EXPRESSION_ENTITY, ECS_SCALAR_ENTITY, at, NULL);
    if (node) {
        node->entity = entity;
        mention(node, entity);
    }
    return node;
}

expression *compiler_as_entity(compiler *with, expression *node)
{
    if (!node || node->kind != EXPRESSION_CONSTANT || node->type == ECS_SCALAR_MISSING)
        return node;
    operand entity;
    bool exists = operand_from_scalar(with->run, &node->constant, node->at, &entity);
    return entity_node(with, exists, entity, node->at);
}

expression *compiler_as_value(compiler *with, expression *node)
{
    if (!node || !node->is_bare_name)
        return node;
    run_refuse(with->run, node->at,
               "expected a value, such as Health.hp or a \"string\", and not the bare word %.255s",
               node->constant.text);
    return NULL;
}

static expression *compile_ref(compiler *with, const syntax_ref *ref)
{
    if (ref->kind == REF_VARIABLE && with->run->args[ref->variable])
        return compiler_constant(with, *with->run->args[ref->variable], ref->at);
    if (ref->kind == REF_NAME) {
        expression *name =
            compiler_constant(with, (ecs_scalar){ECS_SCALAR_STRING, .text = ref->name}, ref->at);
        if (name)
            name->is_bare_name = true;
        return name;
    }
    operand entity;
    bool exists = operand_bind(with->run, ref, &entity);
    return entity_node(with, exists, entity, ref->at);
}

void compiler_imply(compiler *with, goal *implied)
{
    if (with->implied) {
        implied->next = *with->implied;
        *with->implied = implied;
    }
}

goal *compile_owner(compiler *with, const syntax_pattern *pattern)
{
    query_run *run = with->run;
    goal *owner = goal_bind_pattern(run, pattern);
    if (!owner || owner->kind == GOAL_NEVER)
        return owner;
    bool has_source = !operand_is_any(owner->source) &&
                      (owner->source.variable == NO_VARIABLE ||
                       owner->source.variable < run->query->syntax.variable_count);
    bool has_target = owner->kind != GOAL_EDGE || !operand_is_any(owner->target) ||
                      (owner->subject && owner->subject->view.exclusive);
    if (!owner->subject || pattern->is_transitive || !has_source || !has_target) {
        run_refuse(run, pattern->name.at,
                   "a value comes from one component or edge, as in Health($x) or Likes(bob)");
        return NULL;
    }
    compiler_imply(with, owner);
    return owner;
}

expression *compiler_field(compiler *with, const goal *owner, const ecs_field *field, text_place at)
{
    static const ecs_scalar_type special_types[ECS_TYPE_COUNT] = {
        [ECS_BOOL] = ECS_SCALAR_BOOL,
        [ECS_F32] = ECS_SCALAR_FLOAT,
        [ECS_STRING] = ECS_SCALAR_STRING,
        [ECS_JSON] = ECS_SCALAR_JSON,
    };
    ecs_scalar_type type =
        special_types[field->type] ? special_types[field->type] : ECS_SCALAR_NUMBER;
    expression *node = compiler_node(with, EXPRESSION_FIELD, type, at, NULL);
    if (node) {
        node->owner = owner;
        node->field = field;
        mention(node, owner->source);
        mention(node, owner->target);
    }
    return node;
}

static expression *compile_field(compiler *with, const syntax_expression *syntax)
{
    text_place at = syntax->pattern->name.at;
    const goal *owner = compile_owner(with, syntax->pattern);
    if (!owner || owner->kind == GOAL_NEVER)
        return missing(with, at);

    const ecs_definition *type = &owner_type(owner)->view;
    const ecs_field *field = fields_find(type->fields, type->field_count, syntax->name.text);
    if (field)
        return compiler_field(with, owner, field, at);
    if (run_is_lenient(with->run))
        return missing(with, at);
    spelling search = spelling_begin(syntax->name.text);
    for (size_t i = 0; i < type->field_count; i++)
        spelling_consider(&search, type->fields[i].name);
    run_refuse(with->run, syntax->name.at, "%s has no field \"%.255s\"", type->name,
               syntax->name.text);
    world_suggest(with->run->world, &search);
    return NULL;
}

// NOLINTBEGIN(misc-no-recursion): see run.h

expression *compile_any(compiler *with, const syntax_expression *syntax)
{
    const ecs_query_options *options = &with->run->options;
    text_place at = syntax->name.at;
    if (!run_is_sound(with->run))
        return NULL;
    switch (syntax->kind) {
    case SYNTAX_LITERAL:
        return compiler_constant(with, syntax->literal, at);
    case SYNTAX_REF:
        return compile_ref(with, &syntax->ref);
    case SYNTAX_FIELD:
        return compile_field(with, syntax);
    case SYNTAX_CONTEXT:
        with->run->reads_context = true;
        return options->lookup
                   ? compiler_constant(
                         with, options->lookup(options->lookup_context, syntax->name.text), at)
                   : missing(with, at);
    case SYNTAX_DT:
        with->run->unsteady = &syntax->name.at;
        return compiler_constant(with, (ecs_scalar){ECS_SCALAR_NUMBER, .number = options->dt}, at);
    default:
        return compile_call(with, syntax);
    }
}

expression *compile_value(compiler *with, const syntax_expression *syntax)
{
    return compiler_as_value(with, compile_any(with, syntax));
}

// NOLINTEND(misc-no-recursion)

expression *expression_compile(query_run *run, const syntax_expression *syntax)
{
    return compile_value(&(compiler){.run = run}, syntax);
}

size_t expression_compile_select(query_run *run, expression ***columns)
{
    const syntax_expression *first = run->query->syntax.select;
    size_t count = syntax_list_length(first);
    expression **compiled = *columns = run_alloc(run, count * sizeof(expression *));
    for (const syntax_expression *next = first; next && run_is_sound(run); next = next->next)
        *compiled++ = compile_value(&(compiler){.run = run, .may_aggregate = true}, next);
    for (size_t i = 0; run->aggregates && i < count && run_is_sound(run); i++) {
        if ((*columns)[i]->varies)
            run_refuse(run, (*columns)[i]->at,
                       "this has a value for each row, so it cannot stand beside an aggregate");
    }
    return run_is_sound(run) ? count : 0;
}

expression *expression_compile_test(query_run *run, const syntax_expression *syntax, goal **implied)
{
    expression *test = compile_value(&(compiler){.run = run, .implied = implied}, syntax);
    if (!test || test->type == ECS_SCALAR_BOOL || test->type == ECS_SCALAR_MISSING)
        return test;
    run_refuse(run, test->at, "expected a comparison, and this is %s", type_phrase(test->type));
    return NULL;
}
