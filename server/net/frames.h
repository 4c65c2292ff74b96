/* The frames of a WebSocket (RFC 6455), through wslay's frame API: from an inbox into whole
 * messages and control frames, and from the server straight into its output. */
#ifndef SERVER_NET_FRAMES_H
#define SERVER_NET_FRAMES_H

#include <wslay/wslay.h>

#include "server/net/inbox.h"

enum {
    LONGEST_CONTROL_PAYLOAD = 125,
};

typedef struct {
    wslay_frame_context_ptr codec;
    inbox *in;
    ecs_buffer *out;
    uint64_t bytes_read;
    uint64_t frame_left;   /* bytes that wslay has yet to be given, header included */
    uint64_t payload_left; /* bytes that it has yet to give back */
    bool is_mid_message;
    ecs_buffer message;
    char control[LONGEST_CONTROL_PAYLOAD];
} frames;

/* `self` must not move afterwards. */
ECS_NODISCARD bool frames_init(frames *self, inbox *in, ecs_buffer *out);
void frames_fini(frames *self);

typedef enum {
    FRAMES_INCOMPLETE,
    FRAMES_TEXT,
    FRAMES_CONTROL,
    FRAMES_TOO_LONG,
    FRAMES_FAULT,
} frames_outcome;

typedef struct {
    frames_outcome outcome;
    byte_span payload; /* lasts until the next read; of a fault, the reason as a C string */
    uint8_t opcode;    /* of a control frame */
    uint16_t code;     /* to close with, after a fault */
} frames_reading;

/* Reads up to the end of the next text message or control frame. */
frames_reading frames_read(frames *self, size_t longest);

/* Writes one frame, whose payload is given in two parts. */
void frames_write(frames *self, uint8_t opcode, byte_span start, byte_span rest);

/* The size of the frame that these bytes start with, which frames_write() wrote. */
size_t frames_measure(byte_span written);

#endif
