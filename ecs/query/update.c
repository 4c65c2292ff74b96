/* Running a query's assignments. */
#include "ecs/query/update.h"

#include "ecs/change/transaction.h"
#include "ecs/query/order.h"
#include "ecs/query/plan/plan.h"
#include "ecs/query/value/compiler.h"

static void check_type(query_run *run, const assignment *assigned)
{
    ecs_scalar_type wanted = assigned->place->type;
    ecs_scalar_type given = assigned->value->type;
    bool is_numeric = wanted == ECS_SCALAR_NUMBER || wanted == ECS_SCALAR_FLOAT;
    if (given == wanted || given == ECS_SCALAR_MISSING || (is_numeric && !type_is_text(given)))
        return;
    const ecs_field *field = assigned->place->field;
    run_fail(run,
             world_fail(run->world, ECS_ERR_BAD_VALUE, "%s.%s is of type %s, and cannot hold %s",
                        assigned->place->owner->subject->name, field->name,
                        ecs_type_name(field->type), type_phrase(given)));
}

static void note_assignment(update *self, assignment assigned)
{
    self->variables |= assigned.place->mentioned | assigned.value->mentioned;
    self->assignments[self->count++] = assigned;
}

/* Those given, and the targets of their edges in exclusive relations, which every match has. */
// NOLINTNEXTLINE(misc-no-recursion): see run.h
static variable_set with_sole_targets(const goal *term, variable_set known)
{
    if (term->kind == GOAL_EDGE && term->subject && term->subject->view.exclusive &&
        (operand_variables(term->source) & known))
        return known | operand_variables(term->target);
    if (!goal_is_conjunction(term))
        return known;
    for (const goal *child = term->children; child; child = child->next)
        known = with_sole_targets(child, known);
    return known;
}

/* Whether bindings that agree in these variables are the same. */
static bool tells_bindings_apart(const update *self, variable_set known)
{
    for (variable_set before = 0; known != before && (self->variables & ~known);) {
        before = known;
        known = with_sole_targets(self->run->root, known);
    }
    return !(self->variables & ~known);
}

/* No binding is delivered twice, so a place that tells them apart is a new one each time.
 * That fails only for a symmetric edge, which its two ends name alike. */
static collision collision_of(const update *self, const expression *place)
{
    if (place->owner->subject->view.symmetric || !(place->mentioned & variable_bit(THIS_VARIABLE)))
        return COLLIDES_AT_ANY_TIME;
    return tells_bindings_apart(self, place->mentioned) ? COLLIDES_NEVER : COLLIDES_IF_THIS_REPEATS;
}

static void foresee_collisions(update *self)
{
    self->may_repeat_this = !tells_bindings_apart(self, variable_bit(THIS_VARIABLE));
    for (size_t i = 0; i < self->count; i++) {
        assignment *next = &self->assignments[i];
        assignment *first = self->assignments;
        while (first->place->field != next->place->field)
            first++;
        next->collides = collision_of(self, next->place);
        next->known = first == next ? run_new_store(self->run) : first->known;
        if (first != next)
            first->collides = next->collides = COLLIDES_AT_ANY_TIME;
    }
}

/* An entity that lacks what is to be set is not a match, so those join the query as terms. */
static void compile_assignments(update *self, query_run *run)
{
    const query_syntax *syntax = &run->query->syntax;
    size_t count = syntax_list_length(syntax->set_fields);
    *self = (update){.run = run, .variables = variable_bit(THIS_VARIABLE)};
    self->assignments = run_alloc(run, count * sizeof *self->assignments);

    goal *terms = run->root;
    const syntax_expression *value = syntax->set_values;
    for (const syntax_expression *field = syntax->set_fields; field && run_is_sound(run);
         field = field->next, value = value->next) {
        compiler placing = {.run = run, .implied = &terms};
        assignment assigned = {compile_value(&placing, field), expression_compile(run, value)};
        if (!assigned.place || !assigned.value)
            break;
        if (assigned.place->kind == EXPRESSION_FIELD) {
            check_type(run, &assigned);
            note_assignment(self, assigned);
            continue;
        }
        goal *never = goal_create(run, GOAL_NEVER, NULL);
        if (never)
            compiler_imply(&placing, never);
    }
    run->root = goal_create(run, GOAL_ALL, terms);
    if (run_is_sound(run))
        foresee_collisions(self);
    if (syntax->order_by && !order_is_by_depth(syntax))
        run_refuse(run, syntax->order_by->name.at, "an update can be ordered only by depth(R)");
}

static void count_entities(update *self, const block *bindings)
{
    if (!self->may_repeat_this) {
        self->updated += bindings->count;
        return;
    }
    size_t fresh = 0;
    for (size_t row = 0; row < bindings->count; row++)
        fresh += run_add_slot(self->run, self->counted, bindings->columns[THIS_VARIABLE][row]);
    self->updated += fresh;
    if (fresh < bindings->count && !self->has_repeated) {
        self->has_repeated = true;
        update_expect_repeats(self);
    }
}

/* Staged results that change enough of a table have its column saved whole anyway, so the rest go
 * into a new one. */
static void stage_or_shadow(update *self, assignment *assigned, const block *bindings)
{
    const table *rows = block_table_of(bindings, THIS_VARIABLE);
    if (!rows || !self->is_by_table || !assignment_fills_own_row(assigned)) {
        update_stage(self, assigned, bindings);
        return;
    }
    if (rows != assigned->scanned) {
        assigned->scanned = rows;
        assigned->changes = 0;
    }
    if (assigned->changes < rows_saved_whole(rows))
        assigned->changes += update_stage(self, assigned, bindings);
    else
        update_shadow(self, assigned, bindings);
}

