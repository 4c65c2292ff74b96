/* Relating and unrelating, the traits of relations, and what happens when a target dies. */
#include "tests/e2e/harness/harness.h"

/* Defines the relation R with these traits and a field `n`, and spawns the entities 1 to 4. */
static void define_r(client *c, const char *traits)
{
    call(c, "relation.define {'name':'R','fields':{'n':'i32'}%s%s}", *traits ? "," : "", traits);
    call(c, "spawn {'count':4}");
}

static long long relate(client *c, const char *edges)
{
    return number_at(call(c, "relate {'relation':'R','edges':%s}", edges), "changed");
}

/* An entity's edges under one name, or NULL. */
static const cJSON *edges_of(client *c, int entity, const char *relation)
{
    return find(call(c, "get {'entity':%d}", entity), format("relations.%s", relation));
}

ROOM_TEST(relations, changed_counts_the_edges_added_or_altered)
{
    define_r(c, "");
    assert_has(call(c, "relate {'source':1,'relation':'R','target':2,'data':{'n':5}}"),
               "{'changed':1}");
    cr_assert_eq(relate(c, "[[1,2],[1,2,{}],[1,2,{'n':5}]]"), 0);
    cr_assert_eq(relate(c, "[[1,2,{'n':6}],[1,3],[1,3]]"), 2);
    assert_has_unordered(edges_of(c, 1, "R"),
                         "[{'target':2,'data':{'n':6}},{'target':3,'data':{'n':0}}]");
}

ROOM_TEST(relations, relating_again_overwrites_only_the_fields_given)
{
    define_r(c, "");
    call(c, "relation.define {'name':'R','fields':{'n':'i32','why':'string'}}");
    relate(c, "[[1,2,{'n':1,'why':'kind'}],[1,2,{'n':2}]]");
    assert_is(edges_of(c, 1, "R"), "[{'target':2,'data':{'n':2,'why':'kind'}}]");
}

ROOM_TEST(relations, a_list_of_edges_is_all_or_nothing)
{
    define_r(c, "");
    assert_mentions(refused(c, "not_found", "relate {'relation':'R','edges':[[1,2],[1,9]]}"),
                    "edges[1]");
    refused(c, "invalid_value", "relate {'relation':'R','edges':[[1,2],[1,3,{'m':1}]]}");
    refused(c, "invalid_params", "relate {'relation':'R','edges':[[1,2],[1]]}");
    refused(c, "invalid_params", "relate {'relation':'R','edges':[[1,2]],'source':1}");
    refused(c, "invalid_params", "relate {'relation':'R','source':1}");
    cr_assert_eq(count_of(c, "R"), 0);
}

ROOM_TEST(relations, unrelate_takes_a_target_a_list_or_a_star)
{
    define_r(c, "");
    relate(c, "[[1,1],[1,2],[1,3],[1,4],[2,1]]");
    assert_has(call(c, "unrelate {'source':1,'relation':'R','target':1}"), "{'changed':1}");
    assert_has(call(c, "unrelate {'relation':'R','edges':[[1,1],[1,2]]}"), "{'changed':1}");
    refused(c, "invalid_params", "unrelate {'source':1,'relation':'R'}");
    assert_has(call(c, "unrelate {'source':1,'relation':'R','target':'*'}"), "{'changed':2}");
    cr_assert_eq(count_of(c, "R"), 1);
}

ROOM_TEST(relations, an_exclusive_one_replaces_its_edge_with_fresh_data)
{
    define_r(c, "'exclusive':true");
    relate(c, "[[1,2,{'n':5}]]");
    cr_assert_eq(relate(c, "[[1,3]]"), 1);
    assert_is(edges_of(c, 1, "R"), "[{'target':3,'data':{'n':0}}]");
    assert_has(call(c, "unrelate {'source':1,'relation':'R'}"), "{'changed':1}");
}

