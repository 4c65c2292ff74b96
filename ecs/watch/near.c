/* Finding a term `distance(C, somewhere) < r` that all of a query's matches must meet. */
#include "ecs/query/value/proximity.h"
#include "ecs/watch/watch.h"

enum {
    /* A scan of some 4,000 entities. Below that it is as quick as keeping a grid and searching it.
     */
    FEWEST_STEPS_INDEXED = 10000,
};

static bool find_centre(query_run *run, const goal *holder, const goal *fixed, circle *area)
{
    if (holder->kind != GOAL_COMPONENT || holder->source.variable != THIS_VARIABLE ||
        fixed->mentioned)
        return false;
    const void *value = owner_value(run, fixed, &no_bindings, 0);
    if (!value)
        return false;
    const ecs_definition *type = &owner_type(fixed)->view;
    area->centre[0] = field_number(numeric_field(type, "x"), value);
    area->centre[1] = field_number(numeric_field(type, "y"), value);
    area->component = holder->subject;
    return true;
}

static bool read_circle(query_run *run, const expression *test, circle *area)
{
    proximity near;
    return proximity_read(test, &near) &&
           (find_centre(run, near.ends[0], near.ends[1], area) ||
            find_centre(run, near.ends[1], near.ends[0], area)) &&
           proximity_reach(run, near.radius, &area->radius);
}

// NOLINTNEXTLINE(misc-no-recursion): see query/run.h
static bool find_circle(query_run *run, const goal *term, circle *area)
{
    for (const goal *child = goal_is_conjunction(term) ? term->children : NULL; child;
         child = child->next) {
        if (find_circle(run, child, area))
            return true;
    }
    return term->kind == GOAL_TEST && read_circle(run, term->test, area);
}

bool near_search(watch_update *update)
{
    ecs_watch *watch = update->watch;
    ecs_watch_group *group = watch->group;
    bool is_costly = watch->full_steps >= FEWEST_STEPS_INDEXED;
    if (!is_costly && list_is_empty(&group->grids))
        return false;

    circle area;
    grid *before = watch->index;
    bool is_indexed = find_circle(&update->run, update->run.root, &area) &&
                      (is_costly || grid_find(group, &area));
    watch->index = is_indexed ? grid_acquire(group, &area) : NULL;
    grid_release(group, before);
    u32_array *found = &update->scratch->frontiers[0];
    found->count = 0;
    return watch->index && grid_search(group, watch->index, &area, found);
}
