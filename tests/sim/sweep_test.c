/* Many runs at once. */
#include "tests/sim/simulate.h"

E2E_TEST(sweep, gives_what_single_runs_give_in_order_with_any_number_of_jobs)
{
    const char *singles = "";
    for (int seed = 1; seed <= 4; seed++)
        singles = format("%s%s", singles,
                         printed_text(SIM(churn_script, "--frames", "40", "--every", "10", "--seed",
                                          format("%d", seed))));
    for (int jobs = 1; jobs <= 5; jobs += 2)
        cr_assert_str_eq(printed_text(SIM(churn_script, "--frames", "40", "--every", "10",
                                          "--seeds", "1..4", "--jobs", format("%d", jobs))),
                         singles);
}

E2E_TEST(sweep, values_and_seeds_multiply)
{
    write_counter("room.defaults { mode = 'a' }");
    const char *out =
        printed_text(SIM("counter.lua", "--frames", "1", "--every", "5", "--seeds", "7..8",
                         "--sweep", "step=1,2", "--sweep", "mode=up,down", "--sample",
                         "n=context.step", "--output", "out.csv", "--data", "data"));
    cr_assert_eq(count_lines(out), 8);
    assert_has(last_line(out), "{'seed':8,'set':{'step':2,'mode':'down'},"
                               "'room':'counter-8-step=2-mode=down'}");
    cr_assert_str_eq(file_read("out.csv"), "seed,step,mode,frame,n\n"
                                           "7,1,up,0,1\n8,1,up,0,1\n7,1,down,0,1\n8,1,down,0,1\n"
                                           "7,2,up,0,2\n8,2,up,0,2\n7,2,down,0,2\n8,2,down,0,2\n");
}

E2E_TEST(sweep, runs_that_get_far_ahead_wait_their_turn)
{
    /* The first is slow, the second has more rows than are held for it, and the rest are many. */
    file_write("uneven.lua", "room.defaults { n = 0, text = '' }\n"
                             "room.system('work', function()\n"
                             "  local n = room.context.n\n"
                             "  if n == 0 then for _ = 1, 2000000 do end end\n"
                             "  if n == 1 then room.context.text = ('x'):rep(1000000) end end)");
    const char *values = "n=0";
    for (int n = 1; n < 30; n++)
        values = format("%s,%d", values, n);
    printed_text(SIM("uneven.lua", "--frames", "12", "--seed", "1", "--sweep", values, "--jobs",
                     "3", "--sample", "text=context.text", "--output", "out.csv"));
    const char *line = file_read("out.csv");
    for (int row = 0; row < 30 * 13; row++) {
        const char *start = format("1,%d,%d,", row / 13, row % 13);
        line = strchr(line, '\n') + 1;
        cr_assert_eq(strncmp(line, start, strlen(start)), 0, "row %d", row);
    }
    cr_assert_eq(count_lines(line), 1);
}

E2E_TEST(sweep, ends_with_the_first_run_that_fails)
{
    write_counter("room.system('bad', function() assert(room.context.step < 3, 'too far') end)");
    program_outcome outcome =
        SIM("counter.lua", "--frames", "500", "--sweep", "step=1,2,3,4,0", "--jobs", "5");
    cr_assert_eq(outcome.status, FAILED);
    cr_assert_eq(count_lines(outcome.out), 3);
    cr_assert_eq(count_lines(outcome.err), 1);
    assert_has(last_line(outcome.out), "{'set':{'step':3},'frame':0}");
    assert_mentions(outcome.err, "room \"counter-step=3\", frame 1");
}

E2E_TEST(sweep, warns_of_a_later_value_before_the_first_run_ends)
{
    write_counter("room.on_create(function() print('begun') end)");
    pid_t program = SIM_START("counter.lua", "--frames", FOR_EVER, "--sweep", "step=1,2,3O,4O",
                              "--sweep", "stpe=1,2", "--jobs", "1");
    await_log("\"step\" is set to a string, but its default is a number: "
              "see value 3 of its sweep, \"3O\"");
    await_log("no default for \"stpe\"");
    cr_assert_eq(count_lines(stop_with(program, SIGTERM).out), 1);
}

E2E_TEST(sweep, refuses_at_once_a_later_run_that_no_room_could_be_named_for)
{
    write_counter("");
    const char *half = repeat("x", 130);
    const char *const lists[][2] = {
        {"a=1,\t", "b=1"},
        {format("a=1,%s", half), format("b=1,%s,2", half)},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        assert_fails(SIM("counter.lua", "--frames", "1", "--seed", "1", "--data", "data", "--sweep",
                         lists[i][0], "--sweep", lists[i][1]),
                     MISUSED, "a room's name takes");
    assert_fails(SIM("counter.lua", "--frames", "1", "--seeds", "9..10", "--data", "data", "--room",
                     repeat("x", 253)),
                 MISUSED, "a room's name takes");
}

E2E_TEST(sweep, a_signal_ends_it_with_the_first_unfinished_run)
{
    file_write("idle.lua", "room.on_create(function() print('begun') end)");
    pid_t program =
        SIM_START("idle.lua", "--frames", FOR_EVER, "--seeds", "1..1000000", "--jobs", "2");
    await_log("\"idle-2\" says: begun");
    program_outcome outcome = stop_with(program, SIGTERM);
    cr_assert_eq(outcome.status, 128 + SIGTERM);
    cr_assert_eq(count_lines(outcome.out), 1);
    assert_has(last_line(outcome.out), "{'seed':1,'stopped':'SIGTERM'}");
}
