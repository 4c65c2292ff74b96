/* The response to a GET of one of the daemon's own files. */
#ifndef SERVER_PAGES_RESPONSE_H
#define SERVER_PAGES_RESPONSE_H

#include "server/net/http_exchange.h"

/* Or NULL. */
const page_file *page_at(const char *path);

/* For an exchange that has a page. */
take_outcome serve_page(http_exchange *self, byte_span *message);

#endif
