/* One run: its command line, its result, and the ways in which it ends. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/sim/simulate.h"

E2E_TEST(run, prints_one_line_and_writes_nothing)
{
    write_counter("");
    setenv("ECSD_DATA", sandbox_path("unwanted"), true);
    assert_has(printed_result(SIM("counter.lua", "--frames", "7", "--seed", "9007199254740991")),
               "{'seed':9007199254740991,'frame':7,'entities':7}");
    cr_assert_neq(access("unwanted", F_OK), 0);
    cr_assert_neq(access(DATA_DIRECTORY, F_OK), 0);
}

E2E_TEST(run, the_seed_decides_the_digest_and_a_chosen_one_is_reported)
{
    const cJSON *chosen = summary_of(SIM(churn_script, "--frames", "50"));
    long long seed = number_at(chosen, "seed");
    cr_assert_str_eq(digest_of(SIM(churn_script, "--frames", "50", "--seed", format("%lld", seed))),
                     text_at(chosen, "digest"));
    cr_assert_str_neq(
        digest_of(SIM(churn_script, "--frames", "50", "--seed", format("%lld", seed + 1))),
        text_at(chosen, "digest"));
}

E2E_TEST(run, a_script_is_a_path_a_folder_or_a_name)
{
    cr_assert(mkdir("games", 0700) == 0 && mkdir("games/duel", 0700) == 0);
    file_write("games/shared.lua", "return 3");
    file_write("games/duel/room.lua", "local count = require('shared')\n"
                                      "room.on_create(function()\n"
                                      "  for _ = 1, count do room.spawn {} end end)");
    const char *const *ways = ARGS("games/duel/room.lua", "games/duel", "./games/duel/",
                                   sandbox_path("games/duel/room.lua"), "duel");
    for (size_t i = 0; ways[i]; i++) {
        if (!ways[i + 1])
            setenv("ECSD_SCRIPTS", "games", true);
        assert_has(summary_of(SIM(ways[i], "--frames", "0", "--data", format("data-%zu", i))),
                   "{'room':'duel','frame':0,'entities':3}");
    }
    assert_fails(SIM("dual", "--frames", "1"), MISUSED, "did you mean \"duel\"?");
    assert_fails(SIM("duel", "--form", "1"), MISUSED, "ecsd: unrecognized option");
}

E2E_TEST(run, a_missing_script_is_told_from_a_thing_that_is_no_script)
{
    file_write("notes.txt", "");
    cr_assert(mkdir("empty", 0700) == 0 && symlink("loop.lua", "loop.lua") == 0);
    static const char *const mistakes[][2] = {
        {"absent.lua", "cannot find the script \"absent.lua\": No such file"},
        {"absent/room.lua", "cannot find the script \"absent/room.lua\": No such file"},
        {"loop.lua", "cannot find the script \"loop.lua\": Too many levels"},
        {"notes.txt", "\"notes.txt\" is not a .lua or .so file"},
        {"empty", "or a folder with a room.lua"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        assert_fails(SIM(mistakes[i][0], "--frames", "1"), MISUSED, mistakes[i][1]);
}

E2E_TEST(run, a_file_is_not_mistaken_for_its_namesake)
{
    cr_assert_eq(mkdir("counter", 0700), 0);
    write_counter("");
    file_write("counter/room.lua", "");
    assert_has(summary_of(SIM("counter/room.lua", "--frames", "2")), "{'entities':0}");
    assert_has(summary_of(SIM("counter.lua", "--frames", "2")), "{'entities':2}");
}

E2E_TEST(run, bad_usage_is_refused_with_its_cause)
{
    static const char *const mistakes[][3] = {
        {"--frames", "-1", "--frames takes a whole"},
        {"--seed", "9007199254740992", "--seed takes a whole"},
        {"--every", "0", "--every takes a whole"},
        {"--jobs", "0", "--jobs takes a whole"},
        {"--seeds", "4", "a range such as 1..32"},
        {"--seeds", "4..3", "from 4 to"},
        {"--seeds", "0..1000000000", "at most 1000000000 runs"},
        {"--set", "step", "KEY=VALUE"},
        {"--set", "step=\xff", "not UTF-8"},
        {"--set=step=1", "--sweep=step=1,2", "set twice"},
        {"--sweep", "step=1,1.0", "has 1 twice"},
        {"--sweep", "step=", "1 to 1000 values"},
        {"--sweep=step=1,2", "--data=data", "needs --seed"},
        {"--seed=1", "--seeds=1..2", "not both"},
        {"--output", "counter.lua", ".csv or .jsonl"},
        {"--max-script-time", "1", "--max-script-time takes a whole"},
        {"--scripts", "nowhere", "cannot use the scripts folder"},
        {"--listen", "127.0.0.1:0", "--listen"},
        {"another", "--seed=1", "unexpected argument \"another\""},
    };
    write_counter("");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        assert_fails(SIM("counter.lua", "--frames", "1", mistakes[i][0], mistakes[i][1]), MISUSED,
                     mistakes[i][2]);
    assert_fails(SIM("counter.lua"), MISUSED, "give --frames");
    assert_fails(SIM("--frames", "1"), MISUSED, "give a SCRIPT");
    assert_mentions(printed_text(SIM("--help")), "--max-script-steps");
}

E2E_TEST(run, set_takes_json_or_text_and_warns_of_typos)
{
    write_counter("");
    program_outcome outcome = SIM("counter.lua", "--frames", "0", "--set", "stpe=[1]", "--set",
                                  "step=1O", "--set", "title=a=b");
    assert_has(summary_of(outcome), "{'set':{'stpe':[1],'step':'1O','title':'a=b'}}");
    assert_mentions(outcome.err, "no default for \"stpe\"; did you mean \"step\"?");
    assert_mentions(outcome.err, "\"step\" is set to a string, but its default is a number");
    assert_mentions(outcome.err, "no default for \"title\"");

    write_counter("room.on_create(function() for _ = 1, room.context.step do end end)");
    assert_fails(SIM("counter.lua", "--frames", "0", "--sweep", "step=1..3"), FAILED,
                 "\"step\" is set to a string, but its default is a number");
}

E2E_TEST(run, the_first_failure_ends_it_at_the_frame_before)
{
    static const char *const faults[] = {
        "room.system('bad', function() if room.frame == 4 then error('oops') end end)",
        "room.on_add('Mark', function(_, mark) if mark.at == 4 then error('oops') end end)",
        ("room.timer('bad', function() error('oops') end)"
         "room.on_create(function() room.after(4 / 60, 'bad') end)"),
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_counter(faults[i]);
        program_outcome outcome = SIM("counter.lua", "--frames", "10");
        cr_assert_eq(outcome.status, FAILED);
        assert_mentions(outcome.err, "frame 4");
        assert_mentions(outcome.err, "counter.lua:6: oops");
        assert_has(last_line(outcome.out), "{'frame':3,'entities':3}");
        assert_mentions(text_at(last_line(outcome.out), "error"), "oops");
    }
}

E2E_TEST(run, a_script_that_cannot_start_gives_no_result)
{
    write_counter("end");
    assert_fails(SIM("counter.lua", "--frames", "1"), FAILED, "counter.lua:6");
    write_counter("room.on_add('Mark', function() error('oops') end)\n"
                  "room.on_create(function() room.spawn { Mark = {} } end)");
    assert_fails(SIM("counter.lua", "--frames", "1"), FAILED, "counter.lua:6: oops");
}

E2E_TEST(run, a_call_may_do_more_than_in_a_daemon_but_must_end)
{
    write_counter("room.system('long', function() for _ = 1, 60000000 do end end)");
    assert_has(summary_of(SIM("counter.lua", "--frames", "1")), "{'frame':1}");
    write_counter("room.system('endless', function() while true do end end)");
    program_outcome outcome = SIM("counter.lua", "--frames", "1", "--max-script-steps", "100000");
    cr_assert_eq(outcome.status, FAILED);
    assert_mentions(outcome.err, "counter.lua:6: the call is past the limit of 100000 steps");
}

E2E_TEST(run, messages_do_not_pile_up)
{
    write_counter("room.system('shout', function() room.emit('hello', ('x'):rep(500)) end)");
    assert_has(summary_of(SIM("counter.lua", "--frames", "20", "--max-output", "1KB")),
               "{'frame':20}");
}

E2E_TEST(run, a_signal_ends_it_with_a_result_that_says_so)
{
    file_write("idle.lua", "room.on_create(function() print('begun') end)");
    pid_t program = SIM_START("idle.lua", "--frames", FOR_EVER);
    await_log("begun");
    program_outcome outcome = stop_with(program, SIGINT);
    cr_assert_eq(outcome.status, 128 + SIGINT);
    assert_has(last_line(outcome.out), "{'entities':0,'stopped':'SIGINT'}");
}

E2E_TEST(run, insisting_ends_a_frame_that_will_not)
{
    file_write("stuck.lua",
               "room.system('stuck', function() print('begun') while true do end end)");
    pid_t program = SIM_START("stuck.lua", "--frames", "1", "--max-script-steps", FOR_EVER);
    await_log("begun");
    int status;
    for (patience waiting = {0}; (status = program_poll(program)) < 0;) {
        kill(program, SIGTERM);
        keep_waiting(&waiting, "the simulation to end");
    }
    cr_assert_eq(status, 128 + SIGTERM);
}

E2E_TEST(run, a_terminal_is_shown_the_progress)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    cr_assert(terminal >= 0 && unlockpt(terminal) == 0 &&
              symlink(ptsname(terminal), "sim.err") == 0);
    file_write("idle.lua", "");
    pid_t program = SIM_START("idle.lua", "--frames", FOR_EVER);
    char shown[1024] = "";
    for (patience waiting = {0}; !strstr(shown, " left\r");) {
        size_t length = strlen(shown);
        if (read(terminal, shown + length, sizeof shown - length - 1) <= 0)
            keep_waiting(&waiting, "progress");
    }
    assert_mentions(shown, " of " FOR_EVER ", ");
    kill(program, SIGTERM);
    cr_assert_eq(program_wait(program), 128 + SIGTERM);
    close(terminal);
}
