/* Comparing rows. A row is taken as a set of paths, such as "Likes(3)/Health", so that merging the
 * matches of several terms is just their union. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/query/model/check.h"

enum {
    LONGEST_PATH = 96,
    LONGEST_ROW = 1 << 16,
    DEEPEST_MATCH = VARIABLE_COUNT,
};

typedef struct {
    char text[LONGEST_ROW]; /* each path follows a space, and one more ends them */
    size_t length;
} path_set;

typedef struct {
    char text[LONGEST_PATH];
} path;

/* `entity` is an edge's target or an ancestor, or else NOBODY. */
static path extend(const path *prefix, const char *name, int entity)
{
    path longer;
    int length = snprintf(longer.text, sizeof longer.text, entity == NOBODY ? "%s/%s" : "%s/%s(%d)",
                          prefix->text, name, entity);
    if (length >= LONGEST_PATH)
        cr_assert_fail("the path is too long");
    return longer;
}

/* A set is too large to zero for every row. */
static void empty(path_set *paths)
{
    paths->text[0] = '\0';
    paths->length = 0;
}

static bool contains(const path_set *paths, const path *wanted)
{
    char word[LONGEST_PATH + 2];
    snprintf(word, sizeof word, " %s ", wanted->text);
    return strstr(paths->text, word) != NULL;
}

/* Gives whether it is new. */
static bool add(path_set *paths, const path *added)
{
    if (contains(paths, added))
        return false;
    if (paths->length + LONGEST_PATH + 2 > LONGEST_ROW)
        cr_assert_fail("the row is too long");
    paths->length += (size_t)sprintf(paths->text + paths->length, " %s ", added->text) - 1;
    return true;
}

typedef struct {
    path_set *paths;
    path prefix;
    int self;
} row_place;

// NOLINTBEGIN(misc-no-recursion): no deeper than the question

static void expect(const row_place *at, const node *term, const binding *given);

/* `inner` is the query that the target matched, or NULL. */
static void expect_edges(const row_place *at, const node *edge, const node *inner,
                         const binding *given)
{
    const scene *stage = given->stage;
    int source = given->entities[at->self];
    int wanted = binding_entity(given, edge->target);
    for (int relation = 0; relation < RELATION_COUNT; relation++) {
        if (edge->relation == ANY_RELATION ? relation >= OWNED_BY : relation != edge->relation)
            continue;
        for (int target = 0; target < stage->count; target++) {
            if (!stage->edges[relation][source][target] || (wanted != ANYONE && wanted != target))
                continue;
            path step = extend(&at->prefix, stage->relations[relation]->name, target);
            add(at->paths, &step);
            if (!inner)
                continue;
            row_place match = {at->paths, extend(&step, "match", NOBODY), edge->target.number};
            add(at->paths, &match.prefix);
            expect(&match, inner, given);
        }
    }
}

static bool is_about(const node *term, int self)
{
    return term->source.is_variable && term->source.number == self;
}

static void expect_as_bound(const row_place *at, const node *term, const binding *given)
{
    const node *edge = term->kind == NODE_NESTED ? term->children[0] : term;
    if (edge->kind == NODE_EDGE && is_about(edge, at->self)) {
        if (edge != term || !edge->target.is_variable)
            expect_edges(at, edge, edge == term ? NULL : term->children[1], given);
    } else if ((term->kind == NODE_COMPONENT && is_about(term, at->self)) ||
               term->kind == NODE_UP) {
        owner_place owner = oracle_locate(term, given);
        path step =
            extend(&at->prefix, owner.type->name, term->kind == NODE_UP ? owner.source : NOBODY);
        add(at->paths, &step);
    } else if (term->kind == NODE_GROUP || term->kind == NODE_EITHER ||
               term->kind == NODE_OPTIONAL) {
        for (int i = 0; i < term->count; i++)
            expect(at, term->children[i], given);
    }
}

static void expect(const row_place *at, const node *term, const binding *given)
{
    for (binding inner = binding_first(given, oracle_own_variables(term, given), 0); inner.stage;
         binding_next(&inner)) {
        if (oracle_holds(term, &inner, 0))
            expect_as_bound(at, term, &inner);
    }
}

// NOLINTEND(misc-no-recursion)

typedef struct {
    const scene *stage;
    const wording *worded;
    const path_set *expected;
    path_set heard;
    path last;
    struct {
        path prefix;
        ecs_entity entity;
    } levels[DEEPEST_MATCH];
    int depth;
} listener;

static void hear(listener *in, const path *prefix, const char *name, ecs_entity entity)
{
    in->last = extend(prefix, name, entity ? scene_number_of(in->stage, entity) : NOBODY);
    CHECK(in->worded, contains(in->expected, &in->last), "%s is not among%s", in->last.text,
          in->expected->text);
    CHECK(in->worded, add(&in->heard, &in->last), "%s came twice", in->last.text);
}

static void hear_up(void *context, const ecs_definition *component, ecs_entity ancestor,
                    const void *value)
{
    listener *in = context;
    ecs_entity holder = ancestor ? ancestor : in->levels[in->depth].entity;
    hear(in, &in->levels[in->depth].prefix, component->name, ancestor);
    CHECK(in->worded, value == ecs_get(in->stage->f->world, holder, component->id),
          "%s has the wrong value", in->last.text);
}

static void hear_component(void *context, const ecs_definition *component, const void *value)
{
    hear_up(context, component, 0, value);
}

static void hear_edge(void *context, const ecs_definition *relation, ecs_entity target,
                      const void *value)
{
    listener *in = context;
    const void *stored =
        ecs_edge_get(in->stage->f->world, in->levels[in->depth].entity, relation->id, target);
    hear(in, &in->levels[in->depth].prefix, relation->name, target);
    CHECK(in->worded, memcmp(value, stored, relation->size) == 0, "%s has the wrong value",
          in->last.text);
}

static void enter_match(void *context, ecs_entity target)
{
    listener *in = context;
    hear(in, &in->last, "match", 0);
    in->depth++;
    in->levels[in->depth].prefix = in->last;
    in->levels[in->depth].entity = target;
}

static void leave_match(void *context)
{
    ((listener *)context)->depth--;
}

void check_row(const scene *stage, const question *asked, const wording *worded, ecs_entity entity)
{
    path_set expected;
    empty(&expected);
    binding given = {stage, THIS_BIT, {scene_number_of(stage, entity)}};
    expect(&(row_place){&expected}, asked->terms, &given);

    listener in;
    in.stage = stage;
    in.worded = worded;
    in.expected = &expected;
    empty(&in.heard);
    in.levels[0].prefix = (path){""};
    in.levels[0].entity = entity;
    in.depth = 0;
    ecs_query_row(
        worded->query, entity,
        &(ecs_row_visitor){hear_component, hear_edge, &in, hear_up, enter_match, leave_match});
    CHECK(worded, in.heard.length == expected.length, "the row is%s and not%s", in.heard.text,
          expected.text);
}
