#include "ecs/query/goal.h"

#include "ecs/base/hash.h"
#include "ecs/query/value/expression.h"

static bool operand_from_entity(query_run *run, const char *name, ecs_entity handle, operand *bound)
{
    const entity_index *index = &run->world->entities;
    *bound = ANY_OPERAND;
    bound->slot = name ? entity_index_find_name(index, name) : entity_index_find(index, handle);
    run->lacks_entity |= bound->slot == NO_SLOT;
    if (bound->slot != NO_SLOT || run->options.strictness != ECS_REQUIRE_ALL || !run_is_sound(run))
        return bound->slot != NO_SLOT;
    return run_fail(run, name ? ecs_lookup_required(run->world, name, &handle)
                              : world_require_slot(run->world, handle, &bound->slot));
}

bool operand_from_scalar(query_run *run, const ecs_scalar *value, text_place at, operand *bound)
{
    if (value->type == ECS_SCALAR_STRING)
        return operand_from_entity(run, value->text, 0, bound);
    if (value->type == ECS_SCALAR_ENTITY)
        return operand_from_entity(run, NULL, value->entity, bound);
    if (value->type == ECS_SCALAR_NUMBER && value->number >= 0 && value->number <= 0x1p53 &&
        value->number == (double)(ecs_entity)value->number)
        return operand_from_entity(run, NULL, (ecs_entity)value->number, bound);
    return run_refuse(run, at,
                      "this stands for an entity, so its value must be a name or a handle");
}

bool operand_bind(query_run *run, const syntax_ref *ref, operand *bound)
{
    *bound = ANY_OPERAND;
    if (ref->kind == REF_NAME || ref->kind == REF_HANDLE)
        return operand_from_entity(run, ref->name, ref->handle, bound);
    if (ref->kind == REF_VARIABLE && run->args[ref->variable])
        return operand_from_scalar(run, run->args[ref->variable], ref->at, bound);
    if (ref->kind == REF_VARIABLE)
        bound->variable = ref->variable;
    return true;
}

static void summarise(goal *subject)
{
    subject->mentioned = operand_variables(subject->source) | operand_variables(subject->target) |
                         (subject->test ? subject->test->mentioned : 0);
    subject->exposed = subject->mentioned;
    bool is_either = subject->kind == GOAL_EITHER;
    subject->anchored = is_either ? ~(variable_set)0 : subject->mentioned;
    subject->reads_values = subject->kind == GOAL_TEST;
    subject->has_path = subject->kind == GOAL_PATH;
    for (goal *child = subject->children; child; child = child->next) {
        child->parent = subject;
        subject->mentioned |= child->mentioned;
        subject->exposed |= child->exposed;
        subject->anchored =
            is_either ? subject->anchored & child->anchored : subject->anchored | child->anchored;
        subject->reads_values |= child->reads_values;
        subject->has_path |= child->has_path;
    }
    if (subject->kind == GOAL_NOT || subject->kind == GOAL_OPTIONAL)
        subject->exposed = subject->anchored = 0;
}

goal *goal_create(query_run *run, goal_kind kind, goal *children)
{
    goal *created = run_alloc(run, sizeof *created);
    if (!created)
        return NULL;
    *created =
        (goal){.kind = kind, .children = children, .source = ANY_OPERAND, .target = ANY_OPERAND};
    summarise(created);
    return created;
}

/* The terms that a comparison implies add nothing to what it says. */
static bool is_wrapper(const goal *subject)
{
    return goal_is_conjunction(subject) && subject->children &&
           (subject->is_comparison || !subject->children->next);
}

const expression *goal_sole_test(const goal *subject, bool *is_negated)
{
    *is_negated = false;
    for (; subject->kind == GOAL_NOT || is_wrapper(subject); subject = subject->children)
        *is_negated ^= subject->kind == GOAL_NOT;
    return subject->test;
}

