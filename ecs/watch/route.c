#include "ecs/watch/route.h"

#include "ecs/query/plan/estimate.h"

typedef struct {
    const goal *term;
    double holders;
} rarity;

/* Whether an edge's goal leads away from the variable, as its relation was declared. */
static bool leaves(const goal *edges, unsigned variable)
{
    bool is_inverse = edges->subject && edges->subject->declared != edges->subject;
    return (edges->source.variable == variable) != is_inverse;
}

/* Whether each side of a || is an edge, and they all lead the same way between two variables. */
static bool is_any_edge(const goal *either)
{
    const goal *first = either->children;
    for (const goal *side = first; side; side = side->next) {
        if (side->kind != GOAL_EDGE || side->mentioned != either->mentioned ||
            leaves(side, first->source.variable) != leaves(first, first->source.variable))
            return false;
    }
    return true;
}

static bool is_link(const goal *term)
{
    return term->kind == GOAL_EDGE || term->kind == GOAL_PATH ||
           (term->kind == GOAL_EITHER && is_any_edge(term));
}

/* A component's term, or an edge's whose other end is an entity that the query names. */
static bool is_badge(const goal *term, unsigned variable)
{
    bool has_constant = term->source.slot != NO_SLOT || term->target.slot != NO_SLOT;
    return term->mentioned == variable_bit(variable) &&
           (term->kind == GOAL_COMPONENT || (term->kind == GOAL_EDGE && has_constant));
}

static double count_holders(const ecs_world *world, const goal *term)
{
    if (term->kind == GOAL_COMPONENT)
        return estimate_holders(world, term->subject);
    direction way = {term->subject, .is_backwards = term->source.slot == NO_SLOT};
    return (double)direction_degree(world, way,
                                    way.is_backwards ? term->target.slot : term->source.slot);
}

/* Ties between components go by id, so that two terms never each choose the other. */
static bool is_rarer(rarity one, rarity other)
{
    if (!other.term || one.holders != other.holders)
        return !other.term || one.holders < other.holders;
    return other.term->kind == GOAL_COMPONENT &&
           (one.term->kind == GOAL_EDGE ||
            one.term->subject->view.id < other.term->subject->view.id);
}

// NOLINTBEGIN(misc-no-recursion): see query/run.h

/* Reaches the variables that are one of the term's edges away from those in `from`. */
static void extend(query_run *run, const goal *term, variable_set from, routes *found)
{
    run_charge(run, 1);
    for (const goal *child = goal_is_conjunction(term) ? term->children : NULL; child;
         child = child->next)
        extend(run, child, from, found);
    variable_set fresh = term->mentioned & ~found->reached;
    if ((term->mentioned & from) && fresh && is_link(term)) {
        found->reached |= fresh;
        found->first_edges[variable_take(&fresh)] = term;
    }
}

static void find_rarer(query_run *run, const goal *term, unsigned variable, rarity *rarest)
{
    run_charge(run, 1);
    for (const goal *child = goal_is_conjunction(term) ? term->children : NULL; child;
         child = child->next)
        find_rarer(run, child, variable, rarest);
    if (!is_badge(term, variable))
        return;
    rarity found = {term, count_holders(run->world, term)};
    if (is_rarer(found, *rarest))
        *rarest = found;
}

bool goal_grounds(const goal *term, unsigned variable)
{
    for (const goal *child = goal_is_conjunction(term) ? term->children : NULL; child;
         child = child->next) {
        if (goal_grounds(child, variable))
            return true;
    }
    bool needs_something = term->kind == GOAL_COMPONENT || term->kind == GOAL_EDGE ||
                           term->kind == GOAL_UP || term->kind == GOAL_PATH;
    return needs_something && (term->mentioned & variable_bit(variable));
}

// NOLINTEND(misc-no-recursion)

void routes_find(query_run *run, const goal *term, variable_set wanted, routes *found)
{
    found->reached = variable_bit(THIS_VARIABLE);
    for (variable_set from = 0; wanted && !(found->reached & wanted) && from != found->reached;) {
        from = found->reached;
        for (const goal *outer = term->parent; outer && run_is_sound(run); outer = outer->parent) {
            if (goal_is_conjunction(outer))
                extend(run, outer, from, found);
        }
    }
}

const goal *variable_find_badge(query_run *run, const goal *term, unsigned variable)
{
    rarity rarest = {0};
    for (const goal *outer = term->parent; outer && run_is_sound(run); outer = outer->parent) {
        if (goal_is_conjunction(outer))
            find_rarer(run, outer, variable, &rarest);
    }
    return rarest.term;
}

hop routes_step(const routes *known, unsigned *variable)
{
    const goal *link = known->first_edges[*variable];
    unsigned from = *variable;
    variable_set other = link->mentioned & ~variable_bit(from);
    *variable = variable_take(&other);
    if (link->kind == GOAL_EITHER)
        return (hop){{NULL, .is_backwards = !leaves(link->children, from)}};
    return (hop){{link->subject, link->target.variable == from}, link->kind == GOAL_PATH};
}

static const goal *only_child_with(const goal *term, unsigned variable)
{
    const goal *only = NULL;
    for (const goal *child = term->children; child; child = child->next) {
        if (only && (child->mentioned & variable_bit(variable)))
            return NULL;
        if (child->mentioned & variable_bit(variable))
            only = child;
    }
    return only;
}

bool variable_is_grounded(const goal *root, unsigned variable)
{
    const goal *scope = root;
    for (const goal *inner; (inner = only_child_with(scope, variable));)
        scope = inner;
    return goal_grounds(scope, variable);
}
