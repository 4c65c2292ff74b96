/* Every wait has a time limit, so a daemon that hangs fails the test. */
#include "tests/e2e/harness/wire.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/e2e/harness/daemon.h"

enum {
    READ_SIZE = 64 * 1024,
};

static client *connect_to(int family, const void *address, socklen_t size)
{
    client *c = arena_copy(test_memory(), &(client){0}, sizeof *c);
    ECS_ASSERT(c);
    c->socket = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    cr_assert(connect(c->socket, address, size) == 0, "cannot connect: %s", strerror(errno));
    return c;
}

client *connect_tcp(void)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons((uint16_t)daemon_port()),
        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    client *c = connect_to(AF_INET, &address, sizeof address);
    setsockopt(c->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return c;
}

client *connect_unix(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = DATA_DIRECTORY "/ecsd.sock"};
    return connect_to(AF_UNIX, &address, sizeof address);
}

void disconnect(client *c)
{
    flush(c);
    close(c->socket);
    c->socket = -1;
}

void half_close(client *c)
{
    flush(c);
    shutdown(c->socket, SHUT_WR);
}

void send_bytes(client *c, const char *bytes, size_t size)
{
    buffer_append(&c->unsent, bytes, size);
}

void send_line(client *c, const char *line, ...)
{
    buffer_append_text(&c->unsent, requote(FORMATTED(line)));
    buffer_append_byte(&c->unsent, '\n');
}

static short wait_for(const client *c, short events)
{
    struct pollfd wanted = {.fd = c->socket, .events = events};
    cr_assert_eq(poll(&wanted, 1, PATIENCE_SECONDS * 1000), 1, "the daemon is not responding");
    return wanted.revents;
}

static void read_some(client *c)
{
    buffer_drop_front(&c->received, c->consumed);
    c->consumed = 0;
    char *room = buffer_reserve(&c->received, READ_SIZE);
    ssize_t size = recv(c->socket, room, READ_SIZE, 0);
    if (size > 0)
        c->received.size += (size_t)size;
    else
        c->has_ended = true;
}

void flush(client *c)
{
    for (size_t sent = 0; sent < c->unsent.size && !c->has_ended;) {
        if (!(wait_for(c, POLLIN | POLLOUT) & POLLOUT)) {
            read_some(c);
            continue;
        }
        ssize_t size = send(c->socket, c->unsent.data + sent, c->unsent.size - sent,
                            MSG_NOSIGNAL | MSG_DONTWAIT);
        if (size < 0 && errno != EAGAIN)
            break; /* the daemon has gone; what it said first can still be read */
        sent += size < 0 ? 0 : (size_t)size;
    }
    buffer_truncate(&c->unsent, 0);
}

static const char *take_line(client *c)
{
    size_t unread = c->received.size - c->consumed;
    const char *start = unread ? c->received.data + c->consumed : "";
    const char *end = memchr(start, '\n', unread);
    if (!end)
        return NULL;
    c->consumed += (size_t)(end - start) + 1;
    return arena_copy_text(test_memory(), start, (size_t)(end - start));
}

const char *receive_text(client *c)
{
    flush(c);
    const char *line;
    while (!(line = take_line(c)) && !c->has_ended) {
        wait_for(c, POLLIN);
        read_some(c);
    }
    return line;
}

const cJSON *receive(client *c)
{
    const char *line = receive_text(c);
    if (!line)
        return NULL;
    const cJSON *message = parsed(line, strlen(line));
    cr_assert_str_eq(text_at(message, cJSON_IsArray(message) ? "0.jsonrpc" : "jsonrpc"), "2.0");
    return message;
}

void assert_closed(client *c)
{
    const char *line = receive_text(c);
    cr_assert_null(line, "the connection is open, and gave %.2000s", line);
}
