/* Declared systems: defining them, what they see in each frame, and their failures. */
#include "tests/e2e/harness/harness.h"

static void populate(client *c)
{
    call(c, "component.define {'name':'P','fields':{'x':'f64','small':'u8'}}");
    call(c, "spawn {'name':'ship','components':{'P':{'x':1}}}");
}

static void define(client *c, const char *name, const char *query, const char *x)
{
    call(c, "system.define {'name':'%s','query':'%s','set':{'P.x':'%s'}}", name, query, x);
}

static void assert_x(client *c, double x)
{
    assert_has(call(c, "get {'entity':'ship'}"), "{'components':{'P':{'x':%.17g}}}", x);
}

static void assert_step_gives(client *c, double x)
{
    call(c, "room.step");
    assert_x(c, x);
}

ROOM_TEST(systems, they_run_only_in_frames_and_in_order_of_definition)
{
    populate(c);
    define(c, "z", "P", "P.x + 1");
    define(c, "a", "P", "P.x * 10");
    call(c, "spawn");
    assert_x(c, 1);
    assert_step_gives(c, 20);
    assert_step_gives(restart_in_arena(SIGKILL), 210);
}

ROOM_TEST(systems, a_frame_runs_them_after_its_commands)
{
    populate(c);
    define(c, "double", "P.x > 1, P.x < 6", "P.x * 2");
    call(c, "observe");
    call(c, "room.configure {'tick_rate':200}");
    long long tick = number_at(call(c, "set {'entity':1,'components':{'P':{'x':4}}}"), "tick");
    assert_has(notification(c, "events"), "{'tick':%lld,'events':[{'value':{'x':8}}]}", tick);
}

ROOM_TEST(systems, defining_one_again_does_nothing_or_conflicts)
{
    populate(c);
    define(c, "add", "P", "P.x + 1");
    define(c, "scale", "P", "P.x * 10");
    call(c, "system.define {'set':{'P.x':'P.x + 1'},'query':'P','name':'add'}");
    refused(c, "conflict", "system.define {'name':'add','query':'P','set':{'P.x':0}}");
    assert_step_gives(c, 20);
    assert_is(at(call(c, "schema"), "systems"),
              "[{'name':'add','query':'P','set':{'P.x':'P.x + 1'}},"
              "{'name':'scale','query':'P','set':{'P.x':'P.x * 10'}}]");
}

ROOM_TEST(systems, a_deleted_one_stops_and_its_replacement_runs_last)
{
    populate(c);
    define(c, "add", "P", "P.x + 1");
    define(c, "scale", "P", "P.x * 10");
    assert_step_gives(c, 20);
    call(c, "system.delete {'name':'add'}");
    assert_step_gives(c, 200);
    define(c, "add", "P", "P.x + 2");
    assert_step_gives(c, 2002);
    assert_mentions(refused(c, "not_found", "system.delete {'name':'scael'}"), "\"scale\"");
}

ROOM_TEST(systems, a_failed_transaction_neither_defines_nor_deletes_one)
{
    populate(c);
    define(c, "add", "P", "P.x + 1");
    refused(c, "not_found",
            "transaction {'commands':[{'method':'system.delete','params':{'name':'add'}},"
            "{'method':'system.define','params':{'name':'zero','query':'P','set':{'P.x':0}}},"
            "{'method':'get','params':{'entity':99}}]}");
    assert_step_gives(c, 2);
}

ROOM_TEST(systems, a_mistake_is_refused_when_it_is_defined)
{
    populate(c);
    refused(c, "bad_query", "system.define {'name':'s','query':'Q','set':{'P.x':0}}");
    refused(c, "bad_query", "system.define {'name':'s','query':'P','set':{'P.z':0}}");
    refused(c, "bad_query", "system.define {'name':'s','query':'P','set':{'P.x':'$v'}}");
    refused(c, "bad_query", "system.define {'name':'s','query':'','set':{'P.x':0},'order_by':'1'}");
    refused(c, "invalid_params", "system.define {'name':'','query':'P','set':{'P.x':0}}");
    assert_has(call(c, "room.info"), "{'systems':[]}");
}

ROOM_TEST(systems, a_room_holds_only_so_many)
{
    populate(c);
    for (int i = 0; i < 256; i++)
        post(c, "system.define {'name':'%d','query':'P','set':{'P.x':'P.x + 1'}}", i);
    last_result(c);
    refused(c, "limit", "system.define {'name':'more','query':'P','set':{'P.x':0}}");
    assert_step_gives(c, 257);
}

