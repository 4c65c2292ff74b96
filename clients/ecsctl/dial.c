/* Connecting, and saying what to do when nobody answers. The static helpers that give a socket
 * give -1, with errno set, on failure. */
#include "clients/ecsctl/dial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>
#include <unistd.h>

#include "protocol/endpoint.h"

enum {
    CONNECT_SECONDS = 10,
};

static void close_keeping_errno(int descriptor)
{
    int fault = errno;
    close(descriptor);
    errno = fault;
}

static int connect_to(const struct sockaddr *address, socklen_t size)
{
    int descriptor = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return -1;
    /* This bounds connect() too, which Ctrl-C in the shell does not interrupt. */
    struct timeval patience = {.tv_sec = CONNECT_SECONDS};
    if (setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        connect(descriptor, address, size) == 0)
        return descriptor;
    if (errno == EINPROGRESS)
        errno = ETIMEDOUT;
    close_keeping_errno(descriptor);
    return -1;
}

static int connect_in(const char *directory)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t room = sizeof address.sun_path;
    if ((size_t)snprintf(address.sun_path, room, "%s/" ENDPOINT_SOCKET_FILE, directory) < room)
        return connect_to((struct sockaddr *)&address, sizeof address);

    /* An open directory has a short name in /proc. Unlike chdir(), that leaves the meaning of the
     * user's other paths alone. */
    int opened = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (opened < 0)
        return -1;
    snprintf(address.sun_path, room, "/proc/self/fd/%d/" ENDPOINT_SOCKET_FILE, opened);
    int descriptor = connect_to((struct sockaddr *)&address, sizeof address);
    close_keeping_errno(opened);
    return descriptor;
}

static ctl_status dial_directory(const char *directory, int *connected)
{
    *connected = connect_in(directory);
    if (*connected >= 0)
        return CTL_OK;

    int fault = errno;
    output_complaint("cannot reach a daemon at %s/" ENDPOINT_SOCKET_FILE ": %s", directory,
                     strerror(fault));
    if (fault == EACCES)
        output_complaint("run ecsctl as the daemon's user, or use --connect with a token");
    else
        output_complaint("start one with \"ecsd --data %s\", or name another with --data or "
                         "--connect",
                         directory);
    return CTL_UNREACHABLE;
}

ctl_status dial_local(const char *data, int *connected)
{
    if (data)
        return dial_directory(data, connected);
    char *usual = endpoint_default_data();
    if (!usual)
        return output_failure(CTL_MISUSED, "HOME is not set, so give --data or ECSD_DATA");
    ctl_status status = dial_directory(usual, connected);
    free(usual);
    return status;
}

ctl_status dial_tcp(const char *address, int *connected)
{
    struct addrinfo *found;
    const char *problem = endpoint_resolve(address, &found);
    if (problem)
        return output_failure(CTL_UNREACHABLE, "cannot look up %s: %s", address, problem);

    *connected = -1;
    for (const struct addrinfo *each = found; each && *connected < 0; each = each->ai_next)
        *connected = connect_to(each->ai_addr, each->ai_addrlen);
    if (*connected < 0) {
        output_complaint("cannot reach a daemon at %s: %s", address, strerror(errno));
        output_complaint("start one there with \"ecsd --listen %s\"", address);
    }
    freeaddrinfo(found);
    return *connected < 0 ? CTL_UNREACHABLE : CTL_OK;
}
