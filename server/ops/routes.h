/* The responses to GET /healthz and GET /metrics. */
#ifndef SERVER_OPS_ROUTES_H
#define SERVER_OPS_ROUTES_H

#include "server/net/http_exchange.h"

take_outcome serve_health(http_exchange *self, byte_span *message);

/* For an exchange that has taken up its token. */
take_outcome serve_metrics(http_exchange *self, byte_span *message);

#endif
