/* The examples, and the commands that docs/simulation.md leaves to this file. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/sim/simulate.h"

static const char ecosystem[] = SOURCE_DIRECTORY "/examples/ecosystem/room.lua";

/* How often a population has gone from over `high` to under `low`. It must never die out. */
static int count_crashes(const char *rows, const char *species, long long high, long long low)
{
    int crashes = 0;
    bool is_high = false;
    for (const char *row = rows; *row; row = strchr(row, '\n') + 1) {
        long long count = number_at(parsed(row, strcspn(row, "\n")), species);
        cr_assert_gt(count, 0, "the %s died out", species);
        crashes += is_high && count < low;
        is_high = count > high || (is_high && count >= low);
    }
    return crashes;
}

E2E_TEST(example, the_ecosystem_keeps_oscillating)
{
    for (int frames = 2000; frames <= 8000; frames += 2000)
        summary_of(SIM(ecosystem, "--frames", format("%d", frames), "--seed", "2", "--every", "20",
                       "--output", "out.jsonl", "--data", "data"));
    cr_assert_geq(count_crashes(file_read("out.jsonl"), "sheep", 220, 120), 3);
    cr_assert_geq(count_crashes(file_read("out.jsonl"), "wolves", 50, 30), 3);
}

E2E_TEST(example, both_resume_to_the_same_digest)
{
    const char *const *scripts = ARGS(ecosystem, BOIDS_MODULE);
    const char *const *sizes = ARGS("wolves=60", "birds=100");
    for (size_t i = 0; scripts[i]; i++) {
        summary_of(SIM(scripts[i], "--frames=123", "--seed=3", "--set", sizes[i], "--data=data"));
        cr_assert_str_eq(
            digest_of(SIM(scripts[i], "--frames=400", "--set", sizes[i], "--data=data")),
            digest_of(SIM(scripts[i], "--frames=400", "--set", sizes[i], "--seed=3")));
    }
}

static double order_of_boids(const char *alignment)
{
    summary_of(SIM(BOIDS_MODULE, "--frames=400", "--every=400", "--seed=1", "--set=birds=200",
                   "--set", alignment, "--output=out.jsonl"));
    return json_member(last_line(file_read("out.jsonl")), "order")->valuedouble;
}

E2E_TEST(example, boids_flock_because_they_align)
{
    cr_assert_gt(order_of_boids("alignment=2"), 0.8);
    cr_assert_lt(order_of_boids("alignment=0"), 0.4);
    assert_fails(SIM(BOIDS_MODULE, "--frames=1", "--set=birds=-1"), FAILED, "must be a number");
}

/* Makes the sandbox look like a checkout that has been built. */
static void link_checkout(void)
{
    for (const char *const *made = ARGS("build", "build/release", "build/release/examples"); *made;
         made++)
        cr_assert_eq(mkdir(*made, 0700), 0);
    for (const char *const *linked = ARGS("examples", "ecs", "server"); *linked; linked++)
        cr_assert_eq(symlink(format(SOURCE_DIRECTORY "/%s", *linked), *linked), 0);
    cr_assert_eq(symlink(daemon_binary(), "build/ecsd"), 0);
    cr_assert_eq(symlink(BOIDS_MODULE, "build/release/examples/boids.so"), 0);
}

E2E_TEST(example, the_manual_s_commands_run)
{
    link_checkout();
    char *rest = format("%s", file_read(SOURCE_DIRECTORY "/docs/simulation.md"));
    size_t commands = 0;
    bool is_in_block = false;
    for (const char *line, *previous = ""; (line = strsep(&rest, "\n")); previous = line) {
        if (strncmp(line, "```", 3) == 0) {
            is_in_block = strcmp(previous, "<!-- run by tests/sim/example_test.c -->") == 0;
        } else if (is_in_block) {
            program_outcome outcome = program_run(ARGS("/bin/sh", "-c", line), NULL);
            cr_assert_eq(outcome.status, 0, "%s: %s", line, outcome.err);
            cr_assert_null(strstr(outcome.err, "warning"), "%s: %s", line, outcome.err);
            commands++;
        }
    }
    cr_assert_geq(commands, 8);
}
