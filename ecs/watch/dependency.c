#include "ecs/watch/dependency.h"

#include "ecs/query/value/expression.h"
#include "ecs/watch/route.h"

typedef struct {
    ecs_watch_group *group;
    query_run *run;
    dependencies *found;
} survey;

/* Where a term stands. */
typedef struct {
    const goal *term;
    unsigned effects;  /* of its beginning or ceasing to hold */
    bool is_shown;     /* what it finds may be in a row */
    bool is_outermost; /* under nothing but the query's commas, and then any || about $this alone */
    bool is_a_choice;
} position;

/* Something that a term reads: a definition's components or edges, at one or two operands. */
typedef struct {
    const definition *subject; /* NULL for any relation */
    operand ends[2];
    const definition *along;
    bool is_indirect; /* it reads them any number of edges of `along` beyond the operands */
    unsigned on_value;
} access;

static void check(survey *with, bool has_memory)
{
    if (!has_memory)
        run_fail(with->run, ECS_ERR_NO_MEMORY);
}

static void add_hop(survey *with, hop added)
{
    check(with, ARRAY_PUSH(with->group->allocator, &with->found->hops, added));
}

static bool is_same_badge(badge a, badge b)
{
    return a.kind == b.kind && a.subject == b.subject && a.ends[0] == b.ends[0] &&
           a.ends[1] == b.ends[1];
}

static bool is_same_way(const dependencies *found, const dependency *a, const dependency *b)
{
    if (a->subject != b->subject || a->end != b->end || a->hop_count != b->hop_count ||
        !is_same_badge(a->required, b->required) || a->wanted[0] != b->wanted[0] ||
        a->wanted[1] != b->wanted[1])
        return false;
    for (size_t i = 0; i < a->hop_count; i++) {
        hop one = found->hops.items[a->first_hop + i];
        hop other = found->hops.items[b->first_hop + i];
        if (one.way.relation != other.way.relation || one.is_closure != other.is_closure ||
            one.way.is_backwards != other.way.is_backwards)
            return false;
    }
    return true;
}

/* Takes over the topic. */
static void keep(survey *with, dependency added)
{
    dependencies *found = with->found;
    found->topic_bits |= topic_bit(added.subject);
    run_charge(with->run, found->all.count);
    for (size_t i = 0; i < found->all.count; i++) {
        dependency *held = &found->all.items[i];
        if (is_same_way(found, held, &added)) {
            held->on_presence |= added.on_presence;
            held->on_value |= added.on_value;
            found->hops.count = added.first_hop;
            topic_release(with->group, added.subject);
            return;
        }
    }
    if (!ARRAY_PUSH(with->group->allocator, &found->all, added)) {
        topic_release(with->group, added.subject);
        check(with, false);
    }
}

/* Adds the hops from one of its ends to $this, and says which end that is. */
static unsigned lead_back(survey *with, position at, const access *read)
{
    routes known;
    variable_set ends = operand_variables(read->ends[0]) | operand_variables(read->ends[1]);
    routes_find(with->run, at.term, ends, &known);
    if (!(known.reached & ends))
        return NO_END;
    unsigned end = known.reached & operand_variables(read->ends[0]) ? 0 : 1;
    if (read->is_indirect)
        add_hop(with, (hop){{read->along, .is_backwards = end == 0}, .is_closure = true});
    for (unsigned variable = read->ends[end].variable; variable != THIS_VARIABLE;)
        add_hop(with, routes_step(&known, &variable));
    return end;
}

/* With no way back to $this, it is worth knowing whose components cannot matter. */
static badge find_badge(survey *with, position at, const access *read)
{
    bool is_own_component = !read->is_indirect && read->subject &&
                            read->subject->view.kind == ECS_COMPONENT &&
                            read->ends[0].variable != NO_VARIABLE;
    const goal *term =
        is_own_component ? variable_find_badge(with->run, at.term, read->ends[0].variable) : NULL;
    if (!term || term->subject == read->subject)
        return (badge){0};
    return (badge){term->subject,
                   {term->source.slot, term->target.slot},
                   term->kind == GOAL_EDGE ? BADGE_EDGE : BADGE_COMPONENT};
}

static void depend(survey *with, position at, access read)
{
    if (!run_is_sound(with->run))
        return;
    dependencies *found = with->found;
    dependency added = {
        .first_hop = found->hops.count, .on_presence = at.effects, .on_value = read.on_value};
    unsigned flip = read.subject && read.subject->declared != read.subject;
    unsigned end = lead_back(with, at, &read);
    added.end = end == NO_END ? NO_END : end ^ flip;
    if (end == NO_END)
        added.required = find_badge(with, at, &read);
    added.hop_count = found->hops.count - added.first_hop;
    for (unsigned i = 0; i < 2; i++)
        added.wanted[i ^ flip] = read.is_indirect ? NO_SLOT : read.ends[i].slot;
    found->reads_any_relation |= !read.subject;
    added.subject =
        topic_acquire(with->group, read.subject ? read.subject->declared->view.id : ANY_RELATION);
    check(with, added.subject != NULL);
    if (added.subject)
        keep(with, added);
}

static void sign_definition(survey *with, const definition *subject)
{
    encode_number(&with->found->signature, subject ? subject->view.id : 0);
    encode_number(&with->found->signature, subject ? subject->view.field_count : 0);
}

