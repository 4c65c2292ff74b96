/* A script's mistakes stay in the call that made them; see scripts/runaway.lua. */
#include "tests/script/support/scripted.h"

#define NO_HURRY " --max-script-time 60000"

/* Runs each action whose name has this start. */
static void assert_contained(const char *start, const char *flags, const char *reason)
{
    client *c = start_script("runaway", flags);
    size_t count = 0;
    for (const cJSON *action = at(call(c, "schema"), "actions")->child; action;
         action = action->next) {
        if (strncmp(action->string, start, strlen(start)) != 0)
            continue;
        const char *message = refused(c, "script", "call {'action':'%s'}", action->string);
        assert_mentions(message, reason);
        assert_mentions(message, "runaway.lua:");
        assert_is(act(c, "fine"), "0");
        count++;
    }
    cr_assert_gt(count, 0);
}

E2E_TEST(containment, endless_work_meets_the_limit_on_steps)
{
    assert_contained("steps:", "--max-script-steps 200000" NO_HURRY,
                     "200000 steps (--max-script-steps)");
}

E2E_TEST(containment, slow_steps_meet_the_limit_on_time)
{
    assert_contained("time:", "--max-script-time 200", "200 ms (--max-script-time)");
}

E2E_TEST(containment, greed_meets_the_limit_on_memory)
{
    assert_contained("memory:", "--max-script-memory 8MB" NO_HURRY, "(--max-script-memory)");
}

E2E_TEST(containment, recursion_meets_the_end_of_the_stack)
{
    assert_contained("stack:", NO_HURRY, "stack overflow");
}

E2E_TEST(containment, writes_meet_the_limits_of_the_room)
{
    assert_contained("world:", "--max-room-memory 8MB --max-output 4MB" NO_HURRY, "limit of");
}

E2E_TEST(containment, a_script_that_has_filled_its_memory_starts_afresh)
{
    client *c = start_script("runaway", "--max-script-memory 8MB");
    spawn_named(c, "kept");
    for (int held = 0; post(c, "call {'action':'hoard'}"), find(reply(c), "result"); held++)
        cr_assert_lt(held, 9);
    assert_mentions(warning_of(c, "script"), "--max-script-memory");
    assert_is(act(c, "hoard"), "1");
    assert_is(act(c, "fine"), "1");
}

E2E_TEST(containment, a_stuck_system_leaves_its_room_and_its_neighbour_running)
{
    client *c = start_script("runaway", "--threads 1 --max-script-steps 1000000");
    client *neighbour = open_room("next door", "runaway", ",'tick_rate':100");
    call(c, "context.set {'values':{'is_stuck':true}}");
    call(c, "room.step {'frames':20}");
    assert_mentions(warning_of(c, "script"), "system \"stuck\": runaway.lua:13:");
    assert_has(context_of(c), "{'frames':20}");
    assert_has(call(c, "room.info"), "{'entities':0,'script_failures':[{'failures':20}]}");
    assert_is(act(neighbour, "fine"), "0");

    call(c, "context.set {'values':{'is_stuck':false}}");
    for (patience waiting = {0}; find(call(c, "room.info"), "systems.0.error");) {
        keep_waiting(&waiting, "the system to have rested");
        call(c, "room.step");
    }
}

E2E_TEST(containment, a_top_level_that_runs_away_makes_no_room)
{
    static const char *const cases[][2] = {
        {"while true do end", "--max-script-steps"},
        {"local text = ('a'):rep(100000) while true do room.defaults { a = text } end", "memory"},
        {"for i = 1, 5000 do room.timer('t' .. i, print) end", "4096 handlers"},
    };
    client *c = start_with_scripts("--max-script-steps 500000 --max-script-memory 8MB" NO_HURRY);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        script_write("bad.lua", cases[i][0]);
        assert_mentions(refused(c, "script", "room.create {'name':'a','script':'bad'}"),
                        cases[i][1]);
    }
    assert_has(call(c, "room.list"), "{'rooms':[]}");
}
