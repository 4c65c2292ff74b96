/* A TCP connection to a server on this machine, which is written as a stream and read by lines.
 * Any trouble with it ends the process. */
#ifndef BENCH_LOAD_CONNECTION_H
#define BENCH_LOAD_CONNECTION_H

#include <stdint.h>
#include <stdio.h>

enum {
    CONNECTION_BUFFER_SIZE = 128 * 1024, /* holds a round of requests, so each is one write */
    CONNECTION_PATIENCE_SECONDS = 60,
};

typedef struct {
    int socket;
    FILE *out; /* held back until connection_flush() */
    char output[CONNECTION_BUFFER_SIZE];
    char input[CONNECTION_BUFFER_SIZE];
    size_t input_start; /* of what has not been handed out as lines */
    size_t input_end;
} connection;

void connection_open(connection *link, uint16_t port);
void connection_close(connection *link);
void connection_flush(connection *link);

/* Waits for more input, and takes what has arrived. */
void connection_receive(connection *link);

/* The next whole line that was received, without its '\n'; or NULL. It is borrowed until
 * connection_receive(). */
const char *connection_next_line(connection *link);

#endif
