#include "server/live/subscription.h"

void subscriptions_end_all(connection *subscriber)
{
    (void)subscriber;
}

void subscriptions_notify(room *self)
{
    (void)self;
}

void subscriptions_catch_up(connection *subscriber)
{
    (void)subscriber;
}

void subscriptions_precede_replies(connection *subscriber)
{
    (void)subscriber;
}

void subscriptions_revoke(connection *subscriber)
{
    (void)subscriber;
}
