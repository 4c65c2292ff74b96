/* What the daemon and its local clients must agree on, so that they meet with no set-up. */
#ifndef PROTOCOL_ENDPOINT_H
#define PROTOCOL_ENDPOINT_H

#include <netdb.h>

#define ENDPOINT_DEFAULT_ADDRESS "127.0.0.1:7420"
#define ENDPOINT_SOCKET_FILE "ecsd.sock"
#define ENDPOINT_TOKEN_FILE "token"

/* $XDG_DATA_HOME/ecsd, or else ~/.local/share/ecsd, for free(). NULL if there is no home. */
char *endpoint_default_data(void);

/* Looks up HOST:PORT or [IPV6]:PORT, for freeaddrinfo(). Gives what is wrong, or NULL. */
const char *endpoint_resolve(const char *address, struct addrinfo **found);

/* A token file's text, less any byte-order mark and surrounding white space, for free(). NULL,
 * with errno set, if it cannot be read. */
char *endpoint_read_token(const char *path);

#endif
