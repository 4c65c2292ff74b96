/* Sockets that are read just before a frame, rather than whenever something arrives.
 *
 * A player's inputs only wait for its room's next frame, and waking the loop for each one costs
 * more than all that is then done with it. The kernel keeps them, and their order, until they are
 * due, or until something that came later would overtake them. */
#ifndef SERVER_NET_HELD_INPUT_H
#define SERVER_NET_HELD_INPUT_H

#include <stdbool.h>
#include <stddef.h>

struct connection;

typedef struct {
    int epoll;
    bool is_collected; /* in this turn of the loop */
    size_t count;
} held_inputs;

bool held_inputs_open(held_inputs *self);
void held_inputs_close(held_inputs *self);

/* Puts a connection in its worker's set, or takes it out. Gives whether it is now in. */
bool held_input_choose(struct connection *member, bool should_be_held);

/* Receives what has come for each, in order of arrival. It does so once a turn at most. */
void held_inputs_collect(held_inputs *self);
void held_inputs_end_turn(held_inputs *self);

#endif