ROOM_TEST(systems, dt_comes_from_the_step_or_else_the_rate)
{
    populate(c);
    define(c, "clock", "P", "dt");
    assert_step_gives(c, 1.0 / 60);
    call(c, "room.step {'dt':0.25}");
    assert_x(c, 0.25);
    call(c, "room.pause");
    call(c, "room.configure {'tick_rate':200}");
    assert_step_gives(c, 1.0 / 200);

    call(c, "room.resume");
    call(c, "set {'entity':'ship','components':{'P':{'x':0}}}");
    assert_x(c, 1.0 / 200);
}

ROOM_TEST(systems, names_are_followed_from_tick_to_tick)
{
    populate(c);
    call(c, "relation.define {'name':'Near'}");
    define(c, "by text", "Near(sun)", "P.x + 1");
    call(c, "system.define {'name':'by arg','query':'Near($v)','args':{'v':'sun'},"
            "'set':{'P.x':'P.x + 10'}}");
    for (int round = 0; round < 2; round++) {
        assert_step_gives(c, 1 + 11 * round);
        spawn_named(c, "sun");
        call(c, "relate {'source':'ship','relation':'Near','target':'sun'}");
        assert_step_gives(c, 12 + 11 * round);
        call(c, "delete {'entity':'sun'}");
    }
    assert_quiet(c);
}

ROOM_TEST(systems, a_term_on_a_deleted_definition_does_not_hold_until_it_is_back)
{
    populate(c);
    call(c, "component.define {'name':'Tag'}");
    call(c, "set {'entity':'ship','components':{'Tag':{}}}");
    define(c, "with", "Tag", "P.x + 1");
    define(c, "without", "!Tag", "P.x + 10");
    assert_step_gives(c, 2);
    call(c, "component.delete {'name':'Tag'}");
    assert_step_gives(c, 12);

    call(c, "component.delete {'name':'P'}");
    c = restart_in_arena(SIGTERM);
    call(c, "room.step");
    call(c, "component.define {'name':'P','fields':{'pad':'string','x':'i8'}}");
    call(c, "set {'entity':'ship','components':{'P':{}}}");
    assert_step_gives(c, 10);
    assert_quiet(c);
}

ROOM_TEST(systems, a_reset_keeps_them)
{
    populate(c);
    define(c, "add", "P", "P.x + 1");
    call(c, "room.reset");
    populate(c);
    assert_step_gives(c, 2);
}

ROOM_TEST(systems, one_that_fails_changes_nothing_and_is_reported)
{
    populate(c);
    client *bystander = connect_room("arena");
    call(c, "system.define {'name':'overflow','query':'P',"
            "'set':{'P.x':'P.x + 100','P.small':'context.small'}}");
    define(c, "add", "P", "P.x + 1");
    call(c, "context.set {'values':{'small':256}}");
    call(c, "room.step {'frames':5}");
    assert_x(c, 6);

    /* Once as it starts to fail, and once for the step's last frame. */
    for (int i = 0; i < 2; i++) {
        assert_has(notification(c, "warning"), "{'data':{'kind':'invalid_value'}}");
        assert_mentions(text_at(notification(bystander, "warning"), "message"), "overflow");
    }
    cr_assert_eq(times_logged("system \"overflow\""), 1);
    const cJSON *systems = at(call(c, "room.info"), "systems");
    assert_has(systems, "[{'name':'overflow','failures':5},{'name':'add','failures':0}]");
    assert_mentions(text_at(systems, "0.error"), "P.small");

    call(c, "context.set {'values':{'small':255}}");
    call(c, "system.delete {'name':'add'}");
    assert_step_gives(c, 106);
    assert_is(at(call(c, "room.info"), "systems"), "[{'name':'overflow','failures':5}]");
    assert_quiet(c);
}

ROOM_TEST(systems, one_that_fails_on_and_off_is_logged_once_in_600_frames)
{
    populate(c);
    define(c, "flip", "P", "1 - P.x");
    call(c, "system.define {'name':'flicker','query':'P','set':{'P.small':'P.x * 300'}}");
    call(c, "room.step {'frames':1000}");
    assert_has(at(call(c, "room.info"), "systems"), "[{'failures':0},{'failures':500}]");
    cr_assert_eq(times_logged("system \"flicker\""), 2);
}
