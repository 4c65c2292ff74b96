#include "ecs/query/value/congruence.h"

#include <math.h>

#include "ecs/query/value/compiler.h"

enum {
    DEEPEST_SUM = 4, /* as each level is copied */
};

/* Up to here, sums of a few whole numbers are not rounded. */
#define LARGEST_EXACT 0x1p51

static bool is_sum(const expression *node)
{
    return expression_is(node, "+") || expression_is(node, "-");
}

// NOLINTBEGIN(misc-no-recursion): see run.h

/* The greatest magnitude that it can have, if it is surely a whole number; or else infinity. */
static double whole_magnitude(const expression *node)
{
    if (node->kind == EXPRESSION_CONSTANT && !type_is_text(node->type)) {
        double number = *(const double *)node->values;
        return number == trunc(number) ? fabs(number) : INFINITY;
    }
    if (node->kind == EXPRESSION_FIELD && node->type == ECS_SCALAR_NUMBER) /* which no f32 is */
        return field_size(node->field) <= sizeof(uint32_t) ? 0x1p32 : INFINITY;
    if (expression_is(node, "negate"))
        return whole_magnitude(node->arguments[0]);
    if (!is_sum(node) && !expression_is(node, "*"))
        return INFINITY;
    double a = whole_magnitude(node->arguments[0]);
    double b = whole_magnitude(node->arguments[1]);
    return is_sum(node) ? a + b : fmax(a, 1) * fmax(b, 1);
}

/* A sum is what is of one variable, plus what is of the others. */
typedef struct {
    expression *own;
    expression *others;
} shares;

/* Both are NULL if some term is of both. */
static shares split(compiler *with, expression *sum, variable_set own, int depth)
{
    if (sum->mentioned == own || !(sum->mentioned & own)) {
        expression *zero = compiler_constant(with, (ecs_scalar){ECS_SCALAR_NUMBER}, sum->at);
        return sum->mentioned == own ? (shares){sum, zero} : (shares){zero, sum};
    }
    if (!is_sum(sum) || depth == DEEPEST_SUM)
        return (shares){0};
    shares a = split(with, sum->arguments[0], own, depth + 1);
    shares b = split(with, sum->arguments[1], own, depth + 1);
    if (!a.own || !b.own)
        return (shares){0};
    const char *symbol = sum->operation->name;
    return (shares){compiler_apply(with, symbol, sum->at, a.own, b.own, NULL),
                    compiler_apply(with, symbol, sum->at, a.others, b.others, NULL)};
}

// NOLINTEND(misc-no-recursion)

/* Unlike a remainder, it is the same for all numbers that are congruent, whatever their signs. */
static expression *residue(compiler *with, expression *number, expression *modulus)
{
    text_place at = modulus->at;
    expression *remainder = compiler_apply(with, "%", at, number, modulus, NULL);
    return compiler_apply(with, "%", at, compiler_apply(with, "+", at, remainder, modulus, NULL),
                          modulus, NULL);
}

static bool is_exact_remainder(const expression *node)
{
    return expression_is(node, "%") && !node->arguments[1]->varies &&
           whole_magnitude(node->arguments[0]) <= LARGEST_EXACT &&
           whole_magnitude(node->arguments[1]) <= LARGEST_EXACT;
}

/* Where the test holds, its other side is a remainder too, and so is whole and small. */
const expression *congruence_key(query_run *run, const expression *test, variable_set own)
{
    if (!expression_is(test, "=="))
        return NULL;
    size_t side = test->arguments[0]->mentioned & own ? 0 : 1;
    const expression *remainder = test->arguments[side];
    expression *wanted = test->arguments[1 - side];
    if (remainder->mentioned == own || (wanted->mentioned & own) || !is_exact_remainder(remainder))
        return NULL;

    compiler with = {.run = run};
    shares terms = split(&with, remainder->arguments[0], own, 0);
    if (!terms.own)
        return NULL;
    expression *modulus = remainder->arguments[1];
    expression *rest = compiler_apply(&with, "-", test->at, wanted, terms.others, NULL);
    expression *left = residue(&with, terms.own, modulus);
    return compiler_apply(&with, "==", test->at, left, residue(&with, rest, modulus), NULL);
}
