#include "ecs/query/plan/fork.h"

size_t fork_side_count(const goal *either)
{
    size_t count = 0;
    for (const goal *side = either->children; side; side = side->next)
        count++;
    return count;
}

/* A union of one variable that begins a plan is run only once, and joins nothing. */
static bool would_make_pairs(const agenda *todo, choice chosen, size_t position)
{
    variable_set uses = todo->pending[position].uses;
    if (chosen.way.kind == STEP_UNION)
        return position == chosen.position &&
               (!variables_are_one_at_most(uses) || (todo->bound & agenda_live_variables(todo)));
    return approach_is_long_scan(chosen.way) && (uses & variable_bit(chosen.way.variable)) &&
           (uses & todo->bound);
}

/* Whether each variable means the same with any one side as with all of them. In `A($x) || !B($x)`
 * it does not: the second side by itself would have an $x of its own. */
static bool keeps_scopes(const agenda *todo, const pending_goal *either)
{
    variable_set settled = todo->bound | todo->needed;
    variable_set used_by_others = 0;
    for (const pending_goal *other = todo->pending; other < todo->pending + todo->count; other++) {
        settled |= other->subject->anchored;
        used_by_others |= other == either ? 0 : other->uses;
    }
    for (const goal *side = either->subject->children; side; side = side->next) {
        if ((used_by_others | (either->uses & side->mentioned)) & ~(settled | side->anchored))
            return false;
    }
    return !(either->uses & todo->nullable);
}

/* A fork drops repeats only at its end, by when a variable that is no concern of the || would have
 * multiplied them. */
static bool concerns_all_that_is_needed(const agenda *todo, const pending_goal *either)
{
    variable_set joined = agenda_joined_to(todo, either->uses & ~todo->bound, ALL_GOALS);
    return !(todo->needed & ~todo->bound & ~joined);
}

size_t fork_position(const agenda *todo, choice chosen)
{
    for (size_t i = 0; i < todo->count; i++) {
        const pending_goal *either = &todo->pending[i];
        if (either->subject->kind == GOAL_EITHER && would_make_pairs(todo, chosen, i) &&
            todo->setting.copies * fork_side_count(either->subject) <= MOST_COPIES &&
            keeps_scopes(todo, either) && concerns_all_that_is_needed(todo, either))
            return i;
    }
    return SIZE_MAX;
}

plan_request fork_request(query_run *run, const agenda *rest, goal *side)
{
    goal **goals = run_alloc(run, (rest->count + 1) * sizeof(goal *));
    if (!goals)
        return (plan_request){0};
    for (size_t i = 0; i < rest->count; i++)
        goals[i] = rest->pending[i].subject;
    goals[rest->count] = side;
    return (plan_request){goals,          rest->count + 1,   rest->bound,          rest->needed,
                          rest->nullable, rest->only_tested, rest->is_turned_round};
}
