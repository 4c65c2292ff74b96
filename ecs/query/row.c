/* What a query's terms give for one matching entity.
 *
 * The parts are collected, sorted and merged, so that several terms about one relation give one
 * list of edges. A compound term under ? or ||, and the inner query of ->, gives only if its guard
 * holds. */
#include <stdlib.h>

#include "ecs/query/plan/plan.h"

typedef enum {
    PART_COMPONENT,
    PART_EDGE,
    PART_UP,
} part_kind;

typedef struct {
    part_kind kind;
    uint32_t slot; /* the target, or NO_SLOT for all; or the ancestor */
    const definition *type;
    goal *nested;     /* the GOAL_NESTED that the target matched */
    ecs_entity order; /* the slot's handle, which unlike the slot survives saving and loading */
    bool goes_by_name;
} row_part;

typedef struct {
    query_run *run;
    const ecs_row_visitor *visitor;
    uint32_t slots[VARIABLE_SLOTS]; /* the $this of this row, and of each that it is nested in */
} row_builder;

static size_t part_count(const row_builder *row)
{
    return row->run->row_parts->bytes.count / sizeof(row_part);
}

static row_part *part_at(const row_builder *row, size_t position)
{
    return (row_part *)(void *)row->run->row_parts->bytes.items + position;
}

static row_part with_order(const row_builder *row, row_part part)
{
    part.order =
        part.slot == NO_SLOT ? UINT64_MAX : handle_at(&row->run->world->entities, part.slot);
    part.goes_by_name = row->run->sorts_rows;
    return part;
}

static void add_part(row_builder *row, row_part part)
{
    row_part *added = run_extend(row->run, row->run->row_parts, sizeof part);
    if (added)
        *added = with_order(row, part);
}

/* Lists the terms that must hold along with this one, and gives how many. `into` may be NULL. */
static size_t list_companions(goal *term, goal **into, variable_set *mentioned)
{
    size_t count = 0;
    for (const goal *inner = term; inner->parent; inner = inner->parent) {
        goal *sibling = goal_is_conjunction(inner->parent) ? inner->parent->children : NULL;
        for (; sibling; sibling = sibling->next) {
            if (sibling == inner)
                continue;
            *mentioned |= sibling->mentioned;
            if (into)
                into[count] = sibling;
            count++;
        }
    }
    return count;
}

static unsigned inner_self(const goal *nested)
{
    return nested->children->target.variable;
}

/* The $this of each query that the term stands in. */
static variable_set selves_around(const goal *term)
{
    variable_set selves = variable_bit(THIS_VARIABLE);
    for (const goal *outer = term->parent; outer; outer = outer->parent)
        selves |= outer->kind == GOAL_NESTED ? variable_bit(inner_self(outer)) : 0;
    return selves;
}

/* A term that shares a variable with others gives only what holds along with them. */
static bool guard_holds(row_builder *row, goal *term)
{
    if (!term->guard) {
        variable_set known = selves_around(term);
        variable_set elsewhere = 0;
        size_t count = list_companions(term, NULL, &elsewhere);
        goal **goals = run_alloc(row->run, (count + 1) * sizeof(goal *));
        if (!goals)
            return false;
        goals[0] = term;
        count =
            term->mentioned & elsewhere & ~known ? list_companions(term, goals + 1, &elsewhere) : 0;
        term->guard = plan_guard(row->run, (plan_request){goals, count + 1, .bound = known});
    }
    return plan_holds(row->run, term->guard, row->slots);
}

static void collect_matches(row_builder *row, goal *nested, const definition *relation,
                            const edge_list *list)
{
    for (uint32_t i = 0; i < list->count && run_goes_on(row->run); i++) {
        row->slots[inner_self(nested)] = list_halves(list)[i].other;
        if (guard_holds(row, nested->children->next))
            add_part(row, (row_part){PART_EDGE, row->slots[inner_self(nested)], relation, nested});
    }
}

static void collect_each(row_builder *row, const definition *relation, const edge_list *list)
{
    for (uint32_t i = 0; i < list->count && run_charge(row->run, 1); i++)
        add_part(row, (row_part){PART_EDGE, list_halves(list)[i].other, relation, NULL});
}

