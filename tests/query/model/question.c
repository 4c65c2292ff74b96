/* Inventing queries. */
#include "tests/query/model/question.h"

typedef struct {
    question *asked;
    scene *stage;
    int named_count;
    int nested_left;
    int next_nested;
    int self;
    unsigned usable; /* the named variables that may be chosen */
} inventor;

#define PICK(maker, ...)                                                                           \
    ((const int[]){__VA_ARGS__})[below(maker, (int)COUNT_OF(((const int[]){__VA_ARGS__})))]

static const ref anyone = {false, ANYONE};

static int below(inventor *maker, int bound)
{
    return scene_below(maker->stage, bound);
}

static unsigned bit_of(ref subject)
{
    return subject.is_variable ? 1U << subject.number : 0;
}

static node *keep(question *asked, node made)
{
    unsigned own = bit_of(made.source) | bit_of(made.target);
    made.mentioned = made.affirmed = made.exposed = made.anchored = own;
    for (int i = 0; i < made.count; i++) {
        const node *child = made.children[i];
        made.shared |= made.mentioned & child->mentioned;
        made.mentioned |= child->mentioned;
        made.negated |= made.kind == NODE_NOT ? child->mentioned : child->negated;
        if (made.kind != NODE_NOT)
            made.affirmed |= child->affirmed;
        if (made.kind != NODE_NOT && made.kind != NODE_OPTIONAL)
            made.exposed |= child->exposed;
        if (made.kind != NODE_NOT && made.kind != NODE_OPTIONAL && made.kind != NODE_EITHER)
            made.anchored |= child->anchored;
    }
    if (asked->node_count == MOST_NODES)
        cr_assert_fail("the question is too large");
    asked->nodes[asked->node_count] = made;
    return &asked->nodes[asked->node_count++];
}

node *question_group(question *asked, node *const *children, int count)
{
    node group = {NODE_GROUP, .count = count};
    for (int i = 0; i < count; i++)
        group.children[i] = children[i];
    return keep(asked, group);
}

unsigned variables_in(node *const *expressions, int count)
{
    unsigned variables = 0;
    for (int i = 0; i < count && i < MOST_EXPRESSIONS; i++)
        variables |= expressions[i]->mentioned;
    return variables;
}

static node *make(inventor *maker, node made)
{
    made.spelling = below(maker, 1 << 16);
    return keep(maker->asked, made);
}

static node *make_pair(inventor *maker, node made, node *first, node *second)
{
    bool swaps = made.kind != NODE_NESTED && below(maker, 2);
    made.children[swaps] = first;
    made.children[!swaps] = second;
    made.count = 2;
    return make(maker, made);
}

static ref some_variable(inventor *maker)
{
    int number = below(maker, maker->named_count + 1);
    return (ref){true, maker->usable & (1U << number) ? number : maker->self};
}

static ref some_entity(inventor *maker)
{
    return below(maker, 4) ? some_variable(maker) : (ref){false, below(maker, maker->stage->count)};
}

static ref some_source(inventor *maker, bool may_be_any)
{
    if (below(maker, 2))
        return (ref){true, maker->self};
    return may_be_any && below(maker, 6) == 0 ? anyone : some_entity(maker);
}

static node *invent_edge(inventor *maker, ref target)
{
    node edge = {NODE_EDGE, .relation = below(maker, RELATION_COUNT + 1), .target = target};
    edge.source = some_source(maker, true);
    if (edge.relation != ANY_RELATION && below(maker, 5) == 0)
        edge.kind = NODE_PATH;
    return make(maker, edge);
}

/* Each component is inherited along one relation, as a row has one place for it. */
static node *invent_up(inventor *maker, int component)
{
    return make(maker, (node){NODE_UP, component, component == HEALTH ? SERVES : CHILD_OF,
                              .source = {true, maker->self}});
}

