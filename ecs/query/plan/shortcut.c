#include "ecs/query/plan/shortcut.h"

#include "ecs/query/plan/extremes.h"
#include "ecs/query/plan/join.h"
#include "ecs/query/plan/rival.h"

shortcut shortcut_find(query_run *run, const agenda *todo, const choice *chosen)
{
    unsigned variable = chosen->way.variable;
    if (chosen->entered.links)
        return (shortcut){.extremes = extremes_create(run, &chosen->entered)};
    if (approach_is_scan(chosen->way))
        return (shortcut){.join = join_create(run, todo, variable)};
    if (chosen->way.kind == STEP_COPY || todo->only_tested)
        return (shortcut){0};
    const goal *followed = todo->pending[chosen->position].subject;
    return (shortcut){.rival = rival_create(run, todo, variable, followed)};
}
