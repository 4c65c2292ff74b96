/* What a session needs of the daemon's own methods. The daemon hands it those of methods/, which is
 * thus built on connections and rooms without their knowing of it. */
#ifndef SERVER_NET_HOSTING_H
#define SERVER_NET_HOSTING_H

#include "server/net/connection.h"

typedef enum {
    CONTROL_WAIT,     /* run the prelude again when the connection is next woken */
    CONTROL_ANSWER,   /* run the handler, or answer with the refusal if the prelude has set one */
    CONTROL_ANSWERED, /* a tick has run the handler */
} control_outcome;

typedef struct hosting {
    const rpc_handler *handlers; /* by rpc_hosted */

    /* Takes a control request's prelude, if it has one, a step further. */
    control_outcome (*run_prelude)(connection *caller, const rpc_request *request,
                                   const rpc_error **refusal);
} hosting;

#endif
