/* What the tests of sleeping rooms share. */
#ifndef TESTS_SCALE_SLEEPERS_H
#define TESTS_SCALE_SLEEPERS_H

#include "tests/durability/support/files.h"
#include "tests/script/support/scripted.h"

/* Its entry in room.list, or NULL. */
const cJSON *listed(client *admin, const char *name);
bool is_asleep(client *admin, const char *name);
void await_sleep(client *admin, const char *name);

/* Gives a connection that is in no room. */
client *restart(int signal);

#endif
