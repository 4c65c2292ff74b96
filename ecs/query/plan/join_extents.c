#include "ecs/query/plan/join_extents.h"

static interval bound_part(extent part)
{
    if (!isnan(part.greatest.number))
        return (interval){part.least.number, part.greatest.number};
    return isnan(part.least.number) ? SURELY_MISSING
                                    : (interval){part.least.number, INFINITY, true};
}

// NOLINTBEGIN(misc-no-recursion): see run.h

static interval bound_mixed(const part_extents *known, const formula *side);

static inline interval bound_formula(const part_extents *known, const formula *side)
{
    return side->source == MIXED ? bound_mixed(known, side)
                                 : bound_part(known->of[side->source][side->part]);
}

static interval bound_mixed(const part_extents *known, const formula *side)
{
    interval arguments[COUNT_OF(side->arguments)];
    for (size_t i = 0; i < COUNT_OF(arguments) && side->arguments[i]; i++)
        arguments[i] = bound_formula(known, side->arguments[i]);
    return interval_apply(side->rule, side->node, arguments);
}

// NOLINTEND(misc-no-recursion)

/* What strcmp() can give. No formula gives text, so both sides are parts. */
static interval bound_text_order(const part_extents *known, const comparison *by)
{
    const expression *text = by->sides[0]->node;
    extent left = known->of[by->sides[0]->source][by->sides[0]->part];
    extent right = known->of[by->sides[1]->source][by->sides[1]->part];
    if (!left.least.text || !right.least.text)
        return SURELY_MISSING;
    return (interval){compare_keys(text, left.least, right.greatest),
                      compare_keys(text, left.greatest, right.least),
                      !left.greatest.text || !right.greatest.text};
}

static unsigned possible_outcomes(const part_extents *known, const comparison *by)
{
    if (type_is_text(by->sides[0]->node->type))
        return interval_compare(bound_text_order(known, by), (interval){0});
    return interval_compare(bound_formula(known, by->sides[0]), bound_formula(known, by->sides[1]));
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
