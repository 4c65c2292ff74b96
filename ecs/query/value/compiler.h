/* What the parts of the expression compiler share. Each function gives NULL once the run has
 * failed, and takes NULL for an expression likewise. */
#ifndef ECS_QUERY_VALUE_COMPILER_H
#define ECS_QUERY_VALUE_COMPILER_H

#include "ecs/query/value/expression.h"

typedef struct {
    query_run *run;
    goal **implied; /* NULL where a missing value need not make the whole missing */
    bool is_nested;
    bool may_aggregate;
} compiler;

/* A node over up to three arguments, which may be NULL for none. */
expression *compiler_node(compiler *with, expression_kind kind, ecs_scalar_type type, text_place at,
                          expression *const arguments[3]);
expression *compiler_constant(compiler *with, ecs_scalar value, text_place at);

/* Only compile_any() lets a bare name through, for compiler_as_entity(). */
expression *compile_any(compiler *with, const syntax_expression *syntax);
expression *compile_value(compiler *with, const syntax_expression *syntax);
expression *compiler_as_value(compiler *with, expression *node);
expression *compiler_as_entity(compiler *with, expression *node);

/* Binds a pattern that names one value of an entity. It may be a GOAL_NEVER. */
goal *compile_owner(compiler *with, const syntax_pattern *pattern);
expression *compiler_field(compiler *with, const goal *owner, const ecs_field *field,
                           text_place at);
void compiler_imply(compiler *with, goal *implied);

expression *compile_call(compiler *with, const syntax_expression *call);

/* Checks the types of the arguments, and applies an operator or a function of numbers. */
expression *compiler_apply(compiler *with, const char *name, text_place at, expression *a,
                           expression *b, expression *c);

const char *type_phrase(ecs_scalar_type type);

#endif
