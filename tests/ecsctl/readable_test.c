/* Results and faults as a person is shown them. */
#include "tests/ecsctl/screen.h"

#define SHOWN(...) printed_text(IN_ARENA("--table", __VA_ARGS__))

static void add_crew(client *c)
{
    call(c, "component.define {'name':'Health','fields':{'hp':'i32'}}");
    call(c, "spawn {'name':'宇宙船','components':{'Health':{'hp':100}}}");
    call(c,
         "spawn {'name':'Zoe\\u0301','components':{'Health':{'hp':7}},'relations':{'ChildOf':1}}");
}

ROOM_TEST(readable, columns_align_by_display_width)
{
    add_crew(c);
    cr_assert_str_eq(SHOWN("query", "Health, ?ChildOf", "--order-by", "$this"),
                     "entity  name    Health.hp  ChildOf\n"
                     "──────  ──────  ─────────  ─────────\n"
                     "     1  宇宙船        100\n"
                     "     2  Zoe\u0301             7  宇宙船 #1\n"
                     "2 rows, at tick 3\n");
}

ROOM_TEST(readable, a_table_is_cut_to_the_window)
{
    spawn_named(c, repeat("船", 40));
    assert_mentions(screen_finish(SCREEN("-r", "arena", "query", ""), 0),
                    format("\n     1  %s…\n", repeat("船", 25)));
}

ROOM_TEST(readable, a_query_without_a_limit_is_bounded)
{
    call(c, "spawn {'count':150}");
    assert_mentions(SHOWN("query", ""), "The first 100 rows");
    assert_mentions(SHOWN("query", "", "--limit", "150"), "\n150 rows");
}

ROOM_TEST(readable, colour_and_json_are_chosen)
{
    add_crew(c);
    const char *const *get = ARGS(ECSCTL_BINARY, "-r", "arena", "get", "1");
    assert_mentions(screen_finish(screen_open(get, true), 0), "\x1b[36m宇宙船");
    cr_assert_str_eq(screen_finish(screen_open(get, false), 0),
                     "宇宙船 #1, at tick 3\n  Health  hp: 100\n");
    assert_mentions(screen_finish(SCREEN("--json", "-r", "arena", "get", "1"), 0), "\"entity\": 1");
}

ROOM_TEST(readable, a_caret_points_at_the_fault)
{
    add_crew(c);
    assert_fails(IN_ARENA("query", "ChildOf('宇宙船'),\nNope"), FAILED,
                 "\n  ChildOf('宇宙船'), Nope\n                     ^\n");
    assert_fails(IN_ARENA("query", "", "--select", "min(1, 2), 1 + Nope.x"), FAILED,
                 "\n  1 + Nope.x\n      ^\n");
    assert_fails(IN_ARENA("query", "", "--order-by", "-Nope.x"), FAILED, "\n  -Nope.x\n   ^\n");
    assert_fails(IN_ARENA("update", "", "{\"Health.hp\":\"2*Nope.x\"}"), FAILED,
                 "\n  2*Nope.x\n    ^\n");
    assert_fails(
        IN_ARENA("transaction", "[{\"method\":\"query\",\"params\":{\"query\":\"!Nope\"}}]"),
        FAILED, "\n  !Nope\n   ^\n");

    const char *complaint = IN_ARENA("query", format("%sNope", repeat("Health, ", 50))).err;
    const char *quoted = strstr(complaint, "…");
    cr_assert_not_null(quoted);
    cr_assert_eq(strstr(quoted, "Nope") - quoted - strlen("…") + 2,
                 strchr(quoted, '^') - strchr(quoted, '\n') - 1);
}

ROOM_TEST(readable, the_past_is_told_in_words)
{
    add_crew(c);
    call(c, "set {'entity':1,'components':{'Health':{'hp':60}}}");
    assert_mentions(SHOWN("room.diff", "3"), "set     宇宙船 #1  Health  hp: 100 → 60\n");
    call(c, "delete {'entity':1}");
    assert_mentions(SHOWN("room.diff", "3", "--limit", "1"),
                    "3 remove\n        1  remove  ChildOf\n        2  remove  Health\n");
    const char *why = SHOWN("why", "2");
    assert_mentions(why, "#2 was deleted at tick 5");
    cr_assert_null(strstr(why, "set off"));
    assert_mentions(
        why, "  because it was ChildOf 宇宙船 #1\n  which was deleted by delete, sent as admin");
    assert_mentions(SHOWN("schema"), "components\n  Health  hp: i32\n");
}