static void sign_operand(survey *with, operand end)
{
    bool is_constant = end.slot != NO_SLOT;
    encode_number(&with->found->signature,
                  is_constant ? handle_at(&with->run->world->entities, end.slot) : 0);
    if (is_constant)
        check(with, ARRAY_PUSH(with->group->allocator, &with->found->constants, end.slot));
}

/* Of a term, or of the owner of a field. */
static void survey_pattern(survey *with, position at, const goal *pattern, unsigned on_value)
{
    const definition *subject = pattern->subject;
    encode_number(&with->found->signature, pattern->kind);
    sign_definition(with, subject);
    sign_definition(with, pattern->inherited);
    sign_operand(with, pattern->source);
    sign_operand(with, pattern->target);

    access read = {subject, {pattern->source, pattern->target}};
    if (pattern->kind == GOAL_COMPONENT || pattern->kind == GOAL_EDGE) {
        read.on_value = on_value;
        depend(with, at, read);
    } else if (pattern->kind == GOAL_PATH || pattern->kind == GOAL_UP) {
        read.along = subject;
        read.is_indirect = true;
        depend(with, at, read);
    }
    if (pattern->kind == GOAL_UP) {
        read.subject = pattern->inherited;
        read.on_value = on_value;
        depend(with, at, read);
    }
}

/* What a change to the value that a term finds does to the rows that show it. */
static unsigned effect_of_value(const survey *with, position at)
{
    const goal *term = at.term;
    unsigned holder = term->source.variable;
    const query_syntax *syntax = &with->run->query->syntax;
    bool is_of_a_row = holder == THIS_VARIABLE ||
                       (holder < syntax->variable_count && !syntax->variables[holder].name);
    if (!is_of_a_row || !at.is_shown)
        return 0;
    bool is_patchable =
        term->kind == GOAL_COMPONENT && holder == THIS_VARIABLE && !term->subject->layout.has_text;
    return is_patchable ? EFFECT_PATCH : EFFECT_REBUILD;
}

// NOLINTBEGIN(misc-no-recursion): see query/run.h

static void survey_expression(survey *with, position at, const expression *node)
{
    ecs_buffer *signature = &with->found->signature;
    encode_number(signature, node->kind);
    encode_number(signature, node->type);
    sign_operand(with, node->entity);
    sign_definition(with, node->relation);
    if (node->kind == EXPRESSION_CONSTANT && type_is_text(node->type))
        encode_text(signature, node->constant.text);
    else if (node->kind == EXPRESSION_CONSTANT)
        buffer_append(signature, node->values, sizeof(double));
    else if (node->kind == EXPRESSION_FIELD)
        survey_pattern(with, at, node->owner, at.effects);
    else if (node->kind == EXPRESSION_TARGET || node->kind == EXPRESSION_DEPTH)
        depend(with, at,
               (access){node->relation,
                        {node->entity, ANY_OPERAND},
                        node->relation,
                        .is_indirect = node->kind == EXPRESSION_DEPTH});
    for (size_t i = 0; i < COUNT_OF(node->arguments) && node->arguments[i]; i++)
        survey_expression(with, at, node->arguments[i]);
}

static void survey_term(survey *with, position at)
{
    const goal *term = at.term;
    bool gives_nothing = term->kind == GOAL_HIDDEN || term->kind == GOAL_NOT;
    bool is_own = !(term->mentioned & ~variable_bit(THIS_VARIABLE));
    /* Whether such a term holds makes no difference to what any other gives a member's row. */
    if (at.is_outermost && gives_nothing && is_own)
        at.effects = EFFECT_RETEST;
    at.is_shown &= !gives_nothing;
    at.is_outermost &=
        term->kind == GOAL_EITHER ? is_own : term->kind == GOAL_ALL && !at.is_a_choice;
    at.is_a_choice = term->kind == GOAL_EITHER;

    survey_pattern(with, at, term, effect_of_value(with, at));
    if (term->test)
        survey_expression(with, at, term->test);
    for (at.term = term->children; at.term; at.term = at.term->next)
        survey_term(with, at);
}

// NOLINTEND(misc-no-recursion)

void dependencies_find(ecs_watch_group *group, query_run *run, dependencies *found)
{
    if (!run_is_sound(run))
        return;
    survey with = {group, run, found};
    found->signature.allocator = group->allocator;
    survey_term(&with, (position){run->root, EFFECT_ANY, .is_shown = true, .is_outermost = true});
    check(&with, !found->signature.failed);

    found->lacks_entity = run->lacks_entity;
    found->reads_context = run->reads_context;
    found->matches_bare = !goal_grounds(run->root, THIS_VARIABLE);
    for (variable_set left = run->root->mentioned & ~variable_bit(THIS_VARIABLE); left;)
        found->ranges_over_all |= !variable_is_grounded(run->root, variable_take(&left));
}

void dependencies_clear(ecs_watch_group *group, dependencies *held)
{
    for (size_t i = 0; i < held->all.count; i++)
        topic_release(group, held->all.items[i].subject);
    ARRAY_CLEAR(group->allocator, &held->all);
    ARRAY_CLEAR(group->allocator, &held->hops);
    ARRAY_CLEAR(group->allocator, &held->constants);
    ecs_buffer_clear(&held->signature);
    *held = (dependencies){0};
}
