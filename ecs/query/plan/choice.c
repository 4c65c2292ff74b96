#include "ecs/query/plan/choice.h"

#include <math.h>

enum {
    SCANS_FOR_AN_INDEX = 16, /* about what it costs to wait for one, and then to build it */
};

/* A scan of tables reads its rows in order, and settles all of a variable's components at once. But
 * any scan costs every row in full, whereas only a few entities can have very many edges. */
static double cost_of(const agenda *todo, approach way)
{
    if (approach_is_long_scan(way) && (agenda_live_variables(todo) & todo->bound))
        return way.rows * 2;
    return way.kind == STEP_TABLES ? way.rows * 0.75 : way.rows;
}

/* Whether the rows differ only in where the approach starts, and share its work if it is a walk;
 * see walk_further(). However many there are, they then cost no more than the relation. */
static bool lists_each_edge_once(const agenda *todo, size_t position, approach way)
{
    bool is_from_each_row =
        (way.kind == STEP_FOLLOW || way.kind == STEP_REACH) && !approach_is_scan(way);
    if (!is_from_each_row || !todo->drops_repeats || !way.way.relation)
        return false;
    variable_set start = operand_variables(way.from);
    variable_set kept = todo->needed;
    for (size_t i = 0; i < todo->count; i++)
        kept |= i == position ? 0 : todo->pending[i].uses;
    return !(kept & todo->bound & (way.kind == STEP_FOLLOW ? ~start : ~(variable_set)0));
}

static double edges_for_each(const definition *relation, double rows)
{
    return fmax(1, (double)relation->declared->edges.edge_count / rows);
}

/* Whether an approach multiplies the rows so far by its own, with no goal to join the two. */
static bool is_cross_product(const agenda *todo, approach way, variable_set uses)
{
    variable_set binds = way.kind == STEP_UNION ? uses : variable_bit(way.variable);
    for (size_t i = 0; i < todo->count; i++) {
        variable_set joined = todo->pending[i].uses;
        if ((joined & todo->bound) && !(joined & ~todo->bound & ~binds))
            return false;
    }
    return way.rows > 1 && (agenda_live_variables(todo) & todo->bound);
}

/* The variables from which edges may lead to the needed ones. Any other is only compared with them.
 * Listing that first makes every pair, where afterwards one for each row is enough. */
static variable_set leading_variables(const agenda *todo, variable_set unbound)
{
    variable_set needed = todo->needed & unbound;
    return needed && needed != unbound && !todo->is_turned_round
               ? agenda_joined_to(todo, needed, LEADING_GOALS)
               : unbound;
}

static bool is_compared(const agenda *todo, variable_set both)
{
    for (size_t i = 0; i < todo->count; i++) {
        if (goal_acting_kind(todo->pending[i].subject) == GOAL_TEST &&
            !(both & ~todo->pending[i].uses))
            return true;
    }
    return false;
}

/* Whether the rows that a goal finds from one variable can share no work with those from the next:
 * walks cannot if their two ends are then compared, and nor can a comparison within a ||. */
static bool shares_no_work(const agenda *todo, const goal *link, variable_set ends)
{
    if (link->kind == GOAL_EITHER)
        return link->reads_values || (link->has_path && is_compared(todo, ends));
    return link->kind == GOAL_PATH && is_compared(todo, ends);
}

/* Whether such a goal would lead from a scan's variable to a needed one by more pairs than there
 * are entities. */
static bool lists_pairs(query_run *run, const agenda *todo, approach scan)
{
    variable_set own = variable_bit(scan.variable);
    if (todo->is_turned_round || (own & todo->needed))
        return false;
    for (size_t i = 0; i < todo->count; i++) {
        const pending_goal *link = &todo->pending[i];
        variable_set far = link->uses & todo->needed & ~todo->bound;
        if ((link->uses & own) && far && shares_no_work(todo, link->subject, own | far) &&
            scan.rows * estimate_goal(run, link->subject, own, far, far).rows >
                (double)run->world->entities.alive)
            return true;
    }
    return false;
}

/* A scan that only leads, by edges, to what is compared with the row is repeated in full for every
 * row. A longer scan of what is compared soon gets an index, which holds only what it leads to. */
static choice prefer_an_index(query_run *run, const agenda *todo, choice best, double rows)
{
    variable_set own = variable_bit(best.way.variable);
    if (todo->needed || (own & agenda_beside_the_bound(todo, ALL_GOALS)))
        return best;
    variable_set compared =
        agenda_joined_to(todo, own, LINKING_GOALS) & agenda_beside_the_bound(todo, 1 << GOAL_TEST);
    double fewest = best.way.rows * rows / SCANS_FOR_AN_INDEX;
    for (size_t i = 0; i < todo->count; i++) {
        const pending_goal *candidate = &todo->pending[i];
        if (!(candidate->uses & compared))
            continue;
        approach way =
            estimate_goal(run, candidate->subject, todo->bound, candidate->uses & compared, 0);
        if (way.rows < fewest && approach_is_scan(way) && (variable_bit(way.variable) & compared)) {
            best = (choice){way, i, best.crossed};
            fewest = way.rows;
        }
    }
    return best;
}

choice choose_cheapest(query_run *run, const agenda *todo, variable_set unbound,
                       variable_set unscanned, double crossed, double rows)
{
    approach everyone = {.rows = (double)run->world->entities.alive, .kind = STEP_TABLES};
    choice best = {everyone, SIZE_MAX, crossed};
    double best_cost = INFINITY;
    variable_set leading = leading_variables(todo, unbound);
    for (size_t i = 0; i < todo->count; i++) {
        const pending_goal *candidate = &todo->pending[i];
        if (!(candidate->uses & unbound) || candidate->subject == todo->only_tested)
            continue;
        approach way = estimate_goal(run, candidate->subject, todo->bound,
                                     candidate->uses & unbound, todo->needed);
        if (lists_each_edge_once(todo, i, way))
            way.rows = fmin(way.rows, edges_for_each(way.way.relation, rows));
        double cost = cost_of(todo, way);
        bool is_aside =
            way.rows > SHORT_SCAN && (!(candidate->uses & (leading | todo->bound)) ||
                                      (approach_is_scan(way) && lists_pairs(run, todo, way)));
        variable_set allowed = approach_is_scan(way) ? unbound & ~unscanned : unbound;
        bool is_put_off = way.kind != STEP_UNION && !(variable_bit(way.variable) & allowed);
        if (is_aside || is_put_off || cost >= cost_of(todo, everyone) * 2)
            continue;
        /* Every later step pays for a cross product, so a chain of small ones is ruinous. */
        double crossing = is_cross_product(todo, way, candidate->uses) ? way.rows * crossed : 1;
        /* Once the needed variables are bound, the rest need only be found, and not all listed. */
        if (way.kind != STEP_UNION && (variable_bit(way.variable) & todo->needed))
            cost *= 0.9;
        if (cost * crossing < best_cost) {
            best = (choice){way, i, fmax(crossed, crossing)};
            best_cost = cost * crossing;
        }
    }
    if (best.position == SIZE_MAX)
        best.way.variable = agenda_first_variable(todo, unbound & leading);
    return approach_is_long_scan(best.way) ? prefer_an_index(run, todo, best, rows) : best;
}
