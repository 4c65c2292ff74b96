/* A connection's input, cut into lines as people save them. */
#ifndef SERVER_NET_INBOX_H
#define SERVER_NET_INBOX_H

#include "ecs/base/buffer.h"

typedef struct {
    ecs_buffer bytes;
    size_t taken;   /* the start of the next line */
    size_t scanned; /* how far past that there is no newline */
    bool has_ended; /* the peer has sent all that it will */
} inbox;

typedef enum {
    RECEIVED_SOME,
    RECEIVED_NOTHING,
    RECEIVED_ERROR,
} receive_outcome;

/* Reads once from the socket. This ends the life of the lines taken so far. */
receive_outcome inbox_receive(inbox *in, int socket);

typedef enum {
    LINE_TAKEN,
    LINE_INCOMPLETE,
    LINE_TOO_LONG,
} line_outcome;

/* Takes the next line that is not blank, trimmed. After the end, one needs no newline. */
line_outcome inbox_take_line(inbox *in, size_t longest, const char **line, size_t *length);

/* Drops what has been received and not taken. */
void inbox_discard(inbox *in);

#endif
