#include "server/net/address.h"

#include <netdb.h>
#include <stdbool.h>
#include <stdio.h>

void address_write(char text[ADDRESS_TEXT_SIZE], int socket, socket_end end)
{
    struct sockaddr_storage storage = {0};
    struct sockaddr *address = (struct sockaddr *)&storage;
    socklen_t length = sizeof storage;
    char host[INET6_ADDRSTRLEN];
    char port[sizeof "65535"];
    *text = '\0';
    if ((end == OWN_END ? getsockname(socket, address, &length)
                        : getpeername(socket, address, &length)) != 0)
        return;
    bool is_bracketed = storage.ss_family == AF_INET6;
    if (storage.ss_family == AF_UNIX)
        snprintf(text, ADDRESS_TEXT_SIZE, "local");
    else if (getnameinfo(address, length, host, sizeof host, port, sizeof port,
                         NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        snprintf(text, ADDRESS_TEXT_SIZE, "%s%s%s:%s", is_bracketed ? "[" : "", host,
                 is_bracketed ? "]" : "", port);
}
