/* Ordering goals into steps. It is greedy: test whatever can be tested, then bind the variable that
 * adds the fewest rows. Goals that only need to be satisfiable become a subplan that stops at its
 * first find, and rows are made distinct as soon as a variable is no longer of use, so a chain of
 * joins costs its edges and not its paths. Nothing here depends on the order of the goals. */
#include "ecs/query/plan/plan.h"

#include "ecs/query/plan/fork.h"
#include "ecs/query/plan/join.h"
#include "ecs/query/plan/shortcut.h"
#include "ecs/query/plan/trial.h"
#include "ecs/query/plan/wary.h"

enum {
    STEPS_PER_PLANNED = 4,
};

typedef struct {
    query_run *run;
    step *owner;
    agenda todo;
    variable_set distinct_over; /* rows differ in these, unless `may_repeat` */
    bool may_repeat;
    double crossed; /* how many times over its cross products have multiplied the rows */
    double rows;    /* the `expected_rows` of its next step */
    bool is_forked; /* its rows go on to a step that drops repeats, if any does */
    step *first;
    step **end;
} planner;

static const plan_setting first_setting = {.copies = 1, .manner = PLAN_UNDECIDED};

// NOLINTBEGIN(misc-no-recursion): see run.h

static step *plan_goals(query_run *run, step *owner, plan_request request);
static bool add_goals(planner *plan, const plan_request *request, plan_setting setting);
static bool add_bindings(planner *plan);

/* The goals that the step settles have been taken, and what it binds is counted as bound. */
static step *add_step(planner *plan, step_kind kind)
{
    run_charge(plan->run, STEPS_PER_PLANNED);
    step *added = run_alloc(plan->run, sizeof *added);
    if (!added)
        return NULL;
    *added = (step){.kind = kind, .variable = NO_VARIABLE, .owner = plan->owner, .estimate = 1};
    added->expected_rows = plan->rows;
    added->setting = plan->todo.setting;
    added->number = ++plan->run->step_count;
    added->keeps = (plan->todo.bound & agenda_live_variables(&plan->todo)) |
                   (plan->owner ? variable_bit(ORIGIN) : 0);
    *plan->end = added;
    plan->end = &added->next;
    return added;
}

static void append_subplan(query_run *run, step *owner, subplan planned)
{
    subplan **end = &owner->subplans;
    while (*end)
        end = &(*end)->next;
    *end = run_alloc(run, sizeof planned);
    if (*end)
        **end = planned;
}

static void add_subplan(query_run *run, step *owner, plan_request request)
{
    size_t size = request.goal_count * sizeof(goal *);
    goal **goals = run_alloc(run, size);
    if (goals)
        append_subplan(run, owner,
                       (subplan){NULL, plan_goals(run, owner, request),
                                 memcpy(goals, request.goals, size), request.goal_count});
}

static step *add_exists(planner *plan, variable_set uses)
{
    step *exists = add_step(plan, STEP_EXISTS);
    if (!exists)
        return NULL;
    exists->inputs = uses & plan->todo.bound;
    exists->remembers = variables_are_one_at_most(exists->inputs) &&
                        (exists->inputs != plan->todo.bound || plan->owner);
    return exists;
}

static bool is_simple_and_bound(const goal *subject, variable_set bound)
{
    return subject->kind < GOAL_NOT && !(subject->mentioned & ~bound);
}

static void add_filter(planner *plan, pending_goal filter)
{
    goal *subject = filter.subject;
    bool is_negated = subject->kind == GOAL_NOT;
    if (is_negated)
        subject = subject->children;
    if (is_simple_and_bound(subject, filter.uses)) {
        step *added = add_step(plan, STEP_FILTER);
        if (added) {
            added->subject = subject;
            added->is_negated = is_negated;
        }
        return;
    }
    step *exists = add_exists(plan, filter.uses);
    if (!exists)
        return;
    exists->is_negated = is_negated;
    bool is_either = subject->kind == GOAL_EITHER;
    for (goal *branch = is_either ? subject->children : subject; branch;
         branch = is_either ? branch->next : NULL)
        add_subplan(plan->run, exists, (plan_request){&branch, 1, .bound = exists->inputs});
}

