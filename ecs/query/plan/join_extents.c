#include "ecs/query/plan/join_extents.h"

static interval bound_part(extent part, bool *may_be_missing)
{
    *may_be_missing = isnan(part.greatest.number);
    if (!*may_be_missing)
        return (interval){part.least.number, part.greatest.number};
    return isnan(part.least.number) ? EMPTY_INTERVAL : (interval){part.least.number, INFINITY};
}

// NOLINTNEXTLINE(misc-no-recursion): see run.h
static void bound_formulas(const part_extents *known, const formula *const *formulas, size_t count,
                           interval_arguments *bounds)
{
    for (size_t i = 0; i < count; i++) {
        const formula *own = formulas[i];
        if (own->source != MIXED) {
            bounds->of[i] =
                bound_part(known->of[own->source][own->part], &bounds->may_be_missing[i]);
            continue;
        }
        interval_arguments inner;
        bound_formulas(known, own->arguments, own->node->operation->arity, &inner);
        bounds->of[i] = interval_apply(own->rule, own->node, &inner, &bounds->may_be_missing[i]);
    }
}

/* As what compare_keys() can give, and 0. No formula gives text, so both sides are parts. */
static interval_arguments bound_text_order(const part_extents *known, const comparison *by)
{
    const expression *text = by->sides[0]->node;
    extent left = known->of[by->sides[0]->source][by->sides[0]->part];
    extent right = known->of[by->sides[1]->source][by->sides[1]->part];
    if (!left.least.text || !right.least.text)
        return (interval_arguments){{EMPTY_INTERVAL}, {true}};
    interval order = {compare_keys(text, left.least, right.greatest),
                      compare_keys(text, left.greatest, right.least)};
    return (interval_arguments){{order}, {!left.greatest.text || !right.greatest.text}};
}

static unsigned possible_outcomes(const part_extents *known, const comparison *by)
{
    interval_arguments sides;
    if (type_is_text(by->sides[0]->node->type))
        sides = bound_text_order(known, by);
    else
        bound_formulas(known, by->sides, COUNT_OF(by->sides), &sides);
    return interval_compare(&sides);
}

prospect extents_judge(const join_terms *terms, const part_extents *known)
{
    prospect found = MATCHES_ALL;
    for (const comparison *by = terms->comparisons; by < terms->comparisons + terms->count; by++) {
        unsigned outcomes = possible_outcomes(known, by);
        if (!(outcomes & by->outcomes))
            return MATCHES_NONE;
        if (outcomes & ~by->outcomes)
            found = MATCHES_SOME;
    }
    return found;
}