static void collect_edges(row_builder *row, const goal *term, goal *nested, unsigned self)
{
    const ecs_world *world = row->run->world;
    uint32_t slot = row->slots[self];
    if (term->kind != GOAL_EDGE || term->is_transitive || term->source.variable != self ||
        (!nested && term->target.variable != NO_VARIABLE))
        return;
    size_t cursor = 0;
    direction way = {term->subject, false};
    for (const edge_list *list; (list = direction_next_list(world, way, slot, &cursor));) {
        const definition *relation =
            term->subject ? term->subject : registry_at(&world->definitions, list_relation(list));
        if (nested)
            collect_matches(row, nested, relation, list);
        else if (operand_is_any(term->target) && row->run->sorts_rows)
            collect_each(row, relation, list);
        else if (operand_is_any(term->target) ||
                 walk_has_edge(world, relation, slot, term->target.slot))
            add_part(row, (row_part){PART_EDGE, term->target.slot, relation, NULL});
    }
}

// NOLINTBEGIN(misc-no-recursion): see run.h

static void collect(row_builder *row, goal *term, unsigned self)
{
    uint32_t slot = row->slots[self];
    if (term->kind == GOAL_COMPONENT && term->source.variable == self) {
        add_part(row, (row_part){PART_COMPONENT, slot, term->subject, NULL});
    } else if (term->kind == GOAL_UP) {
        uint32_t ancestor = walk_up(row->run, term, slot);
        if (ancestor != NO_SLOT)
            add_part(row, (row_part){PART_UP, ancestor, term->inherited, NULL});
    } else if (term->kind == GOAL_EDGE) {
        collect_edges(row, term, NULL, self);
    } else if (term->kind == GOAL_NESTED) {
        collect_edges(row, term->children, term, self);
    } else if (term->kind == GOAL_ALL || term->kind == GOAL_EITHER || term->kind == GOAL_OPTIONAL) {
        /* The other kinds give nothing by themselves when they do not hold. */
        for (goal *child = term->children; child; child = child->next) {
            if (term->kind == GOAL_ALL || child->kind != GOAL_ALL || guard_holds(row, child))
                collect(row, child, self);
        }
    }
}

static int compare_parts(const void *left, const void *right)
{
    const row_part *a = left;
    const row_part *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->type != b->type && a->goes_by_name)
        return strcmp(a->type->name, b->type->name);
    if (a->type != b->type)
        return a->type->view.id < b->type->view.id ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void sort_parts(const row_builder *row, size_t first, size_t end)
{
    size_t sorted = first + 1;
    while (sorted < end && compare_parts(part_at(row, sorted - 1), part_at(row, sorted)) <= 0)
        sorted++;
    if (sorted < end)
        qsort(part_at(row, first), end - first, sizeof(row_part), compare_parts);
}

static void visit_parts(row_builder *row, uint32_t slot, size_t first);

static void visit_edge(const row_builder *row, const definition *relation, uint32_t from,
                       uint32_t to)
{
    const ecs_world *world = row->run->world;
    row->visitor->edge(row->visitor->context, &relation->view, handle_at(&world->entities, to),
                       read_edge(world, relation, from, to));
}

/* Visits one row for a target, merged from every nested query that it matched. */
static void visit_match(row_builder *row, size_t first, size_t end)
{
    const ecs_row_visitor *visitor = row->visitor;
    if (!visitor->enter_match)
        return;
    size_t start = part_count(row);
    uint32_t target = part_at(row, first)->slot;
    bool is_match = false;
    for (size_t i = first; i < end; i++) {
        const goal *nested = part_at(row, i)->nested;
        if (nested) {
            is_match = true;
            row->slots[inner_self(nested)] = target;
            collect(row, nested->children->next, inner_self(nested));
        }
    }
    if (!is_match)
        return;
    visitor->enter_match(visitor->context, handle_at(&row->run->world->entities, target));
    visit_parts(row, target, start);
    visitor->leave_match(visitor->context);
}

/* Visits the edges that are not among the relation's single ones, from `first` up to `all`. */
static void visit_other_edges(row_builder *row, uint32_t slot, size_t first, size_t all)
{
    row_part wanted = *part_at(row, all);
    const edge_list *list = read_targets(row->run->world, wanted.type, slot);
    if (!run_charge(row->run, list->count))
        return;
    if (first == all) {
        read_visit_edges(row->run->world, wanted.type, slot, row->visitor);
        return;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        wanted.slot = list_halves(list)[i].other;
        wanted = with_order(row, wanted);
        if (!bsearch(&wanted, part_at(row, first), all - first, sizeof wanted, compare_parts))
            visit_edge(row, wanted.type, slot, wanted.slot);
    }
}

static void visit_value(const row_builder *row, const row_part *part)
{
    const ecs_world *world = row->run->world;
    const ecs_row_visitor *visitor = row->visitor;
    const void *value = world_cell(world, part->slot, part->type->view.id);
    if (value && part->kind == PART_COMPONENT)
        visitor->component(visitor->context, &part->type->view, value);
    else if (value && visitor->up)
        visitor->up(visitor->context, &part->type->view, handle_at(&world->entities, part->slot),
                    value);
}

