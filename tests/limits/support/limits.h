/* What the tests of limits share. */
#ifndef TESTS_LIMITS_SUPPORT_LIMITS_H
#define TESTS_LIMITS_SUPPORT_LIMITS_H

#include "tests/transport/support/caller.h"
#include "tests/transport/support/tokens.h"

enum {
    NOTE_SIZE = 100000,
    PAST_SOCKET_BUFFERS = 40, /* notes, on the Unix socket, whose buffers do not grow */
};

/* The test of a flag's edge: what fits is served, and what does not is refused in the flag's name.
 * Each limit that --help lists must have one. */
#define EDGE_TEST(suite, name, flag)                                                               \
    __attribute__((constructor)) static void suite##_##name##_enrol(void)                          \
    {                                                                                              \
        edge_enrol(flag);                                                                          \
    }                                                                                              \
    E2E_TEST(suite, name)

void edge_enrol(const char *flag);
bool edge_is_enrolled(const char *flag);

void assert_names_limit(const cJSON *error, const char *flag);

/* A slow machine can only make this truer. `start` is from seconds_since_1970(). */
void assert_has_lasted(double start, double seconds);

/* Gives a connection to "arena", whose one entity has a long Note. */
client *start_with_note(const char *flags);
void write_note(client *c, int version);

/* Gives a connection to "arena", in which RUNAWAY uses up all the steps that a query has. */
client *start_with_runaway(const char *flags);
#define RUNAWAY "P($a), P($b), P($c), P.x + P($a).x + P($b).x + P($c).x < 0"

/* Closes with a reset, as a client does that dies with replies unread. */
void vanish(client *c);

size_t daemon_descriptors(void);

#endif
