/* tree, graph, watch, top and token. */
#include <stdlib.h>

#include "tests/ecsctl/screen.h"

#define TREE(...) printed_text(IN_ARENA("--table", "tree", __VA_ARGS__))

static void add_links(client *c, const char *edges)
{
    call(c, "relation.define {'name':'Link'}");
    call(c, "spawn {'count':4}");
    call(c, "relate {'relation':'Link','edges':%s}", edges);
}

ROOM_TEST(tree, shows_a_diamond_once)
{
    add_links(c, "[[2,1],[3,1],[4,2],[4,3]]");
    cr_assert_str_eq(TREE("--relation", "Link"),
                     "#1\n├─ #2\n│  └─ #4\n└─ #3\n   └─ #4 (shown above)\n");
    cr_assert_str_eq(TREE("2", "Link", "--reverse"), "#2\n└─ #1\n");
    cr_assert_str_eq(TREE("1", "Link", "--depth", "0"), "#1\n└─ … 2 more\n");
    cr_assert_str_eq(TREE("1", "Link", "--width", "1"), "#1\n├─ #2\n│  └─ #4\n└─ … 1 more\n");
    assert_has(printed_result(IN_ARENA("tree", "1", "Link", "--limit", "2")),
               "{'children':[{'entity':1,'more':1,'children':[{'entity':2,'more':1}]}]}");
    assert_fails(IN_ARENA("tree", "nobody"), FAILED, "not_found");
    assert_fails(IN_ARENA("tree", "1", "Link, Link"), MISUSED, "cannot be a relation's name");
}

ROOM_TEST(tree, copes_with_a_cycle_that_has_no_root)
{
    add_links(c, "[[2,1],[1,2]]");
    cr_assert_str_eq(TREE("1", "Link"), "#1\n└─ #2\n   └─ #1 (cycle)\n");
    assert_mentions(TREE("--relation", "Link"), "(cycle)\nA sample");
}

ROOM_TEST(tree, samples_a_large_relation)
{
    spawn_named(c, "hub");
    call(c, "spawn {'count':50000,'relations':{'ChildOf':'hub'}}");
    assert_has(printed_result(IN_ARENA("tree")),
               "{'sampled':true,'children':[{'name':'hub','more':10000}]}");
}

ROOM_TEST(graph, quotes_names_and_draws_a_symmetric_edge_once)
{
    call(c, "relation.define {'name':'Ally','symmetric':true}");
    printed_result(IN_ARENA("spawn", "a\"]&lt;\\"));
    call(c, "spawn {'relations':{'Ally':1}}");
    const char *dot = printed_text(IN_ARENA("graph"));
    assert_mentions(dot, "  1 [label=\"a\\\"]&amp;lt;\\\\\"]\n");
    assert_mentions(dot, " [label=\"Ally\"] [dir=none]\n}\n");
    cr_assert_null(strstr(strstr(dot, "->") + 1, "->"));
}

ROOM_TEST(graph, is_narrowed_and_says_when_it_is_cut)
{
    add_links(c, "[[2,1],[3,1]]");
    const char *dot = printed_text(IN_ARENA("graph", "$this == #3 || $this == #4"));
    assert_mentions(dot, "3 -> 1");
    assert_mentions(dot, "4 [label=\"#4\"]");
    cr_assert_null(strstr(dot, "2 -> 1"));
    assert_mentions(IN_ARENA("graph", "--limit", "1").err, "cut at 1");
}

ROOM_TEST(graph, has_the_edges_of_every_match)
{
    spawn_named(c, "hub");
    call(c, "spawn {'count':250,'relations':{'ChildOf':'hub'}}");
    size_t edges = 0;
    for (const char *rest = printed_text(IN_ARENA("graph", "ChildOf"));
         (rest = strstr(rest, "-> 1 ")); rest++)
        edges++;
    cr_assert_eq(edges, 250);
}

ROOM_TEST(watch, keeps_a_table_up_to_date)
{
    call(c, "component.define {'name':'A','fields':{'n':'i32'}}");
    call(c, "spawn {'name':'one'}");
    screen *shown = SCREEN("-r", "arena", "watch", "?A");
    screen_await(shown, "1 of 1 rows");
    call(c, "set {'entity':1,'components':{'A':{'n':5}}}");
    screen_await(shown, "one     5\n");
    call(c, "set {'entity':1,'components':{'A':{'n':6}}}");
    screen_await(shown, "one     6\n");
    call(c, "remove {'entity':1,'components':['A']}");
    screen_await(shown, "one\n");
    call(c, "spawn {'count':20}");
    screen_await(shown, "8 of 21 rows");
    call(c, "room.reset");
    screen_await(shown, "0 of 0 rows");
    screen_type(shown, "\x03");
    screen_finish(shown, 128 + SIGINT);
}

