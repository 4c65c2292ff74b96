/* Choosing what a step that binds a variable may turn to, once its rows have cost enough. */
#ifndef ECS_QUERY_PLAN_SHORTCUT_H
#define ECS_QUERY_PLAN_SHORTCUT_H

#include "ecs/query/plan/choice.h"

/* It has one of these at most. */
typedef struct {
    join *index;
    extremes *best;
    rival *other;
} shortcut;

/* The chosen variable counts as bound, and the goal that binds it is still pending. */
shortcut shortcut_find(query_run *run, const agenda *todo, const choice *chosen);

/* Whether a row may cost the step as much as the whole world even so; see search.c. */
bool shortcut_may_roam(shortcut quicker, const choice *chosen);

#endif
