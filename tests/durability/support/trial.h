/* What the tests of durability share. A seeded trial is quick, unless the environment says not. */
#ifndef TESTS_DURABILITY_SUPPORT_TRIAL_H
#define TESTS_DURABILITY_SUPPORT_TRIAL_H

#include "tests/e2e/harness/harness.h"
#include "tests/support/environment.h"
#include "tests/support/rng.h"

/* SOAK_SEED is added to every seed. */
rng trial_random(uint64_t seed);

/* Starts a daemon that may not come up. The harness knows nothing of it, but for its log. */
pid_t daemon_launch(void);

/* Gives -1 once it listens, or else its exit status. */
int daemon_await(pid_t launched);

/* The same wait, for a daemon that must either listen or end with status 1. */
bool is_start_refused(pid_t launched);

/* Runs ecsd check on the data directory. */
program_outcome run_check(void);
void assert_checks_as_sound(void);

bool has_room(client *c, const char *name);

#endif
