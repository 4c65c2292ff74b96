#include "ecs/query/plan/shortcut.h"

#include "ecs/query/plan/extremes.h"
#include "ecs/query/plan/join.h"
#include "ecs/query/plan/rival.h"

shortcut shortcut_find(query_run *run, const agenda *todo, const choice *chosen)
{
    unsigned variable = chosen->way.variable;
    extremes *best = chosen->entered.members ? extremes_create(run, todo, &chosen->entered) : NULL;
    if (best)
        return (shortcut){.best = best};
    if (approach_is_scan(chosen->way))
        return (shortcut){.index = join_create(run, todo, variable)};
    if (chosen->way.kind == STEP_COPY || todo->only_tested)
        return (shortcut){0};
    const goal *followed = todo->pending[chosen->position].subject;
    return (shortcut){.other = rival_create(run, todo, variable, followed)};
}

/* A chain's index bounds its cost, so only rare members can make it worth turning round. */
bool shortcut_may_roam(shortcut quicker, const choice *chosen)
{
    if (approach_is_scan(chosen->way))
        return !join_is_narrow(quicker.index) && chosen->way.rows > SHORT_SCAN;
    return chosen->way.kind == STEP_REACH && (!quicker.best || chosen->entered.may_be_rare);
}
