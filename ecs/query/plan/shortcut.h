/* Choosing what a step that binds a variable may turn to, once its rows have cost enough. */
#ifndef ECS_QUERY_PLAN_SHORTCUT_H
#define ECS_QUERY_PLAN_SHORTCUT_H

#include "ecs/query/plan/choice.h"

/* It has one of these at most. */
typedef struct {
    join *join;
    extremes *extremes;
    rival *rival;
} shortcut;

/* The chosen variable counts as bound, and the goal that binds it is still pending. */
shortcut shortcut_find(query_run *run, const agenda *todo, const choice *chosen);

#endif
