#include "ecs/query/plan/agenda.h"

#include <stdlib.h>

// NOLINTNEXTLINE(misc-no-recursion): see run.h
static size_t flatten(goal *subject, pending_goal *into)
{
    if (!goal_is_conjunction(subject)) {
        if (into)
            into->subject = subject;
        return 1;
    }
    size_t count = 0;
    for (goal *child = subject->children; child; child = child->next)
        count += flatten(child, into ? into + count : NULL);
    return count;
}

static int compare_pending(const void *left, const void *right)
{
    const goal *a = ((const pending_goal *)left)->subject;
    const goal *b = ((const pending_goal *)right)->subject;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return (a->fingerprint > b->fingerprint) - (a->fingerprint < b->fingerprint);
}

static bool is_same_lookup(const goal *a, const goal *b)
{
    return a->kind == b->kind && a->subject == b->subject && a->inherited == b->inherited &&
           operand_equals(a->source, b->source) && operand_equals(a->target, b->target);
}

/* Each field that is read implies the term that finds it, which is mostly there already. */
static void drop_repeats(agenda *todo)
{
    size_t kept = 0;
    for (size_t i = 0; i < todo->count; i++) {
        const goal *subject = todo->pending[i].subject;
        bool is_lookup = subject->kind == GOAL_COMPONENT || subject->kind == GOAL_EDGE ||
                         subject->kind == GOAL_UP;
        size_t earlier = is_lookup ? 0 : kept;
        while (earlier < kept && !is_same_lookup(todo->pending[earlier].subject, subject))
            earlier++;
        if (earlier == kept)
            todo->pending[kept++] = todo->pending[i];
    }
    todo->count = kept;
}

static void find_uses(agenda *todo)
{
    variable_set mentioned = 0;
    variable_set shared = 0;
    variable_set exposed = 0;
    for (size_t i = 0; i < todo->count; i++) {
        const goal *subject = todo->pending[i].subject;
        shared |= mentioned & subject->mentioned;
        mentioned |= subject->mentioned;
        exposed |= subject->exposed;
    }
    todo->nullable &= ~shared & ~todo->bound;

    size_t kept = 0;
    for (size_t i = 0; i < todo->count; i++) {
        goal *subject = todo->pending[i].subject;
        variable_set uses = subject->mentioned;
        if (subject->kind >= GOAL_NOT)
            uses &= todo->bound | todo->needed | (shared & exposed);
        if (subject->kind != GOAL_OPTIONAL && subject->kind != GOAL_EITHER)
            todo->nullable &= ~uses;
        /* An optional goal always holds, so it matters only for what it alone can bind. */
        if (subject->kind != GOAL_OPTIONAL || (uses & todo->nullable))
            todo->pending[kept++] = (pending_goal){subject, uses};
    }
    todo->count = kept;
    todo->nullable &= mentioned & todo->needed;
}

bool agenda_init(agenda *todo, query_run *run, const plan_request *request)
{
    *todo = (agenda){.bound = request->bound,
                     .needed = request->needed,
                     .nullable = request->nullable,
                     .only_tested = request->only_tested,
                     .is_turned_round = request->is_turned_round};
    size_t count = 0;
    for (size_t i = 0; i < request->goal_count; i++)
        count += flatten(request->goals[i], NULL);
    todo->pending = run_alloc(run, count * sizeof *todo->pending);
    if (!todo->pending)
        return false;
    for (size_t i = 0; i < request->goal_count; i++)
        todo->count += flatten(request->goals[i], todo->pending + todo->count);
    if (todo->count > 1)
        qsort(todo->pending, todo->count, sizeof *todo->pending, compare_pending);
    drop_repeats(todo);
    find_uses(todo);
    return true;
}

bool agenda_detach(agenda *todo, query_run *run)
{
    size_t size = todo->count * sizeof *todo->pending;
    pending_goal *own = run_alloc(run, size);
    todo->pending = own ? memcpy(own, todo->pending, size) : NULL;
    return own != NULL;
}

pending_goal agenda_take(agenda *todo, size_t position)
{
    pending_goal taken = todo->pending[position];
    todo->count--;
    memmove(&todo->pending[position], &todo->pending[position + 1],
            (todo->count - position) * sizeof taken);
    return taken;
}

variable_set agenda_live_variables(const agenda *todo)
{
    variable_set live = todo->needed;
    for (size_t i = 0; i < todo->count; i++)
        live |= todo->pending[i].uses;
    return live;
}

/* Chooses by the goals, as the numbers of anonymous variables depend on typing order. */
unsigned agenda_first_variable(const agenda *todo, variable_set among)
{
    size_t i = 0;
    while (i < todo->count && !(todo->pending[i].uses & among))
        i++;
    among &= i < todo->count ? todo->pending[i].uses : among;
    return variable_take(&among);
}

variable_set agenda_joined_to(const agenda *todo, variable_set seed, unsigned kinds)
{
    for (variable_set before = 0; seed != before;) {
        before = seed;
        for (size_t i = 0; i < todo->count; i++) {
            if ((todo->pending[i].uses & seed) && (kinds >> todo->pending[i].subject->kind & 1))
                seed |= todo->pending[i].uses & ~todo->bound;
        }
    }
    return seed;
}

variable_set agenda_beside_the_bound(const agenda *todo, unsigned kinds)
{
    variable_set found = 0;
    for (size_t i = 0; i < todo->count; i++) {
        if ((todo->pending[i].uses & todo->bound) &&
            (kinds >> goal_acting_kind(todo->pending[i].subject) & 1))
            found |= todo->pending[i].uses;
    }
    return found & ~todo->bound;
}

plan_request agenda_request(query_run *run, const agenda *todo, variable_set some,
                            variable_set within)
{
    goal **goals = run_alloc(run, todo->count * sizeof(goal *));
    size_t count = 0;
    for (size_t i = 0; goals && i < todo->count; i++) {
        if ((todo->pending[i].uses & some) && !(todo->pending[i].uses & ~within))
            goals[count++] = todo->pending[i].subject;
    }
    return (plan_request){goals, count};
}