ROOM_TEST(readable, an_entity_that_has_gone_is_pointed_to_why)
{
    add_crew(c);
    call(c, "delete {'entity':1}");
    const char *hint = "it was deleted at tick 4; \"why 1\" says by what\n";
    assert_fails(IN_ARENA("--table", "get", "宇宙船"), FAILED, hint);
    assert_fails(IN_ARENA("--table", "set", "1", "{\"Health\":{}}"), FAILED, hint);
    cr_assert_null(strstr(IN_ARENA("get", "1").err, "why"));
    cr_assert_null(strstr(IN_ARENA("--table", "get", "nobody").err, "why"));

    call(c, "room.snapshot {'label':'after'}");
    call(c, "room.restore {'snapshot':'after'}");
    assert_mentions(SHOWN("why", "1"), "\nThe room has since been restored, at tick 6.\n");
}

ROOM_TEST(readable, why_names_the_player_whose_seat_ended)
{
    const cJSON *issued = call(c, "token.create {'role':'player','room':'arena','subject':'ann'}");
    client *ann = connect_tcp();
    call(ann, "auth {'token':'%s'}", text_at(issued, "token"));
    const char *seat = format("%lld", number_at(call(ann, "join {'room':'arena'}"), "seat"));
    call(ann, "leave");
    call(c, "room.step");
    assert_mentions(SHOWN("why", seat), "in the end of a seat, on the departure of ann\n");
}

E2E_TEST(readable, why_names_the_change_that_set_off_a_hook)
{
    file_write("game.lua", "room.component('Doomed') room.relation('Guards')\n"
                           "room.on_add('Doomed', function(e) room.delete(e) end)\n"
                           "room.on_remove('Guards', function(e) room.delete(e) end)");
    client *c = start_in_arena("--scripts .");
    call(c, "room.create {'name':'game','script':'game'}");
    call(c, "join {'room':'game'}");
    call(c, "spawn {'entities':[{'name':'king'},{'name':'guard','relations':{'Guards':'king'}}]}");
    call(c, "unrelate {'source':'guard','relation':'Guards','target':'king'}");
    call(c, "set {'entity':'king','components':{'Doomed':{}}}");
    assert_mentions(printed_text(CTL("-r", "game", "--table", "why", "king")),
                    "game.lua:2\n  set off by add Doomed on #1 by set, sent as admin from ");
    assert_mentions(printed_text(CTL("-r", "game", "--table", "why", "guard")),
                    "\n  set off by remove Guards → #1 on #2 by unrelate, sent as admin from ");
}

ROOM_TEST(readable, no_form_lets_a_control_character_through)
{
    const char *name = "\\u001b\\u007f\\u009b\\u202e\\u2066\\n";
    call(c, "component.define {'name':'Note','fields':{'text':'string'}}");
    call(c, "spawn {'name':'%s','components':{'Note':{'text':'%s'}}}", name, name);
    call(c, "spawn {'name':'b%s','relations':{'ChildOf':1}}", name);
    call(c, "context.set {'values':{'%s':'%s'}}", name, name);
    const char *shown[] = {
        SHOWN("query", "?Note, ?ChildOf"),
        SHOWN("query", "", "--select", "name()"),
        SHOWN("get", "2"),
        SHOWN("tree"),
        SHOWN("graph"),
        SHOWN("why", "1"),
        SHOWN("room.diff", "1"),
        SHOWN("context.get"),
        printed_text(IN_ARENA("tree")),
    };
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        assert_mentions(shown[i], "u202e");
        cr_assert_null(strpbrk(shown[i], "\x1b\x7f\xc2\xae\xa6"), "%s", shown[i]);
    }
}

E2E_TEST(readable, an_import_says_that_it_waits_for_the_terminal)
{
    daemon_start("");
    screen *shown = SCREEN("import", "typed");
    screen_await(shown, "reading the room \"typed\" from the terminal");
    screen_type(shown, "{\"name\":\"ada\"}\n\x04");
    assert_mentions(screen_finish(shown, 0), "entities: 1");
}
