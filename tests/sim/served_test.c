/* A simulation's room in the daemon. */
#include "tests/sim/simulate.h"

#define SCRIPTS "--scripts " SOURCE_DIRECTORY "/tests/sim"

static program_outcome churn_to(const char *frames)
{
    return SIM(churn_script, "--frames", frames, "--seed", "4", "--data", DATA_DIRECTORY);
}

static client *join(const char *room)
{
    client *c = connect_admin();
    call(c, "join {'room':'%s'}", room);
    return c;
}

static const char *served_digest(client *c)
{
    return text_at(call(c, "room.info {'digest':true}"), "digest");
}

E2E_TEST(served, a_stepped_room_has_the_digest_of_a_simulation)
{
    daemon_start(SCRIPTS);
    client *c = connect_admin();
    call(c, "room.create {'name':'it','script':'churn','seed':4,'context':{'size':12},"
            "'tick_rate':0,'empty_ttl':0}");
    call(c, "join {'room':'it'}");
    call(c, "room.pause");
    call(c, "room.configure {'tick_rate':10}");
    call(c, "room.step {'frames':200}");
    cr_assert_str_eq(served_digest(c),
                     digest_of(SIM(churn_script, "--frames=200", "--seed=4", "--set=size=12")));
}

E2E_TEST(served, the_room_is_paused_and_resumes_after_being_looked_at)
{
    const char *digest = digest_of(churn_to("60"));
    daemon_start(SCRIPTS);
    client *c = join("churn");
    assert_has(call(c, "room.info"), "{'paused':true,'frame':60,'script':'churn','seed':4}");
    cr_assert_str_eq(served_digest(c), digest);
    assert_fails(churn_to("120"), FAILED, "another ecsd is already using");
    daemon_stop(SIGTERM);

    digest = digest_of(churn_to("120"));
    daemon_start("");
    c = join("churn");
    assert_mentions(text_at(call(c, "room.info"), "script_error"), "without --scripts");
    cr_assert_str_eq(served_digest(c), digest);
    call(c, "room.snapshot {'label':'kept'}");
    daemon_stop(SIGKILL);

    cr_assert_str_eq(digest_of(churn_to("200")),
                     digest_of(SIM(churn_script, "--frames", "200", "--seed", "4")));
    daemon_start(SCRIPTS);
    c = join("churn");
    assert_has(call(c, "room.step"), "{'frame':201}");
    cr_assert_str_eq(served_digest(c),
                     digest_of(SIM(churn_script, "--frames", "201", "--seed", "4")));
}

E2E_TEST(served, a_snapshot_from_between_two_runs_can_be_restored)
{
    long long entities = number_at(summary_of(churn_to("20")), "entities");
    daemon_start(SCRIPTS);
    client *c = join("churn");
    const char *trail = printed(at(call(c, "context.get"), "values.trail"));
    long long kept = number_at(call(c, "room.snapshot"), "snapshot");
    daemon_stop(SIGTERM);
    summary_of(churn_to("40"));
    daemon_start(SCRIPTS);
    c = join("churn");
    call(c, "room.step");
    call(c, "room.restore {'snapshot':%lld}", kept);
    cr_assert_str_eq(printed(at(call(c, "context.get"), "values.trail")), trail);
    cr_assert_eq(count_of(c, ""), entities);
}

E2E_TEST(served, a_room_that_the_daemon_has_changed_is_not_resumed)
{
    static const char *const changes[] = {"spawn {}", "room.step",
                                          "room.configure {'tick_rate':5}"};
    summary_of(SIM(churn_script, "--frames", "5", "--seeds", "0..2", "--data", DATA_DIRECTORY));
    daemon_start(SCRIPTS);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        call(join(format("churn-%zu", i)), "%s", changes[i]);
    daemon_stop(SIGTERM);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        assert_fails(SIM(churn_script, "--frames", "9", "--room", format("churn-%zu", i), "--data",
                         DATA_DIRECTORY),
                     FAILED, "stepped or written to");
}

E2E_TEST(served, other_rooms_are_left_alone)
{
    daemon_start("");
    spawn_named(connect_room("churn"), "mine");
    call(connect_admin(), "room.create {'name':'shared','id_space':'all'}");
    daemon_stop(SIGTERM);

    assert_fails(churn_to("5"), FAILED, "not made by a simulation");
    assert_fails(SIM(churn_script, "--frames=5", "--room=shared", "--data", DATA_DIRECTORY), FAILED,
                 "room \"shared\"");
    summary_of(SIM(churn_script, "--frames=5", "--room=all", "--data", DATA_DIRECTORY));
    daemon_start("");
    call(join("churn"), "get {'entity':'mine'}");
    call(join("shared"), "spawn {}");
    assert_has(call(join("all"), "room.info"), "{'frame':5}");
}

E2E_TEST(served, a_failed_run_leaves_the_frame_before_to_be_inspected)
{
    write_counter("room.system('bad', function() assert(room.frame < 8) end)");
    cr_assert_eq(SIM("counter.lua", "--frames", "20", "--data", DATA_DIRECTORY).status, FAILED);
    daemon_start("");
    cr_assert_eq(count_of(join("counter"), "Mark"), 7);
}