static void add_filters(planner *plan)
{
    for (size_t i = 0; i < plan->todo.count;) {
        if (plan->todo.pending[i].uses & ~plan->todo.bound)
            i++;
        else
            add_filter(plan, agenda_take(&plan->todo, i));
    }
}

static void add_semijoin(planner *plan, variable_set variables)
{
    goal **goals = run_alloc(plan->run, plan->todo.count * sizeof(goal *));
    size_t count = 0;
    variable_set uses = 0;
    for (size_t i = 0; i < plan->todo.count;) {
        if (!(plan->todo.pending[i].uses & variables)) {
            i++;
            continue;
        }
        pending_goal taken = agenda_take(&plan->todo, i);
        uses |= taken.uses;
        if (goals)
            goals[count++] = taken.subject;
    }
    step *exists = add_exists(plan, uses);
    if (exists && goals)
        add_subplan(plan->run, exists, (plan_request){goals, count, .bound = exists->inputs});
}

static void add_semijoins(planner *plan)
{
    variable_set unbound = agenda_live_variables(&plan->todo) & ~plan->todo.bound;
    variable_set idle =
        unbound & ~agenda_joined_to(&plan->todo, plan->todo.needed & ~plan->todo.bound, ALL_GOALS);
    while (idle) {
        variable_set seed = variable_bit(agenda_first_variable(&plan->todo, idle));
        variable_set variables = agenda_joined_to(&plan->todo, seed, ALL_GOALS);
        idle &= ~variables;
        /* If that is all there is to a subplan, it is already such a subplan. */
        if (plan->first || !plan->owner || variables != unbound)
            add_semijoin(plan, variables);
    }
}

static void add_distinct_if_needed(planner *plan)
{
    variable_set live = agenda_live_variables(&plan->todo) & plan->todo.bound;
    bool is_left_to_fork = plan->is_forked && plan->todo.count == 0 && live == plan->todo.needed;
    if (!plan->owner && !is_left_to_fork && (plan->may_repeat || (plan->distinct_over & ~live)))
        add_step(plan, STEP_DISTINCT);
    plan->distinct_over = live;
    plan->may_repeat = false;
}

/* Takes over every goal that only asks whether the variable has some component. */
static condition *absorb_conditions(planner *plan, unsigned variable, const goal *rarest)
{
    condition *first = NULL;
    for (size_t i = plan->todo.count; i-- > 0;) {
        const goal *subject = plan->todo.pending[i].subject;
        const goal *asked = subject->kind == GOAL_NOT ? subject->children : subject;
        if (asked->kind != GOAL_COMPONENT || asked->source.variable != variable ||
            plan->todo.pending[i].uses != variable_bit(variable))
            continue;
        agenda_take(&plan->todo, i);
        condition *added = run_alloc(plan->run, sizeof *added);
        condition **place = !first || subject == rarest ? &first : &first->next;
        if (added) {
            *added = (condition){*place, asked->subject, asked == subject};
            *place = added;
        }
    }
    return first;
}

/* A subplan drops no repeats, but one component or named edge finds nothing twice. */
static bool may_find_twice(pending_goal branching)
{
    const goal *only = branching.subject->children;
    bool is_lookup = only->kind == GOAL_COMPONENT || (only->kind == GOAL_EDGE && only->subject);
    return only->next || !is_lookup || (only->mentioned & ~branching.uses);
}