ROOM_TEST(relations, an_acyclic_one_allows_a_diamond_but_no_cycle)
{
    define_r(c, "'acyclic':true");
    cr_assert_eq(relate(c, "[[1,2],[1,3],[2,4],[3,4]]"), 4);
    refused(c, "cycle", "relate {'source':4,'relation':'R','target':1}");
    refused(c, "cycle", "relate {'source':4,'relation':'R','target':4}");
}

ROOM_TEST(relations, a_symmetric_edge_holds_both_ways_with_one_copy_of_its_data)
{
    define_r(c, "'symmetric':true");
    relate(c, "[[1,2,{'n':1}],[2,1,{'n':2}]]");
    assert_is(edges_of(c, 1, "R"), "[{'target':2,'data':{'n':2}}]");
    assert_is(edges_of(c, 2, "R"), "[{'target':1,'data':{'n':2}}]");
    assert_has(call(c, "unrelate {'source':2,'relation':'R','target':1}"), "{'changed':1}");
    cr_assert_eq(count_of(c, "R"), 0);
}

ROOM_TEST(relations, with_symmetric_and_exclusive_both_ends_lose_their_partners)
{
    define_r(c, "'symmetric':true,'exclusive':true");
    relate(c, "[[1,2],[3,4]]");
    relate(c, "[[1,3]]");
    assert_has(edges_of(c, 3, "R"), "[{'target':1}]");
    cr_assert_eq(count_of(c, "R"), 2);
}

ROOM_TEST(relations, an_inverse_name_reads_the_same_edges_backwards)
{
    define_r(c, "'inverse':'Back','exclusive':true,'on_delete_target':'delete'");
    call(c, "relate {'relation':'Back','edges':[[1,2,{'n':7}],[1,3]]}");
    assert_is(edges_of(c, 2, "R"), "[{'target':1,'data':{'n':7}}]");
    assert_has_unordered(edges_of(c, 1, "Back"), "[{'target':2},{'target':3}]");
    cr_assert_eq(count_of(c, "Back(#3)"), 1);
    refused(c, "invalid_params", "unrelate {'source':1,'relation':'Back'}");
    call(c, "unrelate {'source':1,'relation':'Back','target':3}");
    assert_has(call(c, "delete {'entity':1}"), "{'deleted':2}");
}

ROOM_TEST(relations, by_default_an_edge_goes_with_its_target)
{
    define_r(c, "");
    relate(c, "[[1,2],[1,3]]");
    assert_has(call(c, "delete {'entity':2}"), "{'deleted':1}");
    assert_has(edges_of(c, 1, "R"), "[{'target':3}]");
}

ROOM_TEST(relations, a_cascade_runs_through_cycles)
{
    define_r(c, "'on_delete_target':'delete'");
    relate(c, "[[1,2],[2,3],[3,1],[3,4]]");
    assert_has(call(c, "delete {'entity':2}"), "{'deleted':3}");
    assert_has(call(c, "query {'query':'','return':'ids'}"), "{'entities':[4]}");
}

ROOM_TEST(relations, a_cascade_runs_to_any_depth)
{
    enum {
        DEPTH = 50000
    };
    ecs_buffer edges = {0};
    for (int child = 2; child <= DEPTH; child++)
        buffer_append_text(&edges, format(",[%d,%d]", child, child - 1));
    call(c, "spawn {'count':%d}", DEPTH);
    call(c, "relate {'relation':'ChildOf','edges':[%s]}", text_take(&edges) + 1);
    assert_has(call(c, "delete {'entity':1}"), "{'deleted':%d}", DEPTH);
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), ""), 0);
}

ROOM_TEST(relations, restrict_refuses_unless_the_source_dies_in_the_same_command)
{
    define_r(c, "'on_delete_target':'restrict'");
    relate(c, "[[1,2]]");
    call(c, "relate {'source':2,'relation':'ChildOf','target':3}");
    refused(c, "conflict", "delete {'entity':2}");
    refused(c, "conflict", "delete {'entity':3,'dry_run':true}");
    refused(c, "conflict", "delete {'entities':[4,3]}");
    cr_assert_eq(count_of(c, ""), 4);
    assert_has(call(c, "delete {'entities':[3,1]}"), "{'deleted':3}");
}
