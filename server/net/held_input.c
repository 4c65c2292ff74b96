#include "server/net/held_input.h"

#include <sys/epoll.h>
#include <unistd.h>

#include "server/net/connection.h"

enum {
    EVENTS_AT_ONCE = 256,
    PREFETCHED_BYTES = 512,
};

bool held_inputs_open(held_inputs *self)
{
    *self = (held_inputs){.epoll = epoll_create1(EPOLL_CLOEXEC)};
    return self->epoll >= 0;
}

void held_inputs_close(held_inputs *self)
{
    if (self->epoll >= 0)
        close(self->epoll);
}

bool held_input_choose(connection *member, bool should_be_held)
{
    held_inputs *self = &member->owner->held;
    struct epoll_event wanted = {.events = EPOLLIN, .data.ptr = member};
    if (should_be_held != member->poll.is_held &&
        epoll_ctl(self->epoll, should_be_held ? EPOLL_CTL_ADD : EPOLL_CTL_DEL, member->socket,
                  &wanted) == 0) {
        member->poll.is_held = should_be_held;
        self->count = should_be_held ? self->count + 1 : self->count - 1;
    }
    return member->poll.is_held;
}

/* A frame's time has passed since any of this was used. It arrives during the system call. */
static void prefetch_buffers(const connection *member)
{
    const void *starts[] = {member->transport_state, member->in.bytes.data, member->out.ready.data,
                            member->requests.block};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        memory_prefetch(starts[i], PREFETCHED_BYTES);
    prefetch_surely(member->live);
}

/* The kernel takes the ready sockets in turn, so this reaches each, and ends however fast they
 * fill. */
void held_inputs_collect(held_inputs *self)
{
    if (self->is_collected)
        return;
    self->is_collected = true;
    struct epoll_event ready[EVENTS_AT_ONCE];
    int count = EVENTS_AT_ONCE;
    for (size_t seen = 0, most = self->count; seen < most && count == EVENTS_AT_ONCE;
         seen += EVENTS_AT_ONCE) {
        count = epoll_wait(self->epoll, ready, EVENTS_AT_ONCE, 0);
        for (int i = 0; i < count; i++) {
            if (i + 1 < count)
                memory_prefetch(ready[i + 1].data.ptr, sizeof(connection));
            prefetch_buffers(ready[i].data.ptr);
            connection_receive(ready[i].data.ptr);
        }
    }
}

void held_inputs_end_turn(held_inputs *self)
{
    self->is_collected = false;
}
