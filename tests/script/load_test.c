/* Finding and loading scripts, and what their top level may do. */
#include <sys/stat.h>

#include "tests/script/support/scripted.h"

static const char *giving(const char *value)
{
    return format("room.action('which', function() return %s end)", value);
}

static const char *load_error(client *c, const char *text)
{
    script_write("bad.lua", text);
    return refused(c, "script", "room.create {'name':'arena','script':'bad'}");
}

E2E_TEST(load, a_name_is_a_file_or_a_folder)
{
    client *c = start_with_scripts("");
    cr_assert_eq(mkdir("scripts/game", 0700), 0);
    script_write("game/room.lua", giving("'folder'"));
    assert_is(act(open_room("a", "game", ""), "which"), "'folder'");
    script_write("game.lua", giving("'file'"));
    assert_is(act(open_room("b", "game", ""), "which"), "'file'");
    assert_mentions(
        refused(connect_admin(), "not_found", "room.create {'name':'x','script':'gaem.lua'}"),
        "did you mean \"game.lua\"");
    assert_is(act(open_room("c", "game/room.lua", ""), "which"), "'folder'");
    assert_mentions(refused(c, "not_found", "room.create {'name':'d','script':'gaem'}"),
                    "did you mean \"game\"");
}

E2E_TEST(load, a_name_stays_within_the_folder)
{
    client *c = start_with_scripts("");
    file_write("outside.lua", "return 1");
    script_write(".hidden.lua", "");
    const char *const names[] = {
        "../outside", "cases/../../outside", sandbox_path("outside"), ".hidden", "", "a\\nb",
        "./kit",      repeat("a", 256)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        refused(c, "invalid_params", "room.create {'name':'a','script':'%s'}", names[i]);
        assert_mentions(load_error(c, format("require('%s')", names[i])), "bad.lua:1:");
    }
}

ROOM_TEST(load, needs_the_flag)
{
    assert_mentions(refused(c, "not_found", "room.create {'name':'a','script':'kit'}"),
                    "without --scripts");
}

E2E_TEST(load, lines_are_counted_however_the_file_was_saved)
{
    static const char *const texts[] = {
        "\n\nerror('here')",
        "-- é\r\n\r\nerror('here')\r\n",
        "\xef\xbb\xbf-- é\r\n\r\nerror('here')",
        "#!/usr/bin/env lua\n\nerror('here')",
        "\xef\xbb\xbf#!lua\r\n\r\nerror('here')",
        "#!lua\r\rerror('here')",
    };
    client *c = start_with_scripts("");
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_assert_str_eq(load_error(c, texts[i]), "bad.lua:3: here");
}

E2E_TEST(load, require_looks_beside_the_script_first_and_runs_a_file_once)
{
    start_with_scripts("");
    cr_assert_eq(mkdir("scripts/game", 0700) + mkdir("scripts/lib", 0700), 0);
    script_write("near.lua", "return 'far'");
    script_write("game/near.lua", "\xef\xbb\xbfreturn 'near'\r\n");
    script_write("lib/list.lua", "return {}");
    script_write("game/room.lua", format("local list = require('lib.list')\n"
                                         "list[1] = require('near')\n%s",
                                         giving("require('lib.list')")));
    assert_is(act(open_room("arena", "game", ""), "which"), "['near']");
}

E2E_TEST(load, a_mistake_names_its_line_and_makes_no_room)
{
    static const char *const cases[][2] = {
        {"if then", "unexpected symbol"},
        {"\033Lua", "unexpected symbol"},
        {"require('absent')", "there is no absent.lua"},
        {"require('bad')", "bad requires itself"},
        {"room.spawn {}", "on_create"},
        {"room.command('spawn')", "on_create"},
        {"room.count('')", "on_create"},
        {"room.lookup('bob')", "on_create"},
        {"local _ = room.context", "on_create"},
        {"local _ = room.frame", "on_create"},
        {"math.random()", "on_create"},
        {"room.after(1, 'x')", "on_create"},
        {"room.component('A', { x = 'f33' })", "f32"},
        {"room.component('not a name')", "not a name"},
        {"room.component('A', nil, { on_delete = 'x' })", "on_delete"},
        {"room.relation('R', { exclusiv = true })", "did you mean \"exclusive\""},
        {"room.view('v', 'Nothing')", "Nothing"},
        {"room.view('v', '') room.view('v', '')", "declared twice"},
        {"room.system('s', print) room.every('s', 1, print)", "declared twice"},
        {"room.system('s', { query = 'Nothing', set = { ['A.x'] = 1 } })", "Nothing"},
        {"room.system('s')", "a function, or a table"},
        {"room.system('', print)", "1 to 255 bytes"},
        {"room.every('s', -1, print)", "every -1 seconds"},
        {"room.timer('t')", "function expected"},
        {"room.action('a', { x = 'float' }, print)", "may also be an entity"},
        {"room.action('a', { x = 1 }, print)", "needs a type"},
        {"room.action('a', { 'x' }, print)", "a table of names"},
        {"room.on_add('Nothing', print)", "Nothing"},
        {"room.component('A') room.on_target_removed('A', print)", "relation"},
        {"room.options { tick_rate = 5000 }", "tick_rate"},
        {"room.options { seed = 1 }", "seed"},
        {"room.defaults { 1 }", "values"},
        {"room.on_create(function() room.spawn() error('late') end)", "on_create: "},
    };
    client *c = start_with_scripts("");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *message = load_error(c, format("\n%s", cases[i][0]));
        assert_mentions(message, "bad.lua:2:");
        assert_mentions(message, cases[i][1]);
        assert_lacks(message, sandbox_path("scripts"));
    }
    assert_mentions(load_error(c, "\033Lua"), "binary chunk");
    daemon_restart(SIGKILL);
    assert_has(call(connect_admin(), "room.list"), "{'rooms':[]}");
}

E2E_TEST(load, defaults_give_way_to_the_params)
{
    start_with_scripts("");
    script_write("game.lua", "room.options { max_seats = 4, seat_grace = 5 }\n"
                             "room.defaults { a = 1, b = 2 }\n"
                             "room.on_create(function()\n"
                             "  room.context.sum = room.context.a + room.context.b\n"
                             "end)");
    client *c = open_room("arena", "game", ",'max_seats':0,'context':{'b':20}");
    assert_has(call(c, "room.info"), "{'script':'game','max_seats':0,'seat_grace':5}");
    assert_is(context_of(c), "{'a':1,'b':20,'sum':21}");
}
