/* The socket is only touched once poll() has said that it is ready. */
#include "clients/ecsctl/channel.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 * 1024,
};

int64_t channel_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static ctl_status await(const ctl_channel *channel, short event, int64_t deadline, bool *is_ready)
{
    struct pollfd watched[] = {{channel->socket, event}, {channel->interrupts, POLLIN}};
    int ready;
    do {
        int64_t left = deadline - channel_now();
        ready = poll(watched, COUNT_OF(watched), left > INT_MAX ? -1 : left < 0 ? 0 : (int)left);
    } while (ready < 0 && errno == EINTR);
    *is_ready = ready > 0;
    if (ready < 0)
        return CTL_UNREACHABLE;
    return watched[1].revents ? CTL_INTERRUPTED : CTL_OK;
}

ctl_status channel_send(ctl_channel *channel, const ecs_buffer *line)
{
    for (size_t done = 0; done < line->size;) {
        bool is_ready;
        ctl_status status = await(channel, POLLOUT, NO_DEADLINE, &is_ready);
        if (status != CTL_OK)
            return status;
        ssize_t sent = send(channel->socket, line->data + done, line->size - done,
                            MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && (errno == EPIPE || errno == ECONNRESET))
            break; /* the daemon may have said why it hung up, so go on to read */
        if (sent < 0 && errno != EAGAIN)
            return CTL_UNREACHABLE;
        done += sent < 0 ? 0 : (size_t)sent;
    }
    return CTL_OK;
}

static ctl_status read_more(ctl_channel *channel)
{
    char *space = buffer_reserve(&channel->incoming, READ_SIZE);
    if (!space)
        return output_no_memory();
    errno = 0;
    ssize_t received = recv(channel->socket, space, READ_SIZE, 0);
    if (received <= 0)
        return CTL_UNREACHABLE;
    channel->incoming.size += (size_t)received;
    return CTL_OK;
}

ctl_status channel_read(ctl_channel *channel, int64_t deadline, const char **line, size_t *length)
{
    ecs_buffer *incoming = &channel->incoming;
    *line = NULL;
    for (size_t searched = channel->taken;;) {
        size_t left = incoming->size - searched;
        const char *end = left ? memchr(incoming->data + searched, '\n', left) : NULL;
        if (end) {
            *line = incoming->data + channel->taken;
            *length = (size_t)(end - *line);
            channel->taken += *length + 1;
            return CTL_OK;
        }
        if (channel->taken)
            buffer_drop_front(incoming, channel->taken);
        channel->taken = 0;
        searched = incoming->size;

        bool is_ready;
        ctl_status status = await(channel, POLLIN, deadline, &is_ready);
        if (status == CTL_OK && is_ready)
            status = read_more(channel);
        if (status != CTL_OK || !is_ready)
            return status;
    }
}

void channel_close(ctl_channel *channel)
{
    if (channel->socket >= 0)
        close(channel->socket);
    ecs_buffer_clear(&channel->incoming);
    *channel = (ctl_channel){.socket = -1, .interrupts = channel->interrupts};
}
