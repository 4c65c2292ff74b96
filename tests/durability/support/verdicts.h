/* What ecsd check and the daemon must make of damage. */
#ifndef TESTS_DURABILITY_SUPPORT_VERDICTS_H
#define TESTS_DURABILITY_SUPPORT_VERDICTS_H

#include "tests/e2e/harness/harness.h"

/* Neither may change the files. */
void assert_check_finds(int status, const char *problem);
void assert_start_is_refused(int check_status, const char *reason);

/* Restarts the daemon. Gives a connection to the room "other", which must have a "survivor". */
client *assert_only_arena_is_refused(const char *reason);

#endif
