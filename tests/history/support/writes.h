/* Random writes of every sort, to a handful of names. */
#ifndef TESTS_HISTORY_SUPPORT_WRITES_H
#define TESTS_HISTORY_SUPPORT_WRITES_H

#include "tests/history/support/rooms.h"
#include "tests/support/rng.h"

void writes_prepare(client *c);

/* Tries writes until one succeeds, and gives its result. */
const cJSON *write_at_random(client *c, rng *random);

#endif
