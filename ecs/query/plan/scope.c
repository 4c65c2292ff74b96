/* Which of a query's variables belong to the whole of it. */
#include "ecs/query/plan/plan.h"

typedef struct {
    variable_set plain;
    variable_set mentioned;
    variable_set shared;
    variable_set exposed;
} variable_census;

// NOLINTNEXTLINE(misc-no-recursion): see run.h
static void take_census(const goal *group, variable_census *census)
{
    for (const goal *term = group->children; term; term = term->next) {
        if (term->kind == GOAL_ALL) {
            take_census(term, census);
            continue;
        }
        if (term->kind < GOAL_NOT || term->is_comparison)
            census->plain |= term->mentioned;
        census->shared |= census->mentioned & term->mentioned;
        census->mentioned |= term->mentioned;
        census->exposed |= term->exposed;
    }
}

variable_set plan_top_variables(query_run *run)
{
    variable_census census = {0};
    if (run->root)
        take_census(run->root, &census);
    variable_set named = 0;
    for (unsigned i = 0; i < run->query->syntax.variable_count; i++)
        named |= run->query->syntax.variables[i].name ? variable_bit(i) : 0;
    return (named & (census.plain | (census.shared & census.exposed))) |
           (census.mentioned & variable_bit(THIS_VARIABLE));
}
