/* C modules, through modules/counter.c. */
#include "tests/script/support/scripted.h"

/* Overwrites the file in place, as a compiler would. */
static void install(const char *built)
{
    cr_assert_eq(program_run(ARGS("/bin/cp", built, "scripts/counter.so"), NULL).status, 0);
}

static client *start_counter(void)
{
    start_with_scripts("");
    install(COUNTER_BY_1);
    return open_room("arena", "counter", "");
}

static long long add(client *c, int amount)
{
    return number_at(call(c, "call {'action':'add','args':{'amount':%d}}", amount), "value");
}

E2E_TEST(module, calls_are_atomic)
{
    client *c = start_counter();
    static const char request[] = "call {'action':'add','args':{'amount':%d}}";
    cr_assert_str_eq(refused(c, "conflict", request, -1), "only upwards");
    cr_assert_str_eq(refused(c, "script", request, 10), "action \"add\": 10 is too much");
    warning_of(c, "script");
    refused(c, "invalid_value", request, 1000);
    cr_assert_eq(add(c, 2), 2);
    assert_has(notification(c, "message"), "{'name':'added'}");
    assert_quiet(c);
    cr_assert_eq(count_of(c, ""), 1);
}

E2E_TEST(module, timers_outlast_a_kill_and_a_failure_has_its_reason)
{
    start_counter();
    client *c = restart_in_arena(SIGKILL);
    call(c, "room.step");
    assert_mentions(warning_of(c, "script"), "nobody");
    assert_mentions(daemon_log(), "says: kept");
    assert_lacks(daemon_log(), "cancelled");
}

E2E_TEST(module, each_room_has_its_own_copy_until_it_reloads)
{
    client *c = start_counter();
    client *other = open_room("other", "counter", "");
    cr_assert_eq(add(c, 1) + add(other, 1), 2);
    install(COUNTER_BY_10);
    cr_assert_eq(add(c, 1), 2);
    call(c, "room.reload");
    cr_assert_eq(add(c, 1), 10);
    cr_assert_eq(add(other, 1), 2);
    install(COUNTER_BY_1);
    call(c, "room.reload");
    cr_assert_eq(add(c, 1), 1);
}

E2E_TEST(module, a_file_that_is_no_module_leaves_the_old_one)
{
    client *c = start_counter();
    script_write("counter.so", "text");
    const char *message = refused(c, "script", "room.reload");
    assert_mentions(message, "cannot load counter.so");
    assert_lacks(message, "/proc");
    cr_assert_eq(add(c, 3), 3);
}