static node *invent_field(inventor *maker, bool may_inherit)
{
    node owner = {NODE_COMPONENT, PICK(maker, POSITION, HEALTH)};
    owner.source = some_source(maker, false);
    if (below(maker, 4) == 0) {
        owner.kind = NODE_EDGE;
        owner.relation = PICK(maker, LIKES, NEAR, SERVES, COMMANDS);
        owner.target = owner.relation == SERVES && below(maker, 2) ? anyone : some_entity(maker);
    }
    node *child = may_inherit && below(maker, 5) == 0 ? invent_up(maker, owner.component)
                                                      : make(maker, owner);
    int field = child->kind != NODE_EDGE && child->component == POSITION ? below(maker, 2) : 0;
    return make(maker, (node){NODE_FIELD, .number = field, .children = {child}, .count = 1});
}

static node *invent_depth(inventor *maker, ref subject)
{
    int relation = PICK(maker, CHILD_OF, NEEDS, SERVES, COMMANDS);
    return make(maker, (node){NODE_DEPTH, .relation = relation, .source = subject});
}

static node *invent_entity(inventor *maker, ref subject)
{
    int relation = PICK(maker, CHILD_OF, MARRIED, SERVES);
    return make(maker, (node){below(maker, 3) ? NODE_ENTITY : NODE_TARGET, .relation = relation,
                              .source = subject});
}

// NOLINTBEGIN(misc-no-recursion): `depth` counts down

static node *invent_number(inventor *maker, int depth)
{
    int choice = below(maker, depth > 0 ? 9 : 7);
    if (choice < 2)
        return make(maker, (node){NODE_NUMBER, .number = below(maker, 4)});
    if (choice < 6)
        return invent_field(maker, true);
    if (choice < 7)
        return invent_depth(maker, some_source(maker, false));
    node *first = invent_number(maker, depth - 1);
    return make_pair(maker, (node){choice == 7 ? NODE_DIFFERENCE : NODE_COALESCE}, first,
                     invent_number(maker, depth - 1));
}

static node *invent_comparison(inventor *maker)
{
    node test = {NODE_COMPARISON, .number = below(maker, COMPARISON_COUNT)};
    bool is_numeric = below(maker, 3);
    node *first = is_numeric ? invent_number(maker, 1) : invent_entity(maker, some_variable(maker));
    return make_pair(maker, test, first,
                     is_numeric ? invent_number(maker, 0)
                                : invent_entity(maker, some_entity(maker)));
}

static node *invent_term(inventor *maker, int depth);

static node *invent_compound(inventor *maker, node_kind kind, int count, int depth)
{
    node compound = {kind, .count = count};
    for (int i = 0; i < count; i++)
        compound.children[i] = invent_term(maker, depth);
    return make(maker, compound);
}

static node *invent_nested(inventor *maker, int depth)
{
    int outer = maker->self;
    int inner = maker->next_nested++;
    maker->nested_left--;
    node *edge = invent_edge(maker, (ref){true, inner});
    maker->self = inner;
    node *group = invent_compound(maker, NODE_GROUP, PICK(maker, 0, 1, 1, 1, 2, 2), depth);
    maker->self = outer;
    return make_pair(maker, (node){NODE_NESTED}, edge, group);
}

static node *invent_term(inventor *maker, int depth)
{
    int choice = below(maker, depth > 0 ? 22 : 11);
    if (choice < 4) {
        ref holder = some_source(maker, true);
        return make(maker, (node){NODE_COMPONENT, below(maker, COMPONENT_COUNT), .source = holder});
    }
    if (choice < 8)
        return invent_edge(maker, below(maker, 3) ? some_entity(maker) : anyone);
    if (choice < 10)
        return invent_comparison(maker);
    if (choice < 11)
        return invent_up(maker, below(maker, COMPONENT_COUNT));
    if (choice < 15)
        return invent_compound(maker, choice < 13 ? NODE_NOT : NODE_OPTIONAL, 1, depth - 1);
    if (choice < 17)
        return invent_compound(maker, NODE_EITHER, PICK(maker, 2, 2, 3), depth - 1);
    if (choice < 20 && maker->nested_left > 0)
        return invent_nested(maker, depth - 1);
    return invent_compound(maker, below(maker, 3) ? NODE_GROUP : NODE_HAS, PICK(maker, 1, 2, 2),
                           depth - 1);
}

