#include "server/room/share.h"

#include "server/base/clock.h"

void shares_begin_turn(worker *owner)
{
    owner->shares.turn++;
    stopwatch_lap(&owner->shares.watch);
}

bool room_admits(room *self, connection *asker)
{
    turn_shares *shares = &self->owner->shares;
    if (self->served_turn != shares->turn) {
        self->served_turn = shares->turn;
        self->served_ns = 0;
    }
    if (self->served_ns > ROOM_SHARE_MS * NS_PER_MS) {
        worker_schedule(self->owner, &self->owner->passed_over, &asker->runnable);
        return false;
    }
    shares->served = self;
    return true;
}

void shares_charge(worker *owner)
{
    turn_shares *shares = &owner->shares;
    uint64_t spent_ns = stopwatch_lap(&shares->watch);
    if (shares->served) /* even one that has been deleted lasts until the turn ends */
        shares->served->served_ns += spent_ns;
    shares->served = NULL;
}