static void compute(query_run *run, const block *bindings)
{
    update *self = run->receiver;
    bool is_whole =
        self->is_dense && bindings->rows && bindings->rows->count >= FEWEST_ROWS_SAVED_WHOLE;
    count_entities(self, bindings);
    if (is_whole && self->fused.rate && bindings->first_row == 0 &&
        update_integrate(self, bindings->rows))
        self->integrated = bindings->rows;
    if (is_whole && bindings->rows == self->integrated)
        return;
    for (size_t i = 0; i < self->count && run_is_sound(run); i++) {
        assignment *assigned = &self->assignments[i];
        expression_evaluate(run, assigned->value, bindings);
        if (is_whole)
            update_shadow(self, assigned, bindings);
        else
            stage_or_shadow(self, assigned, bindings);
    }
}

static step *plan_update(update *self, variable_set bound)
{
    variable_set others = self->variables & ~variable_bit(THIS_VARIABLE);
    return plan_delivery(self->run,
                         (plan_request){&self->run->root, 1, bound, self->variables, others});
}

static void update_at_once(update *self)
{
    query_run *run = self->run;
    run->plan = plan_update(self, 0);
    const step *scan = run->plan;
    while (scan && (scan->kind == STEP_FILTER || scan->kind == STEP_EXISTS))
        scan = scan->next; /* a test of constants passes all rows or none */
    self->is_by_table = scan && scan->kind == STEP_TABLES && scan->variable == THIS_VARIABLE;
    self->is_dense = self->is_by_table && scan->next->kind == STEP_DELIVER;
    for (size_t i = 0; i < self->count; i++)
        self->is_dense &= assignment_fills_own_row(&self->assignments[i]);
    if (self->is_dense)
        self->fused = update_find_integration(self);
    run->deliver = compute;
    run->receiver = self;
    plan_start(run, run->plan);
    update_store_shadows(self);
    update_store_staged(self);
}

/* Lists the simple terms that every match meets, whatever the values, and gives how many. `into`
 * may be NULL. */
// NOLINTNEXTLINE(misc-no-recursion): see run.h
static size_t list_lasting_terms(goal *term, goal **into)
{
    bool is_lasting = term->kind < GOAL_NOT && !term->reads_values;
    if (is_lasting && into)
        *into = term;
    size_t count = is_lasting;
    for (goal *child = term->children; child && goal_is_conjunction(term); child = child->next)
        count += list_lasting_terms(child, into ? into + count : NULL);
    return count;
}

/* Comparisons, as well as values, see the results of the depths before. */
static void update_by_depth(update *self)
{
    query_run *run = self->run;
    size_t count = list_lasting_terms(run->root, NULL);
    goal **lasting = run_alloc(run, count * sizeof(goal *));
    if (!lasting)
        return;
    list_lasting_terms(run->root, lasting);
    run->changes_values = true;
    bool is_settled = !run->root->reads_values && self->variables == variable_bit(THIS_VARIABLE);
    depth_levels levels =
        is_settled ? order_by_depth(run, &run->root, 1) : order_by_depth(run, lasting, count);

    step *rest = is_settled ? NULL : plan_update(self, variable_bit(THIS_VARIABLE));
    run->deliver = compute;
    run->receiver = self;
    block entities = {.count = 0};
    for (size_t level = 0, next = 0; level < levels.level_count && run_is_sound(run); level++) {
        for (; next < levels.level_ends[level]; next += entities.count) {
            entities.count = size_min(levels.level_ends[level] - next, BLOCK_ROWS);
            entities.columns[THIS_VARIABLE] = levels.slots + next;
            if (rest)
                plan_execute(run, rest, &entities);
            else
                compute(run, &entities);
        }
        update_store_staged(self);
        map_clear(run->world->allocator, &run->verdicts->map);
    }
}

static ecs_status apply(ecs_query *query, const ecs_query_options *options, size_t *updated)
{
    query_run run;
    update self;
    run_begin(&run, query, options);
    compile_assignments(&self, &run);
    self.counted = run_new_store(&run);
    self.staged = run_new_store(&run);
    self.batches = run_new_store(&run);
    self.shadows = run_new_store(&run);
    if (run_is_sound(&run) && query->syntax.order_by)
        update_by_depth(&self);
    else if (run_is_sound(&run))
        update_at_once(&self);
    *updated = self.updated;
    return run_end(&run);
}

ecs_status ecs_query_update(ecs_query *query, const ecs_query_options *options, size_t *updated)
{
    size_t count = 0;
    ecs_transaction write = ecs_begin(query->world);
    ecs_status status = write_permitted(query->world);
    status =
        write_end(query->world, write, status == ECS_OK ? apply(query, options, &count) : status);
    if (updated)
        *updated = status == ECS_OK ? count : 0;
    return status;
}

ecs_status ecs_query_check(ecs_query *query, const ecs_query_options *options)
{
    query_run run;
    update self;
    run_begin(&run, query, options);
    if (query->syntax.set_fields)
        compile_assignments(&self, &run);
    expression **columns;
    expression_compile_select(&run, &columns);
    order_check(&run);
    return run_end(&run);
}
