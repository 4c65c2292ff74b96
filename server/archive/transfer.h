/* What the kinds of transfer share. Each has this as its first member. It is used by one errand at
 * a time, and ends with its last page or its first error. */
#ifndef SERVER_ARCHIVE_TRANSFER_H
#define SERVER_ARCHIVE_TRANSFER_H

#include "server/archive/archive.h"
#include "server/history/history.h"

typedef enum {
    TRANSFER_DOWNLOAD,
    TRANSFER_UPLOAD,
} transfer_direction;

typedef struct transfer transfer;

struct transfer {
    transfer_direction direction;
    void (*clear)(transfer *self); /* frees what it owns, on any thread */
    const config *settings;
    char room[ECS_MAX_NAME + 1]; /* that a token must allow; empty for all */
};

/* Gives the errand's connection a zeroed transfer of `size` bytes that starts with `common`, in the
 * place of any other. NULL with an error. */
void *transfer_begin(errand *self, size_t size, transfer common, const char *room_name);

/* The connection's transfer, or NULL with an error. */
void *transfer_of(errand *self, transfer_direction direction);

/* These are for an errand that is back from aside, and still on its connection's worker. */
void transfer_end(errand *self);
void transfer_end_if_failed(errand *self);

typedef struct download download;

struct download {
    transfer common;

    /* Appends some bytes to `ready`, and adds to `made`. It is called while that is below `total`.
     */
    bool (*make)(download *self, rpc_error *error);
    uint64_t made;
    uint64_t total;

    ecs_buffer ready;
    size_t sent; /* of that */
};

#endif
