/* A socket's address, as people write one. */
#ifndef SERVER_NET_ADDRESS_H
#define SERVER_NET_ADDRESS_H

#include <netinet/in.h>

enum {
    ADDRESS_TEXT_SIZE = sizeof "[]:65535" + INET6_ADDRSTRLEN,
};

typedef enum {
    OWN_END,
    PEER_END,
} socket_end;

/* HOST:PORT, [HOST]:PORT or "local"; or nothing, if the socket has none. */
void address_write(char text[ADDRESS_TEXT_SIZE], int socket, socket_end end);

#endif
