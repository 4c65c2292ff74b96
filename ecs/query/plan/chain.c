#include "ecs/query/plan/chain.h"

#include "ecs/query/value/interval.h"

/* Each step of a plan may look for a chain, and that tries each comparison for each link. */
enum {
    MOST_MEMBERS = 12,
    MOST_COMPARED = 8,
};

/* The position of the only argument that mentions the variable, or SIZE_MAX. */
static size_t sole_argument_with(const expression *node, variable_set own)
{
    bool is_in_first = node->arguments[0]->mentioned & own;
    bool is_in_second = node->arguments[1] && (node->arguments[1]->mentioned & own);
    return is_in_first == is_in_second ? SIZE_MAX : is_in_second;
}

/* Adding and subtracting keep an order or reverse it, so they lead from extremes to extremes. */
static expression *find_value(expression *side, variable_set own)
{
    while (side->mentioned != own) {
        bool is_monotonic =
            expression_is(side, "+") || expression_is(side, "-") || expression_is(side, "negate");
        size_t next = is_monotonic ? sole_argument_with(side, own) : SIZE_MAX;
        if (next == SIZE_MAX)
            return NULL;
        side = side->arguments[next];
    }
    return side;
}

static bool read_comparison(const goal *subject, chain *found)
{
    unsigned outcomes = 0;
    const expression *test = comparison_in(subject, &outcomes);
    if (!test)
        return false;
    if (test->arguments[0]->kind == EXPRESSION_TEXT_ORDER)
        test = test->arguments[0];
    size_t side = sole_argument_with(test, variable_bit(found->far));
    if (side == SIZE_MAX || !(outcomes & (OUTCOME_BELOW | OUTCOME_ABOVE)))
        return false;
    found->value = find_value(test->arguments[side], variable_bit(found->far));
    bool is_formula = found->value != test->arguments[side];
    found->wants_least = is_formula || (outcomes & (side == 0 ? OUTCOME_BELOW : OUTCOME_ABOVE));
    found->wants_greatest = is_formula || (outcomes & (side == 0 ? OUTCOME_ABOVE : OUTCOME_BELOW));
    found->wants_missing = outcomes & OUTCOME_MISSING;
    return found->value != NULL;
}

/* Such as `$x != $this`. */
static bool is_exclusion(const goal *subject, unsigned far)
{
    const expression *test = subject->test;
    return test && expression_is(test, "!=") && (test->mentioned & variable_bit(far)) &&
           test->arguments[0]->kind == EXPRESSION_ENTITY &&
           test->arguments[1]->kind == EXPRESSION_ENTITY;
}

/* Reads the goals, besides the comparison, that join the members to anything else. */
static bool read_ties(const agenda *todo, const pending_goal *comparison, chain *found)
{
    for (size_t i = 0; i < todo->count; i++) {
        const pending_goal *tie = &todo->pending[i];
        variable_set outside = tie->uses & ~found->members;
        bool is_either = tie->subject->kind == GOAL_EITHER;
        if (is_either && outside != tie->uses && !variables_are_one_at_most(tie->uses))
            found->either = i;
        if (tie == comparison || !outside || outside == tie->uses)
            continue;
        found->given |= outside;
        bool is_link = tie->subject->kind == GOAL_EDGE || tie->subject->kind == GOAL_PATH ||
                       (is_either && variables_are_one_at_most(outside));
        if (is_exclusion(tie->subject, found->far)) {
            found->excluded |= outside;
        } else if (is_link && !found->anchor) {
            found->link = i;
            found->anchor = outside;
        } else {
            return false;
        }
    }
    return found->anchor != 0;
}

/* There are no more such pairs than edges. */
static bool compares_the_ends_of_an_edge(const agenda *todo, const chain *found)
{
    return found->members == variable_bit(found->far) && found->given == found->anchor &&
           !todo->pending[found->link].subject->has_path;
}

static bool read_chain(const agenda *todo, const pending_goal *comparison, unsigned far,
                       chain *found)
{
    *found =
        (chain){.given = comparison->uses & ~variable_bit(far), .either = SIZE_MAX, .far = far};
    if (!found->given || !read_comparison(comparison->subject, found))
        return false;
    agenda later = *todo;
    later.bound |= todo->needed | found->given;
    found->members = agenda_joined_to(&later, variable_bit(far), LEADING_GOALS);
    return read_ties(todo, comparison, found) && !compares_the_ends_of_an_edge(todo, found);
}

static bool may_compare_ends(const pending_goal *candidate)
{
    return candidate->subject->reads_values && !variables_are_one_at_most(candidate->uses);
}

static bool read_outermost(query_run *run, const agenda *todo, unsigned variable, chain *found)
{
    found->members = 0;
    for (const pending_goal *next = todo->pending; next < todo->pending + todo->count; next++) {
        variable_set ends = may_compare_ends(next) ? next->uses & ~todo->bound & ~todo->needed : 0;
        while (ends && run_charge(run, todo->count)) {
            variable_set wanted = found->members | variable_bit(variable);
            chain read;
            if (read_chain(todo, next, variable_take(&ends), &read) && !(wanted & ~read.members) &&
                read.members != found->members)
                *found = read;
        }
    }
    return found->members != 0;
}

/* Whether it is what is left of the whole once its anchor is bound, with nothing else asked. */
static bool is_rest_of(const chain *whole, const chain *rest)
{
    return rest->value == whole->value && rest->excluded == whole->excluded;
}

static bool list_links(query_run *run, const agenda *todo, chain *whole)
{
    agenda later = *todo;
    for (chain left = *whole; left.members;) {
        const goal *edges = todo->pending[left.link].subject;
        variable_set entrance = edges->mentioned & ~left.anchor;
        later.bound |= entrance;
        chain rest = {0};
        if (entrance != variable_bit(whole->far) &&
            !(read_outermost(run, &later, whole->far, &rest) && is_rest_of(whole, &rest)))
            return false;
        chain_link *added = run_alloc(run, sizeof *added);
        if (!added)
            return false;
        variable_set beside = left.members & ~rest.members;
        *added =
            (chain_link){.next = whole->links,
                         .back = {edges->subject, operand_variables(edges->target) == entrance},
                         .is_path = edges->kind == GOAL_PATH,
                         .entrances = agenda_request(run, todo, beside, beside)};
        added->entrances.needed = entrance;
        added->entrance = variable_take(&entrance);
        whole->links = added;
        left = rest;
    }
    return true;
}

bool chain_find(query_run *run, const agenda *todo, unsigned variable, chain *found)
{
    size_t comparisons = 0;
    for (size_t i = 0; i < todo->count; i++)
        comparisons += may_compare_ends(&todo->pending[i]);
    variable_set idle = agenda_live_variables(todo) & ~todo->bound & ~todo->needed;
    return (idle & variable_bit(variable)) && comparisons <= MOST_COMPARED &&
           __builtin_popcountll(idle) <= MOST_MEMBERS &&
           read_outermost(run, todo, variable, found) &&
           (found->either != SIZE_MAX || list_links(run, todo, found));
}
