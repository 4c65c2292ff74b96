/* Part of a request that has to run on another worker, or wait for the disk, or both. Its
 * connection does nothing else, and stays where it is, until the errand is back. */
#ifndef SERVER_LOOP_ERRAND_H
#define SERVER_LOOP_ERRAND_H

#include "protocol/json_read.h"
#include "server/loop/worker.h"

typedef struct errand errand;

struct errand {
    /* Runs on `site`, and may set `error` or call errand_await(). */
    void (*work)(errand *self);
    worker *site;
    const cJSON *params;
    rpc_error error;
    uint64_t result;
    const char *text; /* a result too, in the error's arena */

    /* Runs back at `home`. */
    void (*on_return)(errand *self);
    worker *home;

    task task;
    const uint64_t *counter;
    uint64_t awaited;
};

/* What every write is told while the disk is failing. */
extern const rpc_error storage_failure;

void errand_send(errand *self);

/* Holds the errand at its site until one of that worker's journal's counters reaches a value. */
void errand_await(errand *self, const uint64_t *counter, uint64_t awaited);

/* Sends home the errands whose wait is over. */
void errands_check(worker *site);

#endif
