/* A connection to the daemon, as bytes out and messages in. What is sent is held back until the
 * test flushes or receives, so that a run of requests arrives together. */
#ifndef TESTS_E2E_HARNESS_WIRE_H
#define TESTS_E2E_HARNESS_WIRE_H

#include "ecs/base/array.h"
#include "tests/protocol/support/pattern.h"

typedef struct {
    int socket;
    bool has_ended; /* the daemon has closed its side */
    ecs_buffer unsent;
    ecs_buffer received;
    size_t consumed; /* of `received` */

    /* The conversation; see client.h. */
    ARRAY(const char *) requests; /* by id, less one */
    size_t answered;
    ARRAY(const cJSON *) notifications;
    size_t noticed;
} client;

/* A connection lasts until it is closed or the test ends. */
client *connect_tcp(void);
client *connect_unix(void);
void disconnect(client *c);

/* Tells the daemon that nothing more is coming. */
void half_close(client *c);

void send_bytes(client *c, const char *bytes, size_t size);

/* Formats, turns single quotes into double ones, and adds a newline. */
PRINTF_LIKE(2) void send_line(client *c, const char *line, ...);

/* Sends all that is held back. It reads only while it cannot write, to avoid a deadlock. */
void flush(client *c);

/* The next message, or NULL once the daemon has closed the connection. A last line that was cut
 * short is no message. */
const char *receive_text(client *c);
const cJSON *receive(client *c);

void assert_closed(client *c);

#endif
