/* Stopping and resuming, with --data. */
#include <sqlite3.h>
#include <sys/stat.h>

#include "tests/sim/simulate.h"

#define SAMPLED(frames, output) churn_script, "--frames", frames, "--every", "3", "--output", output

/* -1 while there is no checkpoint. */
static long long stored_frame(void)
{
    sqlite3 *db;
    sqlite3_stmt *row = NULL;
    bool is_read =
        sqlite3_open_v2("data/ecsd.db", &db, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
        sqlite3_prepare_v2(db, "SELECT frame FROM snapshots", -1, &row, NULL) == SQLITE_OK &&
        sqlite3_step(row) == SQLITE_ROW;
    long long frame = is_read ? sqlite3_column_int64(row, 0) : -1;
    sqlite3_finalize(row);
    sqlite3_close(db);
    return frame;
}

static off_t size_of(const char *name)
{
    struct stat status;
    return stat(name, &status) == 0 ? status.st_size : 0;
}

static void assert_resumes_as_if_unbroken(void)
{
    const char *frames = format("%lld", stored_frame() + 20);
    cr_assert_str_eq(digest_of(SIM(SAMPLED(frames, "resumed.csv"), "--data", "data")),
                     digest_of(SIM(SAMPLED(frames, "unbroken.csv"), "--seed", "5")));
    cr_assert_str_eq(file_read("resumed.csv"), file_read("unbroken.csv"));
}

E2E_TEST(checkpoint, a_sweep_extended_again_and_again_equals_an_unbroken_one)
{
    static const char *const stops[] = {"0", "1", "2", "30", "31", "77", "150", "200", "200"};
    const char *resumed = NULL;
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        program_outcome outcome =
            SIM(SAMPLED(stops[i], "data/resumed.csv"), "--seeds", "1..3", "--data", "data");
        summary_of(outcome);
        resumed = outcome.out;
    }
    cr_assert_str_eq(
        printed_text(SIM(SAMPLED("200", "unbroken.csv"), "--seeds", "1..3", "--data", "other")),
        resumed);
    cr_assert_str_eq(file_read("data/resumed.csv"), file_read("unbroken.csv"));
}

E2E_TEST(checkpoint, sigterm_loses_no_frame)
{
    pid_t program = SIM_START(SAMPLED(FOR_EVER, "resumed.csv"), "--seed", "5", "--data", "data");
    for (patience waiting = {0}; size_of("resumed.csv") < 200;)
        keep_waiting(&waiting, "some rows");
    program_outcome outcome = stop_with(program, SIGTERM);
    cr_assert_eq(outcome.status, 128 + SIGTERM);
    cr_assert_eq(number_at(last_line(outcome.out), "frame"), stored_frame());
    assert_resumes_as_if_unbroken();
}

E2E_TEST(checkpoint, sigkill_loses_and_doubles_no_row)
{
    pid_t program = SIM_START(SAMPLED(FOR_EVER, "resumed.csv"), "--seed", "5", "--data", "data");
    for (patience waiting = {0}; size_of("resumed.csv") == 0 || stored_frame() <= 0;)
        keep_waiting(&waiting, "a checkpoint");
    off_t kept = size_of("data/samples-1.jsonl");
    for (patience waiting = {0}; size_of("data/samples-1.jsonl") == kept;)
        keep_waiting(&waiting, "samples past the checkpoint");
    stop_with(program, SIGKILL);
    assert_resumes_as_if_unbroken();
    assert_resumes_as_if_unbroken();
}

E2E_TEST(checkpoint, another_run_is_refused_and_spoils_nothing)
{
    static const char *const others[][2] = {
        {"--seed=2", "seed is 1 and not 2"},
        {"--set=count=5", "set.count is absent and not 5"},
        {"--every=2", "every is 1 and not 2"},
        {"--sample=m=count()", "sample.2 is absent and not m=count()"},
        {"--frames=3", "already at frame 4"},
    };
#define COMMON "--frames=4", "--data=data", "--room=it", "--output=out.csv", "--sample=n=count()"
    write_counter("");
    const char *digest = digest_of(SIM("counter.lua", COMMON, "--set=step=2", "--seed=1"));
    const char *rows = file_read("out.csv");

    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_fails(SIM("counter.lua", COMMON, "--set=step=2", others[i][0]), FAILED,
                     others[i][1]);
    assert_fails(SIM("counter.lua", COMMON, "--set=step=3"), FAILED, "set.step is 2 and not 3");
    assert_fails(SIM("counter.lua", COMMON), FAILED, "set.step is 2 and not absent");
    assert_fails(SIM(churn_script, COMMON), FAILED, "script is counter and not churn");
    write_counter("-- edited");
    assert_fails(SIM("counter.lua", COMMON, "--set=step=2"), FAILED, "its script has changed");

    cr_assert_str_eq(file_read("out.csv"), rows);
    write_counter("");
    cr_assert_str_eq(digest_of(SIM("counter.lua", COMMON, "--set=step=2")), digest);
}

E2E_TEST(checkpoint, is_refused_once_a_required_file_has_changed)
{
    write_counter("require('rules')");
    file_write("rules.lua", "return 1");
    summary_of(SIM("counter.lua", "--frames=2", "--data=data"));
    summary_of(SIM("counter.lua", "--frames=4", "--data=data"));
    file_write("rules.lua", "return 2");
    assert_fails(SIM("counter.lua", "--frames=6", "--data=data"), FAILED, "its script has changed");
}

E2E_TEST(checkpoint, kept_samples_that_are_damaged_are_an_error)
{
    summary_of(SIM(SAMPLED("10", "out.csv"), "--data", "data"));
    const char *rows = file_read("out.csv");
    file_write("data/samples-1.jsonl", "[0,0,0]\n[3,1");
    assert_fails(SIM(SAMPLED("20", "out.csv"), "--data", "data"), FAILED,
                 "lacks the samples of frame 3");
    file_write("data/samples-1.jsonl", "[0,0,0]\n[6,1,1]\n");
    assert_fails(SIM(SAMPLED("20", "out.csv"), "--data", "data"), FAILED, "is damaged");
    cr_assert_str_eq(file_read("out.csv"), rows);
}

E2E_TEST(checkpoint, the_data_is_private_but_the_output_is_not)
{
    umask(022);
    summary_of(SIM(SAMPLED("1", "out.csv"), "--data", "data"));
    const char *const *names = ARGS("out.csv", "data/ecsd.db", "data/samples-1.jsonl");
    for (size_t i = 0; names[i]; i++) {
        struct stat status;
        cr_assert_eq(stat(names[i], &status), 0);
        cr_assert_eq(status.st_mode & 0777, i == 0 ? 0644 : 0600, "%s", names[i]);
    }
}
