/* No call succeeds that could have seen the collector at work; see scripts/weak.lua. */
#include "tests/script/support/scripted.h"

SCRIPT_TEST(weak, a_mode_that_comes_after_setmetatable_fails_its_call_and_no_other, "weak")
{
    static const char *const actions[] = {"kept", "raw", "gone by the end", "among many"};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        assert_mentions(refused(c, "script", "call {'action':'%s'}", actions[i]), "__mode");
        assert_is(act(c, "fine"), "0");
    }
}

SCRIPT_TEST(weak, a_finaliser_that_comes_after_setmetatable_never_runs, "weak")
{
    assert_is(act(c, "finaliser"), "0");
}

E2E_TEST(weak, a_top_level_that_adds_a_mode_makes_no_room)
{
    client *c = start_with_scripts("");
    script_write("bad.lua", "cache = setmetatable({}, {}) getmetatable(cache).__mode = 'k'");
    assert_mentions(refused(c, "script", "room.create {'name':'a','script':'bad'}"), "__mode");
}
