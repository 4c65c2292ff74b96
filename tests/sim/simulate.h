/* Running the real `ecsd sim` in the test's sandbox. */
#ifndef TESTS_SIM_SIMULATE_H
#define TESTS_SIM_SIMULATE_H

#include "tests/ecsctl/run.h"

#define SIM(...) program_run(ARGS(daemon_binary(), "sim", __VA_ARGS__), NULL)
#define SIM_START(...) program_start("sim", ARGS(daemon_binary(), "sim", __VA_ARGS__))

/* More frames than any test waits for. */
#define FOR_EVER "1000000000000"

extern const char churn_script[];

/* Writes counter.lua, which adds the context's `step` to a count and spawns an entity each frame,
 * and then has these further lines from line 6 on. */
void write_counter(const char *more);

const cJSON *last_line(const char *text);
size_t count_lines(const char *text);

/* The last line of a run that must have succeeded, and the digest in that. */
const cJSON *summary_of(program_outcome outcome);
const char *digest_of(program_outcome outcome);

/* Waits until the program of SIM_START() has printed this to standard error. */
void await_log(const char *part);

/* Signals that program, and waits for it. */
program_outcome stop_with(pid_t program, int signal);

#endif
