/* A script across reloads and restarts. */
#include <stdio.h>

#include "tests/script/support/scripted.h"

static const char first[] =
    "local note = require('check').note\n"
    "room.component('A', { x = 'i32' })\n"
    "room.defaults { a = 1 }\n"
    "room.view('some', 'A.x == 1')\n"
    "room.on_create(function() room.spawn { A = { x = 1 } } room.spawn { A = { x = 2 } } end)\n"
    "room.on_remove('A', function() note('old hook') end)\n"
    "room.system('s', function() note('old system') end)\n"
    "room.action('forget', function() room.context.a = nil end)\n";

static const char second[] = "local note = require('check').note\n"
                             "room.component('A', { x = 'i32', more = 'string' })\n"
                             "room.defaults { a = 10, b = 20 }\n"
                             "room.view('some', 'A.x == 2')\n"
                             "room.on_create(function() note('created again') end)\n"
                             "room.on_add('A', function() note('new hook') end)\n"
                             "room.system('s', function() note('new system') end)\n";

static client *start_first(void)
{
    start_with_scripts("");
    script_write("game.lua", first);
    return open_room("arena", "game", "");
}

static void use_everything(client *c)
{
    call(c, "delete {'entity':%lld}",
         number_at(call(c, "spawn {'components':{'A':{}}}"), "entity"));
    call(c, "room.step");
}

E2E_TEST(reload, swaps_the_logic_and_keeps_the_world)
{
    client *c = start_first();
    assert_has(call(c, "subscribe {'view':'some'}"), "{'rows':[{'entity':1}]}");
    script_write("game.lua", second);
    call(c, "room.reload");
    assert_has(notification(c, "delta"), "{'enter':[{'entity':2}]}");
    assert_is(context_of(c), "{'a':1,'b':20}");
    assert_has(call(c, "get {'entity':1}"), "{'components':{'A':{'x':1,'more':''}}}");
    refused(c, "not_found", "call {'action':'forget'}");
    use_everything(c);
    assert_notes(c, "new hook; new system");
}

E2E_TEST(reload, that_fails_changes_nothing)
{
    static const char *const endings[] = {"if", "error('no')", "room.component('A', { x = 'u8' })"};
    client *c = start_first();
    const char *schema = printed(at(call(c, "schema"), "components"));
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        script_write("game.lua", format("%s%s", second, endings[i]));
        assert_mentions(refused(c, "script", "room.reload"), "game.lua:8:");
    }
    cr_assert_eq(remove("scripts/game.lua"), 0);
    refused(c, "not_found", "room.reload");
    cr_assert_str_eq(printed(at(call(c, "schema"), "components")), schema);
    assert_is(context_of(c), "{'a':1}");
    use_everything(c);
    assert_notes(c, "old hook; old system");
}

E2E_TEST(restart, brings_back_the_script_but_not_its_beginnings)
{
    act(start_first(), "forget");
    script_write("game.lua", second);
    client *c = restart_in_arena(SIGKILL);
    assert_is(context_of(c), "{}");
    assert_has(call(c, "subscribe {'view':'some'}"), "{'rows':[{'entity':2}]}");
    use_everything(c);
    assert_notes(c, "new hook; new system");
}

E2E_TEST(restart, halts_a_room_until_its_script_is_mended)
{
    start_first();
    script_write("game.lua", "\nerror('caf\\xe9')");
    client *c = restart_in_arena(SIGKILL);
    assert_mentions(text_at(call(c, "room.info"), "script_error"), "game.lua:2: caf");
    assert_mentions(daemon_log(), "halted");
    assert_mentions(refused(c, "script", "room.step"), "halted");
    assert_mentions(refused(c, "script", "call {'action':'forget'}"), "halted");
    call(c, "delete {'entity':1}");
    refused(c, "script", "room.reload");
    call(c, "room.configure {'tick_rate':1000}");
    assert_notes(c, "");
    assert_has(call(c, "room.info"), "{'frame':0,'entities':1}");

    script_write("game.lua", first);
    call(c, "room.reload");
    cr_assert_null(find(call(c, "room.info"), "script_error"));
    for (patience waiting = {0}; number_at(call(c, "room.info"), "frame") == 0;)
        keep_waiting(&waiting, "a frame");
}

E2E_TEST(restart, without_the_scripts_a_room_can_still_be_deleted)
{
    start_first();
    daemon_stop(SIGTERM);
    client *c = start_in_arena("");
    assert_mentions(text_at(call(c, "room.info"), "script_error"), "without --scripts");
    call(c, "room.delete {'name':'arena'}");
}

E2E_TEST(restart, forgets_a_room_that_is_not_durable)
{
    start_first();
    client *c = open_room("brief", "game", ",'durable':false");
    use_everything(c);
    assert_notes(c, "old hook; old system");
    assert_has(call(restart_in_arena(SIGKILL), "room.list"), "{'rooms':[{'name':'arena'}]}");
}

E2E_TEST(restart, scripts_in_one_id_space_never_share_a_handle)
{
    client *c = start_first();
    script_write("bad.lua", "room.on_create(function() room.spawn() error('no') end)");
    open_room("a", "game", ",'id_space':'s'");
    refused(c, "script", "room.create {'name':'x','script':'bad','id_space':'s'}");
    refused(c, "script", "room.create {'name':'x','script':'bad','id_space':'unused'}");
    open_room("b", "game", ",'id_space':'s'");
    daemon_restart(SIGKILL);
    static const char ids[] = "query {'query':'A','return':'ids'}";
    assert_has_unordered(call(open_room("c", "game", ",'id_space':'s'"), ids),
                         "{'entities':[5,6]}");
    assert_has_unordered(call(connect_room("b"), ids), "{'entities':[3,4]}");
}

static const char *digest_after(client *c, int frames)
{
    call(c, "room.step {'frames':%d}", frames);
    const cJSON *info = call(c, "room.info {'digest':true}");
    assert_has(info, "{'script_failures':[]}");
    return text_at(info, "digest");
}

E2E_TEST(restart, one_seed_gives_one_digest)
{
    start_with_scripts("");
    const char *digest = digest_after(open_room("straight", "dice", ",'seed':7"), 90);
    cr_assert_str_neq(digest_after(open_room("other", "dice", ",'seed':8"), 90), digest);
    client *c = open_room("arena", "dice", ",'seed':7");
    digest_after(c, 30);
    call(c, "room.reload");
    digest_after(c, 30);
    call(c, "room.snapshot");
    cr_assert_str_eq(digest_after(restart_in_arena(SIGTERM), 30), digest);
}