static void add_branches(planner *plan, pending_goal branching, double estimate)
{
    variable_set inputs = branching.uses & plan->todo.bound;
    variable_set outputs = branching.uses & ~plan->todo.bound;
    plan->todo.bound |= outputs;
    plan->distinct_over |= outputs;
    plan->may_repeat = may_find_twice(branching);
    step *added =
        add_step(plan, branching.subject->kind == GOAL_EITHER ? STEP_UNION : STEP_OPTIONAL);
    if (!added)
        return;
    added->inputs = inputs;
    added->outputs = outputs;
    added->estimate = estimate;
    for (goal *branch = branching.subject->children; branch; branch = branch->next) {
        variable_set needed = outputs & (branch->mentioned | ~plan->todo.nullable);
        add_subplan(plan->run, added,
                    (plan_request){&branch, 1, inputs, needed, plan->todo.nullable & needed});
    }
}

/* It settles all that was left to do. */
static step *add_fork_step(planner *plan)
{
    plan->todo.count = 0;
    plan->todo.bound |= plan->todo.needed;
    plan->may_repeat = true;
    return add_step(plan, STEP_FORK);
}

static void rejoin(planner *tine, step *fork)
{
    step *last = add_step(tine, STEP_REJOIN);
    if (!last)
        return;
    last->fork = fork;
    append_subplan(tine->run, fork, (subplan){.first = tine->first});
}

static void add_fork(planner *plan, size_t position, double estimate)
{
    pending_goal either = agenda_take(&plan->todo, position);
    agenda rest = plan->todo;
    step *fork = add_fork_step(plan);
    if (!fork)
        return;
    fork->outputs = either.uses & ~rest.bound;
    fork->estimate = estimate;
    rest.setting.copies *= fork_side_count(either.subject);
    for (goal *side = either.subject->children; side; side = side->next) {
        planner tine = {plan->run, plan->owner, .crossed = plan->crossed, .rows = plan->rows,
                        .is_forked = true};
        plan_request request = fork_request(plan->run, &rest, side);
        request.bound &= either.uses | agenda_live_variables(&rest);
        if (add_goals(&tine, &request, rest.setting))
            rejoin(&tine, fork);
    }
}

static void add_trial(planner *plan)
{
    const planner undecided = *plan;
    step *fork = add_fork_step(plan);
    if (!fork || !(fork->trial = trial_create(plan->run)))
        return;
    for (plan_manner manner = PLAN_BOLD; manner <= PLAN_WARY; manner++) {
        planner tine = undecided;
        tine.todo.setting.manner = manner;
        tine.is_forked = true;
        tine.end = &tine.first;
        if (agenda_detach(&tine.todo, plan->run) && add_bindings(&tine))
            rejoin(&tine, fork);
    }
}

static bool may_roam(const step *generator, approach chosen)
{
    if (approach_is_scan(chosen))
        return !join_is_narrow(generator->join) && chosen.rows > SHORT_SCAN;
    /* Whatever is rare enough to be worth starting from, the bold side has tried. */
    return chosen.kind == STEP_REACH &&
           !(generator->extremes && generator->setting.manner == PLAN_WARY);
}

/* Tells the nearest enclosing search from one entity. */
static void note_roaming(step *owner)
{
    while (owner && (owner->kind != STEP_EXISTS || !variables_are_one_at_most(owner->inputs)))
        owner = owner->owner;
    if (owner && owner->inputs)
        owner->roams = true;
}

static void add_generator(planner *plan, const choice *best)
{
    approach chosen = best->way;
    size_t position = best->position;
    const goal *subject = position < plan->todo.count ? plan->todo.pending[position].subject : NULL;
    if (chosen.kind == STEP_UNION) {
        add_branches(plan, agenda_take(&plan->todo, position), chosen.rows);
        return;
    }
    plan->todo.bound |= variable_bit(chosen.variable);
    shortcut quicker = shortcut_find(plan->run, &plan->todo, best);
    if (chosen.settles_goal)
        agenda_take(&plan->todo, position);
    condition *conditions =
        chosen.kind == STEP_TABLES ? absorb_conditions(plan, chosen.variable, subject) : NULL;
    plan->distinct_over |= variable_bit(chosen.variable);
    plan->may_repeat = chosen.kind == STEP_FOLLOW && !chosen.way.relation;

    step *added = add_step(plan, chosen.kind);
    if (!added)
        return;
    added->variable = chosen.variable;
    added->from = chosen.from;
    added->way = chosen.way;
    added->conditions = conditions;
    added->estimate = chosen.rows;
    added->join = quicker.join;
    added->extremes = quicker.extremes;
    added->rival = quicker.rival;
    if (may_roam(added, chosen))
        note_roaming(plan->owner);
}

