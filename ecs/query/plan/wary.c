#include "ecs/query/plan/wary.h"

#include "ecs/query/plan/fork.h"

/* The variables whose scan would begin a second way, with a path on it, while the first can still
 * go on. Walks share no work between rows that carry both, and the second need only be tested. */
static variable_set on_other_walks(const agenda *todo)
{
    variable_set linked = agenda_beside_the_bound(todo, LEADING_GOALS);
    variable_set walked = 0;
    for (size_t i = 0; linked && i < todo->count; i++) {
        const pending_goal *link = &todo->pending[i];
        if (variables_are_one_at_most(link->uses))
            continue;
        if (link->subject->reads_values)
            return 0; /* the rows would carry what is compared in any order */
        walked |= link->subject->has_path ? link->uses : 0;
    }
    agenda later = *todo;
    later.bound |= todo->needed;
    return agenda_joined_to(&later, walked & ~later.bound, LEADING_GOALS) & ~linked;
}

static bool find_chain(query_run *run, const agenda *todo, approach way, chain *found)
{
    return way.kind != STEP_UNION && chain_find(run, todo, way.variable, found);
}

static bool is_ready(const agenda *todo, const chain *met)
{
    return !(met->given & ~todo->bound);
}

/* Not if that would list pairs that nothing needs, and not in a plan that is turned round, which is
 * there to try the other order. */
static bool is_worth_waiting(const agenda *todo, const chain *met)
{
    if (todo->is_turned_round && (met->given & todo->needed))
        return false;
    return variables_are_one_at_most(met->given) || !(met->given & ~todo->needed);
}

static choice enter_chain(query_run *run, const agenda *todo, const chain *ready, choice best,
                          double crossed)
{
    if (ready->either != SIZE_MAX) {
        choice fork = {{.rows = best.way.rows, .kind = STEP_UNION}, ready->either, crossed};
        return fork_position(todo, fork) == ready->either ? fork : best;
    }
    goal *link = todo->pending[ready->link].subject;
    return (choice){estimate_goal(run, link, todo->bound, ready->members, 0), ready->link, crossed};
}

/* It begins no second walk, and enters a chain only by its link, once all it is given is bound. */
static choice choose_warily(query_run *run, const agenda *todo, variable_set unbound, choice best,
                            double crossed, double rows)
{
    variable_set unscanned = on_other_walks(todo);
    if (approach_is_scan(best.way) && (variable_bit(best.way.variable) & unscanned))
        best = choose_cheapest(run, todo, unbound, unscanned, crossed, rows);
    for (chain met; find_chain(run, todo, best.way, &met);) {
        if (is_ready(todo, &met))
            return enter_chain(run, todo, &met, best, crossed);
        if (!(met.given & unbound) || !is_worth_waiting(todo, &met))
            break;
        unbound &= ~met.members;
        best = choose_cheapest(run, todo, unbound, unscanned, crossed, rows);
    }
    return best;
}

choice choose_binding(query_run *run, const agenda *todo, variable_set unbound, double crossed,
                      double rows)
{
    bool is_first = !(todo->bound & agenda_live_variables(todo));
    if (is_first && todo->is_turned_round && (unbound & ~todo->needed))
        unbound &= ~todo->needed; /* or it would hold the same search, to turn round again */
    choice best = choose_cheapest(run, todo, unbound, 0, crossed, rows);
    if (todo->only_tested)
        return best;
    /* A wary plan relies on what it remembers. */
    if (todo->setting.manner != PLAN_BOLD && !run->changes_values) {
        choice wary = choose_warily(run, todo, unbound, best, crossed, rows);
        if (todo->setting.manner == PLAN_WARY)
            best = wary;
        best.needs_trial = wary.position != best.position || wary.way.variable != best.way.variable;
    }
    chain met;
    if (find_chain(run, todo, best.way, &met) && is_ready(todo, &met) && met.link == best.position)
        best.entered = met;
    return best;
}
