/* Blocking sockets serve here: both servers keep reading while their replies wait, and the replies
 * to all that is in flight are a few kilobytes. */
#include "bench/load/connection.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "bench/common/support.h"

static void set_option(connection *link, int level, int name, const void *value, socklen_t size)
{
    if (setsockopt(link->socket, level, name, value, size) != 0)
        fail("cannot set up a socket: %s", strerror(errno));
}

void connection_open(connection *link, uint16_t port)
{
    const struct sockaddr_in address = {
        .sin_family = AF_INET,
        .sin_port = htons(port),
        .sin_addr = {htonl(INADDR_LOOPBACK)},
    };
    link->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (link->socket < 0 ||
        connect(link->socket, (const struct sockaddr *)&address, sizeof address) != 0)
        fail("cannot connect to port %d: %s", port, strerror(errno));

    const int on = 1;
    const struct timeval patience = {.tv_sec = CONNECTION_PATIENCE_SECONDS};
    set_option(link, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    set_option(link, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    set_option(link, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);

    link->out = fdopen(link->socket, "w");
    if (!link->out || setvbuf(link->out, link->output, _IOFBF, sizeof link->output) != 0)
        fail("cannot buffer a socket");
    link->input_start = 0;
    link->input_end = 0;
}

void connection_close(connection *link)
{
    fclose(link->out);
}

void connection_flush(connection *link)
{
    if (fflush(link->out) != 0 || ferror(link->out))
        fail("cannot send: %s", strerror(errno));
}

void connection_receive(connection *link)
{
    size_t kept = link->input_end - link->input_start;
    if (kept == sizeof link->input)
        fail("a reply is too long");
    memmove(link->input, link->input + link->input_start, kept);

    ssize_t received = recv(link->socket, link->input + kept, sizeof link->input - kept, 0);
    if (received <= 0)
        fail("cannot receive: %s", received ? strerror(errno) : "the server hung up");
    link->input_start = 0;
    link->input_end = kept + (size_t)received;
}

const char *connection_next_line(connection *link)
{
    char *line = link->input + link->input_start;
    char *end = memchr(line, '\n', link->input_end - link->input_start);
    if (!end)
        return NULL;
    *end = '\0';
    link->input_start = (size_t)(end + 1 - link->input);
    return line;
}