/* Visits the parts from `first` on, and drops them. */
static void visit_parts(row_builder *row, uint32_t slot, size_t first)
{
    size_t end = part_count(row);
    sort_parts(row, first, end);
    size_t type_start = first;
    for (size_t at = first, next; at < end && run_charge(row->run, 1); at = next) {
        row_part part = *part_at(row, at);
        for (next = at + 1; next < end && compare_parts(&part, part_at(row, next)) == 0;)
            next++;
        const row_part *earliest = part_at(row, type_start);
        if (earliest->type != part.type || earliest->kind != part.kind)
            type_start = at;

        if (part.kind != PART_EDGE) {
            if (type_start == at) /* two up() terms may find one component on different ancestors */
                visit_value(row, &part);
        } else if (part.slot == NO_SLOT) {
            visit_other_edges(row, slot, type_start, at);
        } else {
            visit_edge(row, part.type, slot, part.slot);
            visit_match(row, at, next);
        }
    }
    row->run->row_parts->bytes.count = first * sizeof(row_part);
}

static bool gives_only_components(const goal *term)
{
    if (term->kind != GOAL_ALL && term->kind != GOAL_EITHER && term->kind != GOAL_OPTIONAL)
        return term->kind != GOAL_EDGE && term->kind != GOAL_UP && term->kind != GOAL_NESTED;
    for (const goal *child = term->children; child; child = child->next) {
        bool is_guarded = term->kind != GOAL_ALL && child->kind == GOAL_ALL;
        if (is_guarded || !gives_only_components(child))
            return false;
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

/* Most queries give the same components for every entity, so those are collected only once. */
struct row_shape {
    bool is_fixed;
    size_t count;
    const definition *components[];
};

static const struct row_shape *find_shape(row_builder *row)
{
    size_t first = part_count(row);
    bool is_fixed = gives_only_components(row->run->root);
    if (is_fixed)
        collect(row, row->run->root, THIS_VARIABLE);
    size_t end = part_count(row);
    sort_parts(row, first, end);
    struct row_shape *shape =
        run_zeroed(row->run, sizeof *shape + (end - first) * sizeof(definition *));
    for (size_t at = first; shape && at < end; at++) {
        if (at == first || part_at(row, at)->type != part_at(row, at - 1)->type)
            shape->components[shape->count++] = part_at(row, at)->type;
    }
    if (shape)
        shape->is_fixed = is_fixed;
    row->run->row_parts->bytes.count = first * sizeof(row_part);
    return run_is_sound(row->run) ? shape : NULL;
}

static const struct row_shape *shape_of(row_builder *row)
{
    if (!row->run->row_shape)
        row->run->row_shape = find_shape(row);
    return row->run->row_shape;
}

void ecs_query_row(ecs_query *query, ecs_entity entity, const ecs_row_visitor *visitor)
{
    uint32_t slot = entity_index_find(&query->world->entities, entity);
    if (!query->run || !run_goes_on(query->run) || slot == NO_SLOT)
        return;
    row_builder row;
    row.run = query->run;
    row.visitor = visitor;
    row.slots[THIS_VARIABLE] = slot;
    const struct row_shape *shape = shape_of(&row);
    if (shape && shape->is_fixed) {
        for (size_t i = 0; i < shape->count && run_charge(row.run, 1); i++)
            visit_value(&row, &(row_part){PART_COMPONENT, slot, shape->components[i]});
    } else if (shape) {
        size_t first = part_count(&row);
        collect(&row, row.run->root, THIS_VARIABLE);
        visit_parts(&row, slot, first);
    }
}

size_t ecs_query_columns(ecs_query *query, const ecs_definition **found, size_t capacity)
{
    row_builder row = {.run = query->run, .slots[THIS_VARIABLE] = NO_SLOT};
    const struct row_shape *shape = row.run && run_goes_on(row.run) ? shape_of(&row) : NULL;
    if (!shape || !shape->is_fixed)
        return SIZE_MAX;
    for (size_t i = 0; i < size_min(shape->count, capacity); i++)
        found[i] = &shape->components[i]->view;
    return shape->count;
}

void ecs_query_column(ecs_query *query, ecs_id component, const ecs_entity *entities, size_t count,
                      const void **values)
{
    bool goes_on = query->run && run_charge(query->run, count);
    cell_finder cells = {query->world, component};
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = goes_on ? entity_index_find(&query->world->entities, entities[i]) : NO_SLOT;
        values[i] = slot == NO_SLOT ? NULL : cell_find(&cells, slot);
    }
}
