/* Conversations with the daemon. A request is written as its method and then any params, in single
 * quotes, and is formatted as by printf():
 *
 *     assert_has(call(c, "delete {'entity':'%s'}", name), "{'deleted':2}");
 *
 * Replies must come in the order of their requests. Notifications are set aside until asked for. */
#ifndef TESTS_E2E_HARNESS_CLIENT_H
#define TESTS_E2E_HARNESS_CLIENT_H

#include "tests/e2e/harness/sandbox.h"
#include "tests/e2e/harness/wire.h"

/* Sends several requests as one batch, and gives the array of their responses. */
#define BATCH(c, ...) (post_batch(c, ARGS(__VA_ARGS__)), reply(c))

/* A TCP connection that has presented the token; and one that has then joined a room, creating it
 * if need be. */
client *connect_admin(void);
client *connect_room(const char *room);

/* Gives the result, and fails the test on an error. */
PRINTF_LIKE(2) const cJSON *call(client *c, const char *request, ...);

/* Gives the error's message, and fails the test unless it is of this kind. */
PRINTF_LIKE(3) const char *refused(client *c, const char *kind, const char *request, ...);

/* These send without waiting. The last sends no id. */
PRINTF_LIKE(2) void post(client *c, const char *request, ...);
void post_batch(client *c, const char *const *requests);
PRINTF_LIKE(2) void tell(client *c, const char *request, ...);

/* Posts a request, and returns once the daemon has read it. The connection must be idle. */
void hand_over(client *c, const char *request);

/* The whole reply to the oldest unanswered request, or NULL if the connection ends first. */
const cJSON *reply(client *c);

/* As call() and refused(), for the oldest unanswered request. */
const cJSON *result(client *c);
const char *refusal(client *c, const char *kind);

/* Asserts that every unanswered request succeeds, and gives the last one's result. */
const cJSON *last_result(client *c);

/* The params of the next notification, which must be of this method. */
const cJSON *notification(client *c, const char *method);

/* Asserts that no notification is unread, or comes before the answer to a ping. */
void assert_quiet(client *c);

/* The handle of a new entity with this name. */
long long spawn_named(client *c, const char *name);

long long count_of(client *c, const char *query);

/* Waits until so many connections are in the room that this one is in. */
void await_members(client *c, long long count);

#endif
