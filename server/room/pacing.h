/* When a room's frames fall.
 *
 * Waking a loop, with its caches cold, costs as much as a small room's frame. So rooms with
 * frequent frames are started in cohorts that share a phase, and the cohorts are spread over the
 * period. */
#ifndef SERVER_ROOM_PACING_H
#define SERVER_ROOM_PACING_H

#include "server/room/room.h"

static inline bool room_runs_on_timer(const room *self)
{
    return self->next_frame_ns != 0;
}

/* Whether its next frame is always so near that input which can wait for it may. */
bool room_has_frequent_frames(const room *self);

/* Starts or stops the timer to suit the room's options and its worker's state. */
void room_reschedule(room *self);

/* Runs frames whose timers have fired, and leaves the rest to the next turn if they take long. */
void rooms_run_due_frames(worker *owner);

#endif
