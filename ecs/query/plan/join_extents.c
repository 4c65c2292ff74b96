#include "ecs/query/plan/join_extents.h"

// NOLINTNEXTLINE(misc-no-recursion): see run.h
static extent extent_of(const part_extents *known, const formula *side)
{
    if (side->source != MIXED)
        return known->of[side->source][side->part];
    interval arguments[COUNT_OF(side->arguments)];
    for (size_t i = 0; i < COUNT_OF(arguments) && side->arguments[i]; i++) {
        extent argument = extent_of(known, side->arguments[i]);
        arguments[i] = (interval){argument.least.number, argument.greatest.number};
    }
    interval result = side->rule->apply(side->node, arguments);
    return (extent){{result.least}, {result.greatest}};
}

static unsigned possible_outcomes(const part_extents *known, const comparison *by)
{
    extent left = extent_of(known, by->sides[0]);
    extent right = extent_of(known, by->sides[1]);
    int lowest = compare_keys(by->sides[0]->node, left.least, right.greatest);
    int highest = compare_keys(by->sides[0]->node, left.greatest, right.least);
    return (lowest < 0 ? OUTCOME_BELOW : 0U) | (lowest <= 0 && highest >= 0 ? OUTCOME_EQUAL : 0U) |
           (highest > 0 ? OUTCOME_ABOVE : 0U);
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