ROOM_TEST(watch, pipes_json_lines_until_it_grows_too_large)
{
    call(c, "spawn {'count':2}");
    assert_fails(IN_ARENA("watch", "", "--max", "1"), FAILED, "raise --max");
    pid_t watcher =
        program_start("watcher", ARGS(ECSCTL_BINARY, "-r", "arena", "watch", "", "--max", "3"));
    for (patience waiting = {0}; !strstr(file_read("watcher.out"), "\"rows\"");)
        keep_waiting(&waiting, "the first rows");
    call(c, "spawn");
    call(c, "spawn");
    cr_assert_eq(program_wait(watcher), FAILED);
    const char *delta = strchr(file_read("watcher.out"), '\n') + 1;
    assert_has(parsed(delta, strlen(delta)), "{'enter':[{'entity':3}]}");
}

ROOM_TEST(top, puts_the_busy_room_first)
{
    call(c, "join {'room':'busy','create':true}");
    call(c, "component.define {'name':'A','fields':{'n':'f64'}}");
    call(c, "spawn {'count':5000,'components':{'A':{}}}");
    call(c, "system.define {'name':'s','query':'A','set':{'A.n':'sin(A.n + 1)'}}");
    call(c, "room.configure {'tick_rate':30}");
    const cJSON *first;
    for (patience waiting = {0};; keep_waiting(&waiting, "a tick")) {
        first = at(printed_result(CTL("top", "0.2")), "rooms")->child;
        if (at(first, "tick_ms")->valuedouble > 0)
            break;
    }
    assert_has(first, "{'name':'busy','entities':5000}");
    assert_has(first->next, "{'name':'arena','tick_ms':0}");
}

E2E_TEST(top, marks_a_room_whose_system_is_failing)
{
    client *c = start_in_arena("");
    call(c, "component.define {'name':'Age','fields':{'frames':'u8'}}");
    call(c, "spawn {'components':{'Age':{}}}");
    call(c, "system.define {'name':'age','query':'Age','set':{'Age.frames':'256'}}");
    cr_assert_null(strstr(printed_text(CTL("--table", "top", "0.1")), "failing"));
    call(c, "room.step");
    assert_mentions(printed_text(CTL("--table", "top", "0.1")), "\narena (failing) ");
}

E2E_TEST(top, puts_a_halted_room_first_until_it_is_reloaded)
{
    file_write("game.lua", "");
    client *c = start_in_arena("--scripts .");
    call(c, "room.create {'name':'game','script':'game'}");
    file_write("game.lua", "not Lua");
    restart_in_arena(SIGTERM);
    printed_result(CTL("-r", "game", "room.info")); /* which wakes it */
    assert_has(printed_result(CTL("top", "0.1")),
               "{'rooms':[{'name':'game','halted':true},{'name':'arena'}]}");
    assert_mentions(printed_text(CTL("--table", "top", "0.1")), "\ngame (halted) ");

    file_write("game.lua", "");
    printed_result(CTL("-r", "game", "room.reload"));
    cr_assert_null(strstr(printed_text(CTL("top", "0.1")), "halted"));
}

E2E_TEST(top, lets_a_room_fall_asleep_and_puts_it_last)
{
    client *c = start_in_arena("--sleep-after 1");
    call(c, "room.create {'name':'abbey'}");
    for (patience waiting = {0}; !strstr(printed_text(CTL("top", "0.1")), "asleep");)
        keep_waiting(&waiting, "the room to fall asleep");
    assert_mentions(printed_text(CTL("--table", "room.list")), "\nabbey (asleep) ");
    assert_mentions(printed_text(CTL("--table", "top", "0.1")), "\nabbey (asleep) ");
    assert_has(printed_result(CTL("top", "0.1")),
               "{'rooms':[{'name':'arena'},{'name':'abbey','asleep':true}]}");
}

E2E_TEST(token, is_printed_alone_and_works)
{
    start_in_arena("");
    file_write("reader", printed_text(IN_ARENA("token", "reader")));
    setenv("ECSD_TOKEN_FILE", "reader", true);
    const char *address = daemon_address();
    printed_result(IN_ARENA("-c", address, "tree"));
    assert_fails(IN_ARENA("-c", address, "spawn"), FAILED, "forbidden");
    assert_fails(CTL("token", "reader"), MISUSED, "needs a room");
}
