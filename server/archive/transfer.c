#include "server/archive/transfer.h"

#include <stdio.h>
#include <stdlib.h>

#include "server/loop/chore.h"
#include "server/net/connection.h"

static connection *caller_of(errand *self)
{
    return CONTAINER_OF(self, connection, errand);
}

static void destroy(transfer *self)
{
    self->clear(self);
    free(self);
}

static void destroy_aside(errand *self)
{
    destroy(self->job);
}

/* Freeing a world takes too long for a loop. */
static void release(connection *holder)
{
    transfer *ended = holder->transfer;
    holder->transfer = NULL;
    errand *chore = chore_create(holder->owner);
    if (!chore) {
        destroy(ended);
        return;
    }
    errand_continue_aside(chore, ended, destroy_aside, NULL);
    chore_start(chore);
}

void transfer_end(errand *self)
{
    connection *caller = caller_of(self);
    if (caller->transfer)
        release(caller);
}

void transfer_end_if_failed(errand *self)
{
    if (self->error.kind)
        transfer_end(self);
}

void archive_cancel(errand *self)
{
    transfer_end(self);
    self->text = "";
}

void *transfer_begin(errand *self, size_t size, transfer common, const char *room_name)
{
    transfer_end(self);
    transfer *begun = calloc(1, size);
    if (!begun) {
        (void)rpc_fail_no_memory(&self->error);
        return NULL;
    }
    *begun = common;
    begun->settings = self->site->shared->settings;
    snprintf(begun->room, sizeof begun->room, "%s", room_name);
    connection *caller = caller_of(self);
    caller->transfer = begun;
    caller->release_transfer = release;
    return begun;
}

void *transfer_of(errand *self, transfer_direction direction)
{
    const connection *caller = caller_of(self);
    transfer *held = caller->transfer;
    if (!held || held->direction != direction) {
        rpc_set_error(&self->error, RPC_NOT_FOUND, "the connection has no %s",
                      direction == TRANSFER_UPLOAD
                          ? "upload: call room.import first"
                          : "download: call room.export or database.backup first");
        return NULL;
    }
    /* It may have presented another token since. */
    return rpc_check_scope(caller->scope, held->room, &self->error) ? held : NULL;
}
