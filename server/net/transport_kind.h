/* The ways of carrying messages; see transport.h. */
#ifndef SERVER_NET_TRANSPORT_KIND_H
#define SERVER_NET_TRANSPORT_KIND_H

typedef enum {
    TRANSPORT_LINES,
    TRANSPORT_WEBSOCKET,
    TRANSPORT_HTTP,
    TRANSPORT_UNDECIDED, /* too few bytes have come to tell */
} transport_kind;

enum {
    TRANSPORT_KINDS = TRANSPORT_UNDECIDED + 1,
};

#endif
