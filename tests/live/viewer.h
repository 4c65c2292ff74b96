/* A WebSocket connection to the daemon that mirrors each of its subscriptions, in one encoding. */
#ifndef TESTS_LIVE_VIEWER_H
#define TESTS_LIVE_VIEWER_H

#include "tests/e2e/harness/harness.h"
#include "tests/live/binary.h"
#include "tests/live/mirror.h"
#include "tests/transport/support/websocket_client.h"

enum {
    MOST_VIEWED = 64, /* subscriptions in a connection's life */

    /* A value of this size, sent so often, is several times what the sockets can hold. */
    NOTE_BYTES = 100 * 1000,
    REWRITES = 250,
};

/* It lasts until the test ends. */
typedef struct {
    websocket *ws;
    bool is_binary;
    long long seat;
    mirror mirrors[MOST_VIEWED]; /* by subscription */
    binary_decoder decoders[MOST_VIEWED];
    bool has_ended[MOST_VIEWED]; /* with a warning */
    const cJSON *last_delta;
    const cJSON *last_warning;
    ecs_buffer heard; /* its pushes, and the replies to what was sent through these functions */
} viewer;

/* These join the room "arena". */
viewer *viewer_as_admin(bool is_binary);
viewer *viewer_as_player(client *admin, const char *subject, bool is_binary);

/* Gives the whole reply, which may be an error. */
PRINTF_LIKE(2) const cJSON *viewer_ask(viewer *self, const char *request, ...);

/* Given members of the params, such as "'query':'Health'". Gives the subscription; or, from the
 * second, 0 if it is refused. */
PRINTF_LIKE(2) size_t viewer_subscribe(viewer *self, const char *members, ...);
PRINTF_LIKE(2) size_t viewer_try_subscribe(viewer *self, const char *members, ...);

/* Takes in the next push, waiting for it if need be. */
void viewer_take(viewer *self);

/* Takes in all that comes before the answer to a ping. */
void viewer_sync(viewer *self);

/* Syncs, and compares a subscription with the rows that the admin gets for a query's params. */
PRINTF_LIKE(4)
void viewer_assert_shows(viewer *self, size_t subscription, client *admin, const char *params, ...);

/* Syncs, and counts a subscription's rows. */
size_t viewer_count(viewer *self, size_t subscription);

/* Defines a test for each encoding. Its body is given `is_binary`, and starts the daemon itself. */
#define ENCODINGS_TEST(suite, name)                                                                \
    static void suite##_##name##_encoded(bool is_binary);                                          \
    E2E_TEST(suite, name##_in_json)                                                                \
    {                                                                                              \
        suite##_##name##_encoded(false);                                                           \
    }                                                                                              \
    E2E_TEST(suite, name##_in_binary)                                                              \
    {                                                                                              \
        suite##_##name##_encoded(true);                                                            \
    }                                                                                              \
    static void suite##_##name##_encoded(bool is_binary)

#endif