static definition *find_definition(query_run *run, syntax_name name)
{
    const registry *known = &run->world->definitions;
    definition *found = registry_find(known, name.text);
    if (!found && !run_is_lenient(run) && run_is_sound(run)) {
        run_refuse(run, name.at, "no component or relation is named \"%.255s\"", name.text);
        world_suggest_among(run->world, name.text, &known->by_name);
    }
    return found;
}

/* Each of these gives whether all that the pattern names exists. */

static bool bind_up(query_run *run, const syntax_pattern *pattern, goal *bound)
{
    bound->kind = GOAL_UP;
    bound->inherited = find_definition(run, pattern->inherited);
    if (!bound->subject->view.exclusive || !bound->subject->view.acyclic)
        run_refuse(run, pattern->name.at,
                   "up() needs an exclusive, acyclic relation, and %s is not",
                   bound->subject->name);
    if (bound->inherited && bound->inherited->view.kind != ECS_COMPONENT)
        run_refuse(run, pattern->inherited.at, "%s is a relation, and up() looks for a component",
                   bound->inherited->name);
    return operand_bind(run, &pattern->self, &bound->source) && bound->inherited;
}

static bool bind_component(query_run *run, const syntax_pattern *pattern, goal *bound)
{
    bound->kind = GOAL_COMPONENT;
    bool is_nested = pattern->argument_count == 1 && pattern->arguments[0].kind == REF_VARIABLE &&
                     pattern->arguments[0].variable != pattern->self.variable &&
                     !run->query->syntax.variables[pattern->arguments[0].variable].name;
    if (pattern->is_transitive || pattern->argument_count > 1 || is_nested)
        run_refuse(run, pattern->name.at, "%s is a component, and has no targets",
                   bound->subject->name);
    return operand_bind(run, pattern->argument_count ? &pattern->arguments[0] : &pattern->self,
                        &bound->source);
}

static bool bind_edge(query_run *run, const syntax_pattern *pattern, goal *bound)
{
    size_t count = pattern->argument_count;
    bool exists =
        operand_bind(run, count == 2 ? &pattern->arguments[0] : &pattern->self, &bound->source);
    if (count > 0)
        exists &= operand_bind(run, &pattern->arguments[count - 1], &bound->target);
    /* A path to anywhere is just an edge. */
    bool is_path =
        pattern->is_transitive && !operand_is_any(bound->source) && !operand_is_any(bound->target);
    bound->is_transitive = pattern->is_transitive;
    bound->kind = is_path ? GOAL_PATH : GOAL_EDGE;
    return exists;
}

goal *goal_bind_pattern(query_run *run, const syntax_pattern *pattern)
{
    goal *bound = goal_create(run, GOAL_NEVER, NULL);
    if (!bound)
        return NULL;
    bound->subject = pattern->name.text ? find_definition(run, pattern->name) : NULL;
    bool exists;
    if (pattern->name.text && !bound->subject)
        exists = false;
    else if (bound->subject && pattern->inherited.text)
        exists = bind_up(run, pattern, bound);
    else if (bound->subject && bound->subject->view.kind == ECS_COMPONENT)
        exists = bind_component(run, pattern, bound);
    else
        exists = bind_edge(run, pattern, bound);

    if (!exists)
        return goal_create(run, GOAL_NEVER, NULL);
    if (operand_is_any(bound->source) && operand_is_any(bound->target)) {
        if (run->variable_count == ORIGIN)
            run_refuse(run, pattern->name.at, "the query has too many variables and wildcards");
        else
            bound->source.variable = run->variable_count++;
    }
    summarise(bound);
    return run_is_sound(run) ? bound : NULL;
}

