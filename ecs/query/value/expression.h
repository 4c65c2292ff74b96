/* Expressions, compiled for one run into a tree whose nodes each compute a whole block. */
#ifndef ECS_QUERY_VALUE_EXPRESSION_H
#define ECS_QUERY_VALUE_EXPRESSION_H

#include "ecs/query/goal.h"
#include "ecs/query/value/kernels.h"

typedef enum {
    EXPRESSION_CONSTANT,
    EXPRESSION_ENTITY, /* `entity` */
    EXPRESSION_FIELD,  /* `field` of what `owner` finds */

    /* These are about `entity`, or else about their one argument. */
    EXPRESSION_TARGET,
    EXPRESSION_DEPTH,
    EXPRESSION_NAME,
    EXPRESSION_PATH_LABEL, /* only a join makes one */

    EXPRESSION_RANDOM,
    EXPRESSION_KERNEL,
    EXPRESSION_TEXT_ORDER,  /* strcmp() of its two arguments */
    EXPRESSION_TEXT_CHOICE, /* if() or coalesce() */
    EXPRESSION_AGGREGATE,
} expression_kind;

typedef enum {
    AGGREGATE_COUNT,
    AGGREGATE_SUM,
    AGGREGATE_AVG,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
} aggregate_kind;

struct expression {
    expression_kind kind;
    ecs_scalar_type type;
    text_place at;
    variable_set mentioned;
    bool varies; /* from row to row, outside any aggregate */
    bool is_equality;
    bool is_bare_name; /* a constant that only makes sense as an entity */
    expression *arguments[3];

    /* BLOCK_ROWS doubles, or for a string or JSON as many pointers, of which NULL is missing. An
     * entity is its handle. */
    void *values;

    ecs_scalar constant;
    operand entity;
    const goal *owner;
    const ecs_field *field;
    definition *relation;
    const struct path_label *label;
    const kernel_entry *operation;
    uint64_t salt;       /* of a random() */
    const goal *ends[2]; /* the owners of what a distance() is between */

    aggregate_kind aggregate;
    expression *next_aggregate;
    double total;
    uint64_t counted;
};

static inline bool type_is_text(ecs_scalar_type type)
{
    return type == ECS_SCALAR_STRING || type == ECS_SCALAR_JSON;
}

/* A missing text comes last. Gives -1, 0 or 1, which unlike the results of strcmp() can serve as
 * the ends of an interval. */
static inline int compare_texts(const char *a, const char *b)
{
    int order = a && b ? strcmp(a, b) : !a - !b;
    return (order > 0) - (order < 0);
}

/* Whether it applies the operator or function of numbers with this name. */
static inline bool expression_is(const expression *node, const char *name)
{
    return node->kind == EXPRESSION_KERNEL && is_same_word(node->operation->name, name);
}

static inline bool expression_is_comparison(const expression *node)
{
    return node->kind == EXPRESSION_KERNEL && node->operation->result == RESULT_TRUTH;
}

/* These give NULL on failure. A test lists in `implied` the goals without which it is false. */
expression *expression_compile(query_run *run, const syntax_expression *syntax);
expression *expression_compile_test(query_run *run, const syntax_expression *syntax,
                                    goal **implied);

/* Compiles the query's select, and gives how many expressions it has listed in `columns`. */
size_t expression_compile_select(query_run *run, expression ***columns);

/* Gives the expression's `values` for the bindings. They last until it is next evaluated. */
const void *expression_evaluate(query_run *run, expression *node, const block *bindings);

/* The field with this name if it holds a number, or NULL. */
const ecs_field *numeric_field(const ecs_definition *type, const char *name);

static inline double field_number(const ecs_field *field, const void *value)
{
    const void *cell = (const char *)value + field->offset;
    if (field->type == ECS_F32)
        return *(const float *)cell;
    double number;
    numbers_load(&number, cell, field_size(field), field->type, 1);
    return number;
}

/* The definition whose value a field's owner finds. */
static inline const definition *owner_type(const goal *owner)
{
    return owner->kind == GOAL_UP ? owner->inherited : owner->subject;
}

/* That value for one binding, or NULL. */
const void *owner_value(query_run *run, const goal *owner, const block *bindings, size_t row);

/* The declared edge that a GOAL_EDGE names in one binding, which need not exist. Both ends are
 * NO_SLOT if either is missing. */
edge owner_edge(const ecs_world *world, const goal *owner, const block *bindings, size_t row);

/* Adds some bindings to each of the run's aggregates, and then gives each its one value. */
void aggregates_add(query_run *run, const block *bindings);
void aggregates_finish(query_run *run);

#endif
