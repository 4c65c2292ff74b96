/* End-to-end tests. Each has a sandbox, and at its end stops the daemon with SIGTERM and expects
 * status 0. If the test fails instead, the daemon is killed and its log is shown. */
#ifndef TESTS_E2E_HARNESS_HARNESS_H
#define TESTS_E2E_HARNESS_HARNESS_H

#include "tests/e2e/harness/client.h"
#include "tests/e2e/harness/daemon.h"

/* A test whose body starts the daemon itself. */
#define E2E_TEST(suite, name)                                                                      \
    static void suite##_##name##_body(void);                                                       \
    Test(suite, name, .init = sandbox_create, .fini = harness_clean_up)                            \
    {                                                                                              \
        suite##_##name##_body();                                                                   \
        harness_finish();                                                                          \
    }                                                                                              \
    static void suite##_##name##_body(void)

/* A test whose body gets a connection `c` to the new room "arena" of a running daemon. */
#define ROOM_TEST(suite, name)                                                                     \
    static void suite##_##name##_in_room(client *c);                                               \
    E2E_TEST(suite, name)                                                                          \
    {                                                                                              \
        suite##_##name##_in_room(start_in_arena(""));                                              \
    }                                                                                              \
    static void suite##_##name##_in_room(client *c)

/* These start or restart the daemon, and give a connection to the room "arena". */
client *start_in_arena(const char *flags);
client *restart_in_arena(int signal);

void harness_finish(void);
void harness_clean_up(void);

#endif
