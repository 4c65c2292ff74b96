/* Telling rooms apart, and getting into their copies. */
#ifndef TESTS_HISTORY_SUPPORT_ROOMS_H
#define TESTS_HISTORY_SUPPORT_ROOMS_H

#include "tests/script/support/scripted.h"

/* A text that stands for the frame and all that is in the room, but not its options. */
const char *state_of(client *c);

/* Forks the room, and gives a connection to the copy. `more` is further params, each after a comma.
 */
client *fork_as(client *c, const char *name, const char *more);

/* Asserts that a fork with these further params is in this state, and deletes it. */
void assert_forks_to(client *c, const char *more, const char *state);

/* Adds enough entities that the room is snapshotted, read and freed away from its loop. */
void make_large(client *c);

long long tick_of(const cJSON *result);

#endif
