#include "tests/fuzz/support/lobby.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/methods/methods.h"
#include "server/net/connection.h"
#include "tests/fuzz/support/input.h"
#include "tests/fuzz/support/small_room.h"

struct lobby {
    worker loop;
    server shared;
    room_kit *kit;
};

static void ignore_health(void *context)
{
    (void)context;
}

void *lobby_create(void)
{
    lobby *self = aligned_alloc(_Alignof(lobby), sizeof *self);
    database *db = database_open_in_memory();
    ECS_ASSERT(self && db);
    self->kit = room_kit_create();
    self->shared = (server){.settings = &self->kit->settings,
                            .methods = &hosted_methods,
                            .token = "no input has this token, as no fuzzer can undo a digest",
                            .writer = store_start(db, ignore_health, NULL),
                            .workers = &self->loop,
                            .worker_count = 1};
    ECS_ASSERT(self->shared.writer && directory_init(&self->shared.rooms) &&
               worker_init(&self->loop, &self->shared) &&
               uv_async_init(&self->loop.loop, &self->shared.on_last_connection, NULL) == 0);
    return self;
}

void lobby_destroy(void *context)
{
    lobby *self = context;
    uv_close((uv_handle_t *)&self->shared.on_last_connection, NULL);
    ECS_ASSERT(store_stop(self->shared.writer));
    worker_fini(&self->loop);
    directory_fini(&self->shared.rooms);
    room_kit_destroy(self->kit);
    free(self);
}

static void turn(lobby *self, int peer, ecs_buffer *output)
{
    uv_run(&self->loop.loop, UV_RUN_NOWAIT);
    char block[BUFSIZ];
    for (ssize_t size; (size = recv(peer, block, sizeof block, 0)) > 0;)
        buffer_append(output, block, (size_t)size);
}

ecs_buffer lobby_converse(lobby *self, byte_span input, rng *splits)
{
    int ends[2];
    ECS_ASSERT(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    int peer = ends[0];
    connection_accept(&self->loop, ends[1], RPC_STRANGER);
    ecs_buffer output = {0};
    do {
        turn(self, peer, &output);
        byte_span piece = span_take_piece(&input, input.size > 0 ? splits : NULL);
        ECS_ASSERT(send(peer, piece.data, piece.size, MSG_NOSIGNAL) == (ssize_t)piece.size);
    } while (input.size > 0);
    shutdown(peer, SHUT_WR);
    while (atomic_load(&self->shared.connections) > 0)
        turn(self, peer, &output);
    close(peer);
    return output;
}