/* Gives false when there is nothing left to bind. What may be left unbound comes last. */
static bool bind_next(planner *plan)
{
    agenda *todo = &plan->todo;
    variable_set unbound = agenda_live_variables(todo) & ~todo->bound & ~todo->nullable;
    if (unbound) {
        choice best = choose_binding(plan->run, todo, unbound, plan->crossed, plan->rows);
        if (best.needs_trial) {
            add_trial(plan);
            return true;
        }
        size_t either = fork_position(todo, best);
        if (either != SIZE_MAX) {
            add_fork(plan, either, best.way.rows);
            return true;
        }
        plan->crossed = best.crossed;
        add_generator(plan, &best);
        plan->rows *= best.way.rows;
        return true;
    }
    if (todo->count == 0)
        return false;
    add_branches(plan, agenda_take(todo, 0), 1);
    return true;
}

/* A planner for a subplan of `owner`, or for a whole plan if that is NULL. */
static planner planner_within(query_run *run, step *owner)
{
    return (planner){run, owner, .crossed = 1, .rows = owner ? owner->expected_rows : 1};
}

static void add_tests(planner *plan)
{
    add_filters(plan);
    add_semijoins(plan);
    add_distinct_if_needed(plan);
}

/* These add every step but a last one, and give false on failure. */

static bool add_bindings(planner *plan)
{
    while (run_is_sound(plan->run) && bind_next(plan))
        add_tests(plan);
    return run_is_sound(plan->run);
}

static bool add_goals(planner *plan, const plan_request *request, plan_setting setting)
{
    plan->end = &plan->first;
    if (!agenda_init(&plan->todo, plan->run, request))
        return false;
    plan->todo.drops_repeats = !plan->owner;
    plan->todo.setting = setting;
    plan->distinct_over = request->bound;
    add_tests(plan);
    return add_bindings(plan);
}

static step *plan_goals(query_run *run, step *owner, plan_request request)
{
    planner plan = planner_within(run, owner);
    if (!add_goals(&plan, &request, owner ? owner->setting : first_setting))
        return NULL;
    step *last = add_step(&plan, owner ? STEP_RETURN : STEP_DELIVER);
    if (!last)
        return NULL;
    last->outputs = plan.todo.bound & plan.todo.needed;
    if (owner)
        last->keeps = owner->keeps; /* it passes rows on for its owner */
    return plan.first;
}

// NOLINTEND(misc-no-recursion)

step *plan_delivery(query_run *run, plan_request request)
{
    return run_is_sound(run) ? plan_goals(run, NULL, request) : NULL;
}

step *plan_instead_of(query_run *run, const step *replaced, plan_request request)
{
    planner plan = planner_within(run, replaced->owner);
    request.needed = replaced->keeps & ~variable_bit(ORIGIN);
    if (!add_goals(&plan, &request, replaced->setting))
        return NULL;
    *plan.end = replaced->next;
    return plan.first;
}

step *plan_guard(query_run *run, plan_request request)
{
    planner plan = {.run = run, .todo = {.bound = request.bound, .setting = first_setting}};
    plan.end = &plan.first;
    variable_set uses = 0;
    for (size_t i = 0; i < request.goal_count; i++)
        uses |= request.goals[i]->mentioned;
    step *guard = add_exists(&plan, uses);
    if (guard) {
        request.bound = guard->inputs;
        add_subplan(run, guard, request);
    }
    return run_is_sound(run) ? guard : NULL;
}
