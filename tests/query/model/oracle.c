/* Evaluating terms and expressions for one binding. */
#include "tests/query/model/oracle.h"

#include <math.h>

static int first_entity(const binding *subject, int variable)
{
    return subject->nullable & (1U << variable) ? NOBODY : 0;
}

binding binding_first(const binding *outer, unsigned variables, unsigned nullable)
{
    binding first = *outer;
    first.bound |= variables;
    first.varying = variables;
    first.nullable = nullable;
    for (unsigned left = variables; left; left &= left - 1)
        first.entities[__builtin_ctz(left)] = first_entity(&first, __builtin_ctz(left));
    return first;
}

void binding_next(binding *subject)
{
    for (unsigned left = subject->varying; left; left &= left - 1) {
        int variable = __builtin_ctz(left);
        if (++subject->entities[variable] < subject->stage->count)
            return;
        subject->entities[variable] = first_entity(subject, variable);
    }
    subject->stage = NULL;
}

int binding_entity(const binding *subject, ref wanted)
{
    return wanted.is_variable ? subject->entities[wanted.number] : wanted.number;
}

static unsigned nulls_among(const binding *given, unsigned variables)
{
    unsigned nulls = 0;
    for (; variables; variables &= variables - 1)
        nulls |= given->entities[__builtin_ctz(variables)] == NOBODY ? variables & -variables : 0;
    return nulls;
}

owner_place oracle_locate(const node *owner, const binding *given)
{
    const scene *stage = given->stage;
    int source = binding_entity(given, owner->source);
    if (owner->kind == NODE_UP)
        source = scene_ancestor_with(stage, source, owner->relation, owner->component);
    if (owner->kind != NODE_EDGE)
        return (owner_place){stage->components[owner->component], source, NOBODY,
                             scene_component(stage, source, owner->component)};

    int target = binding_entity(given, owner->target);
    if (target == ANYONE)
        target = scene_target(stage, source, owner->relation);
    owner_place found = {stage->relations[owner->relation], source, target};
    if (source != NOBODY && target != NOBODY)
        found.value = ecs_edge_get(stage->f->world, stage->handles[source], found.type->id,
                                   stage->handles[target]);
    return found;
}

static double read_field(const node *field, const binding *given)
{
    owner_place owner = oracle_locate(field->children[0], given);
    if (!owner.value)
        return NAN;
    return owner.type->fields[0].type == ECS_F32
               ? (double)((const float *)owner.value)[field->number]
               : *(const int32_t *)owner.value;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than the question

double oracle_value(const node *expression, const binding *given)
{
    if (expression->kind == NODE_NUMBER)
        return expression->number;
    if (expression->kind == NODE_FIELD)
        return read_field(expression, given);
    if (expression->count == 2) {
        double a = oracle_value(expression->children[0], given);
        double b = oracle_value(expression->children[1], given);
        return expression->kind == NODE_DIFFERENCE ? a - b : (isnan(a) ? b : a);
    }
    int entity = binding_entity(given, expression->source);
    if (expression->kind == NODE_TARGET)
        entity = scene_target(given->stage, entity, expression->relation);
    if (entity == NOBODY)
        return NAN;
    return expression->kind == NODE_DEPTH ? given->stage->depths[expression->relation][entity]
                                          : (double)given->stage->handles[entity];
}

static bool compares(const node *test, const binding *given)
{
    double a = oracle_value(test->children[0], given);
    double b = oracle_value(test->children[1], given);
    bool results[] = {[EQUAL] = a == b, [UNEQUAL] = a != b, [LESS] = a < b, [AT_LEAST] = a >= b};
    return !isnan(a) && !isnan(b) && results[test->number];
}

static bool anyone_has(const scene *stage, int component)
{
    for (int entity = 0; entity < stage->count; entity++) {
        if (scene_component(stage, entity, component))
            return true;
    }
    return false;
}

/* An optional term leaves its variables null only if it cannot bind them. */
static bool optional_holds(const node *inner, const binding *given, unsigned nullable)
{
    if (!nullable || oracle_holds(inner, given, nullable))
        return true;
    if (nulls_among(given, nullable) != nullable)
        return false;
    for (binding other = binding_first(given, nullable, nullable); other.stage;
         binding_next(&other)) {
        if (oracle_holds(inner, &other, nullable))
            return false;
    }
    return true;
}

/* A branch leaves null what only the others mention. */
static bool some_branch_holds(const node *either, const binding *given, unsigned nullable)
{
    for (int i = 0; i < either->count; i++) {
        unsigned others = nullable & ~either->children[i]->mentioned;
        if (nulls_among(given, others) == others &&
            oracle_holds(either->children[i], given, nullable))
            return true;
    }
    return false;
}

static bool all_hold(const node *group, const binding *given, unsigned nullable)
{
    for (int i = 0; i < group->count; i++) {
        if (!oracle_holds(group->children[i], given, nullable & ~group->shared))
            return false;
    }
    return true;
}

static bool holds_as_bound(const node *term, const binding *given, unsigned nullable)
{
    const scene *stage = given->stage;
    int source = binding_entity(given, term->source);
    int target = binding_entity(given, term->target);
    switch (term->kind) {
    case NODE_COMPONENT:
        return source == ANYONE ? anyone_has(stage, term->component)
                                : scene_component(stage, source, term->component) != NULL;
    case NODE_EDGE:
        return stage->edges[term->relation][source][target];
    case NODE_PATH:
        return stage->paths[term->relation][source][target];
    case NODE_UP:
        return oracle_locate(term, given).value != NULL;
    case NODE_COMPARISON:
        return compares(term, given);
    case NODE_NOT:
        return !oracle_holds(term->children[0], given, 0);
    case NODE_OPTIONAL:
        return optional_holds(term->children[0], given, nullable);
    case NODE_EITHER:
        return some_branch_holds(term, given, nullable);
    default:
        return all_hold(term, given, nullable);
    }
}

unsigned oracle_own_variables(const node *term, const binding *given)
{
    if (term->kind < NODE_NOT)
        return term->mentioned & ~given->bound;
    if (term->kind == NODE_NESTED) /* its target counts even if the inner query ignores it */
        return (term->children[0]->mentioned | (term->shared & term->exposed)) & ~given->bound;
    return term->kind < NODE_GROUP ? 0 : term->shared & term->exposed & ~given->bound;
}

bool oracle_holds(const node *term, const binding *given, unsigned nullable)
{
    nullable &= term->mentioned;
    unsigned needed = term->kind <= NODE_NOT ? nullable : 0;
    if (nulls_among(given, term->kind >= NODE_GROUP ? nullable & term->shared : needed))
        return false;
    unsigned own = oracle_own_variables(term, given);
    if (!own)
        return holds_as_bound(term, given, nullable);
    for (binding inner = binding_first(given, own, 0); inner.stage; binding_next(&inner)) {
        if (holds_as_bound(term, &inner, nullable))
            return true;
    }
    return false;
}

// NOLINTEND(misc-no-recursion)