/* Equality between entities is a term that can find them, and not only test them. */
static goal *bind_identity(query_run *run, const expression *test)
{
    for (size_t side = 0; test->kind == EXPRESSION_KERNEL && test->is_equality && side < 2;
         side++) {
        const expression *one = test->arguments[side];
        const expression *other = test->arguments[1 - side];
        if ((one->kind != EXPRESSION_TARGET && one->kind != EXPRESSION_ENTITY) ||
            one->arguments[0] || other->kind != EXPRESSION_ENTITY)
            continue;
        goal *bound =
            goal_create(run, one->kind == EXPRESSION_TARGET ? GOAL_EDGE : GOAL_SAME, NULL);
        if (bound) {
            bound->subject = one->relation;
            bound->source = one->entity;
            bound->target = other->entity;
        }
        return bound;
    }
    return NULL;
}

/* A comparison is false without the fields that it reads, so having them joins it as terms that
 * the planner can start from. */
static goal *bind_test(query_run *run, const syntax_term *term)
{
    goal *implied = NULL;
    expression *test = expression_compile_test(run, term->test, &implied);
    goal *bound = test ? bind_identity(run, test) : NULL;
    if (!bound) {
        bound = goal_create(run, GOAL_TEST, NULL);
        if (!bound)
            return NULL;
        bound->test = test;
    }
    summarise(bound);
    bound->next = implied;
    uint64_t fingerprint = term->fingerprint;
    for (goal *part = bound; part; part = part->next)
        part->fingerprint = fingerprint++;
    goal *comparison = goal_create(run, GOAL_HIDDEN, bound);
    if (comparison)
        comparison->is_comparison = true;
    return comparison;
}

/* A term that names something missing still mentions its variables, so that a ? or || around it
 * leaves them null. A wrapper holds them, so that nothing is bound just to find it false. */
static goal *keep_variables(query_run *run, const syntax_term *term, goal *bound)
{
    variable_set lost = 0;
    for (variable_set left = bound ? term->named & ~bound->mentioned : 0; left;) {
        unsigned variable = variable_take(&left);
        lost |= run->args[variable] ? 0 : variable_bit(variable);
    }
    goal *wrapper = lost ? goal_create(run, GOAL_HIDDEN, bound) : bound;
    if (wrapper) {
        wrapper->mentioned |= lost;
        wrapper->exposed |= lost;
        wrapper->is_comparison = bound->is_comparison;
        wrapper->fingerprint = bound->fingerprint = term->fingerprint;
    }
    return wrapper;
}

// NOLINTBEGIN(misc-no-recursion): see run.h

static goal *bind_compound(query_run *run, const syntax_term *term, goal *first)
{
    static const goal_kind kinds[] = {
        [TERM_NESTED] = GOAL_NESTED, [TERM_ALL] = GOAL_ALL,    [TERM_EITHER] = GOAL_EITHER,
        [TERM_NOT] = GOAL_NOT,       [TERM_HAS] = GOAL_HIDDEN, [TERM_OPTIONAL] = GOAL_OPTIONAL,
    };
    goal **end = first ? &first->next : &first;
    for (const syntax_term *child = term->children; child; child = child->next) {
        *end = goal_bind(run, child);
        if (!*end)
            return NULL;
        end = &(*end)->next;
    }
    return goal_create(run, kinds[term->kind], first);
}

/* The same text means something else in each nested query, as its $this is another. */
static void salt_fingerprints(goal *first, uint64_t salt)
{
    for (goal *next = first; next; next = next->next) {
        next->fingerprint = hash_mix(next->fingerprint + salt);
        salt_fingerprints(next->children, salt);
    }
}

goal *goal_bind(query_run *run, const syntax_term *term)
{
    goal *bound = term->pattern ? goal_bind_pattern(run, term->pattern) : NULL;
    bound = keep_variables(run, term, term->test ? bind_test(run, term) : bound);
    if (term->kind != TERM_PATTERN && term->kind != TERM_TEST)
        bound = bind_compound(run, term, bound);
    if (!run_is_sound(run))
        return NULL;
    bound->fingerprint = term->fingerprint;
    if (bound->kind == GOAL_NESTED)
        salt_fingerprints(bound->children, term->fingerprint);
    return bound;
}

// NOLINTEND(misc-no-recursion)