/* The language does not say whose a variable is that one term negates, and that others use only
 * under ? or ||. */
static bool has_clear_scopes(const node *term, unsigned anchored)
{
    anchored |= term->anchored;
    for (int i = 0; i < term->count; i++) {
        for (int j = 0; j < term->count; j++) {
            if (i != j && (term->children[i]->negated & term->children[j]->affirmed & ~anchored))
                return false;
        }
        if (!has_clear_scopes(term->children[i], anchored))
            return false;
    }
    return true;
}

static int count_uses(const node *subject, int variable)
{
    int uses =
        (bit_of(subject->source) == 1U << variable) + (bit_of(subject->target) == 1U << variable);
    for (int i = 0; i < subject->count; i++)
        uses += count_uses(subject->children[i], variable);
    return uses;
}

// NOLINTEND(misc-no-recursion)

static bool has_lone_variable(const question *asked)
{
    unsigned elsewhere = variables_in(asked->values, asked->value_count) |
                         variables_in(asked->keys, asked->key_count);
    for (int variable = THIS + 1; variable < FIRST_NESTED; variable++) {
        if (count_uses(asked->terms, variable) == 1 && !(elsewhere & (1U << variable)))
            return true;
    }
    return false;
}

static node *invent_value(inventor *maker)
{
    return below(maker, 2) ? invent_number(maker, 1) : invent_entity(maker, some_variable(maker));
}

static void invent_update(inventor *maker)
{
    question *asked = maker->asked;
    for (int i = 0; i < asked->value_count; i++) {
        asked->places[i] = invent_field(maker, false);
        asked->values[i] = invent_number(maker, 1);
    }
    asked->key_count = below(maker, 3) == 0;
    asked->keys[0] = invent_depth(maker, (ref){true, THIS});
    asked->is_descending[0] = below(maker, 3) == 0;
}

static void invent_read(inventor *maker)
{
    question *asked = maker->asked;
    for (int i = 0; i < asked->value_count; i++) {
        asked->values[i] = invent_value(maker);
        asked->aggregates[i] = (aggregate)below(maker, AGGREGATE_COUNT);
    }
    if (asked->kind == ASK_AGGREGATES)
        return;
    asked->key_count = PICK(maker, 0, 0, 1, 2);
    for (int i = 0; i < asked->key_count; i++) {
        asked->keys[i] = invent_value(maker);
        asked->is_descending[i] = below(maker, 2);
    }
    if (below(maker, 3) == 0) {
        asked->offset = (uint64_t)below(maker, 1 + maker->stage->count / 2);
        asked->limit = (uint64_t)below(maker, 1 + maker->stage->count);
    }
}

void question_invent(question *asked, scene *stage, question_kind kind, int most_variables)
{
    do {
        inventor maker = {asked, stage, .next_nested = FIRST_NESTED, .usable = NAMED_BITS};
        maker.named_count = below(&maker, 1 + (most_variables < 3 ? most_variables : 3));
        int spare = most_variables - maker.named_count;
        maker.nested_left = spare < 3 ? spare : 3;

        asked->kind = kind;
        asked->node_count = asked->key_count = 0;
        asked->offset = 0;
        asked->limit = UINT64_MAX;
        int count = PICK(&maker, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4);
        asked->terms = invent_compound(&maker, NODE_GROUP, count, below(&maker, 4));

        /* Ordering by a negation's variable takes it from the negation, but not in a row. */
        unsigned withheld = kind == ASK_ENTITIES ? asked->terms->negated : 0;
        maker.usable =
            (asked->terms->anchored | (asked->terms->mentioned & ~withheld)) & NAMED_BITS;
        asked->value_count = kind == ASK_ENTITIES ? 0 : 1 + below(&maker, MOST_EXPRESSIONS);
        (kind == ASK_UPDATE ? invent_update : invent_read)(&maker);
    } while (!has_clear_scopes(asked->terms, THIS_BIT) || has_lone_variable(asked));
}
