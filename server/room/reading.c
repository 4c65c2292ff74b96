#include "server/room/reading.h"

#include "server/loop/chore.h"
#include "server/room/room_errand.h"

static void read_aside(errand *self)
{
    room_reading *job = self->job;
    database *db = database_open_reader();
    if (!db)
        (void)rpc_fail_no_memory(job->error);
    else if (*database_error(db) ||
             !database_read_stream(db, job->point.stored.stream, &job->contents))
        rpc_set_error(job->error, RPC_STORAGE, "%s", database_error(db));
    database_close(db);
    if (job->error->kind || !job->wants_world)
        return;
    job->rebuilt = past_replay(&job->point, &job->contents, &job->reached, job->error);
}

static void hand_over(errand *self)
{
    room_reading *job = self->job;
    if (job->subject) {
        job->subject->reading = NULL;
        job->on_read(job->subject, job);
    }
    portable_world_discard(job->rebuilt, self->site);
    stream_contents_clear(&job->contents);
    past_clear(&job->point);
    self->error.kind = RPC_NO_ERROR; /* it has been dealt with */
    self->site->readings_done++;
}

bool room_read_aside(room *self, bool wants_world,
                     void (*on_read)(room *subject, room_reading *done))
{
    ECS_ASSERT(!self->reading);
    errand *chore = chore_create(self->owner);
    if (!chore)
        return false;
    room_reading *job = self->reading = errand_alloc(chore, sizeof *job);
    if (job) {
        *job = (room_reading){.error = &chore->error,
                              .subject = self,
                              .on_read = on_read,
                              .point = past_point_in(self),
                              .wants_world = wants_world};
        errand_continue_aside(chore, job, read_aside, hand_over);
    }
    chore_start(chore);
    return job != NULL;
}

void room_abandon_reading(room *self)
{
    if (self->reading)
        self->reading->subject = NULL;
    self->reading = NULL;
}
