/* The views that a room's connections subscribe to. A subscription moves to another channel, and is
 * owed a reset, whenever its view's text or its own seat changes. */
#ifndef SERVER_LIVE_FOLLOWED_VIEW_H
#define SERVER_LIVE_FOLLOWED_VIEW_H

#include "server/live/subscriber.h"

/* Tunes a new subscription to a view that exists, with the args among the call's params. */
ECS_NODISCARD bool view_follow(subscription *self, rpc_call *call, const char *name);

/* Does nothing to a subscription that is not to a view. */
void view_unfollow(subscription *self);

/* Call it in each tick before the channels are updated, so that a view whose seat has just died is
 * never evaluated without it. */
void views_retune(room *self, rpc_call *call);

#endif
