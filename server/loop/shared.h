/* What the daemon's threads share. */
#ifndef SERVER_LOOP_SHARED_H
#define SERVER_LOOP_SHARED_H

#include <stdatomic.h>

#include "server/config.h"
#include "server/room/directory.h"
#include "server/store/store.h"

typedef struct roll_call roll_call;
typedef struct worker worker;

typedef struct {
    /* These hold still while the workers run. */
    const config *settings;
    const char *token;
    const struct hosting *methods;
    store *writer;
    roll_call *roll; /* NULL if start-up has listed every room */
    worker *workers;
    size_t worker_count;
    uint64_t first_epoch; /* the time of the start, in microseconds since 1970 */

    directory rooms;
    atomic_uint_fast64_t last_stream;
    atomic_uint_fast64_t last_epoch;
    atomic_size_t connections;
    uv_async_t on_last_connection; /* on the main loop */
} server;

/* Keeps a stored stream's id from being given to a new one. For one thread at a time. */
static inline void server_note_stream(server *shared, uint64_t id)
{
    if (id > atomic_load(&shared->last_stream))
        atomic_store(&shared->last_stream, id);
}

#endif
