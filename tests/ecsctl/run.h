/* Running the real ecsctl in the test's sandbox. */
#ifndef TESTS_ECSCTL_RUN_H
#define TESTS_ECSCTL_RUN_H

#include "tests/e2e/harness/harness.h"

#define CTL(...) program_run(ARGS(ECSCTL_BINARY, __VA_ARGS__), NULL)
#define IN_ARENA(...) CTL("-r", "arena", __VA_ARGS__)

/* The exit statuses that the manual promises. */
enum {
    FAILED = 1,
    MISUSED = 2,
    UNREACHABLE = 3,
};

/* Asserts status 0 and nothing on stderr. The second also asserts one line of JSON. */
const char *printed_text(program_outcome outcome);
const cJSON *printed_result(program_outcome outcome);

/* Asserts this status, nothing on stdout, and `part` on stderr. */
void assert_fails(program_outcome outcome, int status, const char *part);

#endif
