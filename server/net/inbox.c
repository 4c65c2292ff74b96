#include "server/net/inbox.h"

#include <errno.h>
#include <sys/socket.h>

#include "protocol/json_read.h"

enum {
    READ_SIZE = 64 * 1024,
};

receive_outcome inbox_receive(inbox *in, int socket)
{
    buffer_drop_front(&in->bytes, in->taken);
    in->taken = 0;
    char *space = buffer_reserve(&in->bytes, READ_SIZE);
    ssize_t count = space ? recv(socket, space, READ_SIZE, 0) : -1;
    if (count < 0)
        return space && (errno == EAGAIN || errno == EINTR) ? RECEIVED_NOTHING : RECEIVED_ERROR;
    in->bytes.size += (size_t)count;
    in->has_ended |= count == 0;
    return RECEIVED_SOME;
}

line_outcome inbox_take_line(inbox *in, size_t longest, const char **line, size_t *length)
{
    while (in->taken < in->bytes.size) {
        const char *start = in->bytes.data + in->taken;
        size_t available = in->bytes.size - in->taken;
        const char *newline = memchr(start + in->scanned, '\n', available - in->scanned);
        *length = newline ? (size_t)(newline - start) : available;
        bool ends_in_return = *length > 0 && start[*length - 1] == '\r';
        if (*length - ends_in_return > longest)
            return LINE_TOO_LONG;
        if (!newline && !in->has_ended) {
            in->scanned = available;
            return LINE_INCOMPLETE;
        }
        in->taken += *length + (newline != NULL);
        in->scanned = 0;
        *line = text_trim(start, length);
        if (*length > 0)
            return LINE_TAKEN;
    }
    inbox_discard(in); /* an idle connection keeps no buffer */
    return LINE_INCOMPLETE;
}

void inbox_discard(inbox *in)
{
    ecs_buffer_clear(&in->bytes);
    in->taken = 0;
    in->scanned = 0;
}
