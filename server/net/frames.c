#include "server/net/frames.h"

#include <unistr.h>

typedef struct {
    size_t size; /* or 0 if it has not all come */
    uint64_t payload_size;
} frame_header;

/* wslay tells nothing of a frame until some of its payload has come, which is too late to refuse it
 * by its size. Knowing the size also lets us give wslay one frame at a time, so that all the unread
 * bytes are always in the inbox. */
static frame_header peek_header(byte_span bytes)
{
    const uint8_t *at = (const uint8_t *)bytes.data;
    if (bytes.size < 2)
        return (frame_header){0};
    uint8_t short_size = at[1] & 0x7f;
    size_t extension = short_size < 126 ? 0 : short_size == 126 ? 2 : 8;
    frame_header header = {2 + extension + (at[1] & 0x80 ? 4 : 0), extension ? 0 : short_size};
    if (bytes.size < header.size)
        return (frame_header){0};
    for (size_t i = 0; i < extension; i++)
        header.payload_size = header.payload_size << 8 | at[2 + i];
    return header;
}

size_t frames_measure(byte_span written)
{
    frame_header header = peek_header(written);
    return header.size + header.payload_size;
}

static ssize_t supply_input(uint8_t *space, size_t capacity, int flags, void *context)
{
    (void)flags;
    frames *self = context;
    byte_span unread = inbox_unread(self->in);
    size_t size = size_min(size_min(capacity, unread.size), self->frame_left);
    memcpy(space, unread.data, size);
    inbox_skip(self->in, size);
    self->frame_left -= size;
    self->bytes_read += size;
    return (ssize_t)size;
}

static ssize_t collect_output(const uint8_t *bytes, size_t size, int flags, void *context)
{
    (void)flags;
    buffer_append(((frames *)context)->out, bytes, size);
    return (ssize_t)size;
}

bool frames_init(frames *self, inbox *in, ecs_buffer *out)
{
    static const struct wslay_frame_callbacks callbacks = {.send_callback = collect_output,
                                                           .recv_callback = supply_input};
    *self = (frames){.in = in, .out = out};
    return wslay_frame_context_init(&self->codec, &callbacks, self) == 0;
}

void frames_fini(frames *self)
{
    wslay_frame_context_free(self->codec);
    ecs_buffer_clear(&self->message);
}

static frames_reading fault(uint16_t code, const char *reason)
{
    return (frames_reading){FRAMES_FAULT, span_of_text(reason), .code = code};
}

/* What the frame breaks, of the rules that wslay leaves to us; or NULL. */
static const char *broken_rule(const frames *self, const struct wslay_frame_iocb *part)
{
    if (!part->mask)
        return "a client's frames must be masked";
    if (part->rsv)
        return "a frame has a reserved bit set";
    switch (part->opcode) {
    case WSLAY_CONTINUATION_FRAME:
        return self->is_mid_message ? NULL : "a continuation frame has nothing to continue";
    case WSLAY_TEXT_FRAME:
    case WSLAY_BINARY_FRAME:
        return self->is_mid_message ? "a message began before the last had ended" : NULL;
    case WSLAY_CONNECTION_CLOSE:
    case WSLAY_PING:
    case WSLAY_PONG:
        return NULL;
    default:
        return "a frame has a reserved opcode";
    }
}

static frames_reading absorb_control(frames *self, const struct wslay_frame_iocb *part)
{
    size_t end = part->payload_length - self->payload_left;
    memcpy(self->control + end - part->data_length, part->data, part->data_length);
    return (frames_reading){self->payload_left ? FRAMES_INCOMPLETE : FRAMES_CONTROL,
                            {self->control, end},
                            part->opcode};
}

static frames_reading absorb(frames *self, const struct wslay_frame_iocb *part)
{
    const char *rule = broken_rule(self, part);
    if (rule)
        return fault(WSLAY_CODE_PROTOCOL_ERROR, rule);
    if (part->opcode == WSLAY_BINARY_FRAME)
        return fault(WSLAY_CODE_UNSUPPORTED_DATA, "a request must be a text frame");
    self->payload_left -= part->data_length;
    if (wslay_is_ctrl_frame(part->opcode))
        return absorb_control(self, part);

    buffer_append(&self->message, part->data, part->data_length);
    if (self->message.failed)
        return fault(WSLAY_CODE_INTERNAL_SERVER_ERROR, "the server is out of memory");
    if (self->payload_left == 0)
        self->is_mid_message = !part->fin;
    if (self->payload_left > 0 || !part->fin)
        return (frames_reading){FRAMES_INCOMPLETE};
    byte_span text = span_of(&self->message);
    if (u8_check((const uint8_t *)text.data, text.size))
        return fault(WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA, "a text message must be UTF-8");
    return (frames_reading){FRAMES_TEXT, text};
}

frames_reading frames_read(frames *self, size_t longest)
{
    if (!self->is_mid_message && self->payload_left == 0)
        buffer_recycle(&self->message);
    frames_reading reading = {FRAMES_INCOMPLETE};
    while (reading.outcome == FRAMES_INCOMPLETE) {
        if (self->payload_left == 0) {
            byte_span unread = inbox_unread(self->in);
            frame_header header = peek_header(unread);
            if (header.size == 0)
                break;
            bool is_control = wslay_is_ctrl_frame((uint8_t)*unread.data);
            if (!is_control && header.payload_size > longest - self->message.size)
                return (frames_reading){FRAMES_TOO_LONG};
            self->payload_left = header.payload_size;
            self->frame_left = header.size + size_min(header.payload_size, INT64_MAX);
        }
        struct wslay_frame_iocb part;
        ssize_t status = wslay_frame_recv(self->codec, &part);
        if (status == WSLAY_ERR_WANT_READ)
            break;
        reading = status < 0 ? fault(WSLAY_CODE_PROTOCOL_ERROR, "a frame's header is malformed")
                             : absorb(self, &part);
    }
    return reading;
}

void frames_write(frames *self, uint8_t opcode, byte_span start, byte_span rest)
{
    struct wslay_frame_iocb part = {.fin = 1,
                                    .opcode = opcode,
                                    .payload_length = start.size + rest.size,
                                    .data = (const uint8_t *)start.data,
                                    .data_length = start.size};
    wslay_frame_send(self->codec, &part);
    part.data = (const uint8_t *)rest.data;
    part.data_length = rest.size;
    if (rest.size > 0)
        wslay_frame_send(self->codec, &part);
}
