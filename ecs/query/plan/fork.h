/* Forking a plan at a || that joins variables: each side is planned together with all the goals
 * that are left, as though it had been written in the place of the whole.
 *
 * A union finds each side's rows with no help from the other goals, and a test of a || gets no
 * index. After a fork, each side has every shortcut that a plain term has. */
#ifndef ECS_QUERY_PLAN_FORK_H
#define ECS_QUERY_PLAN_FORK_H

#include "ecs/query/plan/choice.h"

enum {
    MOST_COPIES = 16, /* of any goal, which forks within forks would otherwise multiply */
};

/* The position of a || at which to fork rather than take the chosen step, or SIZE_MAX. */
size_t fork_position(const agenda *todo, choice chosen);

size_t fork_side_count(const goal *either);

/* All that is still to do once the || has been taken, with one of its sides instead. */
plan_request fork_request(query_run *run, const agenda *rest, goal *side);

#endif
