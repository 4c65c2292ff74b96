/* A room's feeds. Subscriptions with the same text and args share a channel, so each feed is
 * evaluated and encoded once however many receive it. */
#ifndef SERVER_LIVE_CHANNEL_H
#define SERVER_LIVE_CHANNEL_H

#include "protocol/live/feed.h"
#include "server/room/room.h"

typedef struct room_feeds {
    feed_hub hub;
    list_node channels;
    hash_map channels_by_key;
    list_node views; /* see followed_view.h */
    hash_map views_by_name;
    size_t subscription_count;
    ecs_buffer head; /* of the message that is being sent */
} room_feeds;

typedef struct {
    room_feeds *owner;
    list_node siblings;
    list_node subscriptions;
    size_t users;
    feed rows;
    ecs_arg *args; /* one block, with their texts */
    size_t arg_count;
    size_t args_size;
    char key[];
} channel;

static inline const ecs_allocator *feeds_allocator(const room_feeds *feeds)
{
    return &feeds->hub.budget.allocator;
}

/* Gives the room feeds if it has none, and frees them if nobody subscribes. */
ECS_NODISCARD bool feeds_open(room *self, rpc_error *error);
void feeds_close_if_idle(room *self);

/* The channel for these terms and args, for one more user; or NULL with an error. A new one has its
 * rows at once. The args may be put in another order. */
channel *channel_acquire(room_feeds *feeds, rpc_call *call, const char *terms, ecs_arg *args,
                         size_t arg_count);
void channel_release(channel *self);

/* Asks for what the room's next channel will need, and for the one after that itself. */
void channel_prefetch_next(const channel *self);

/* See feed_update(). */
ECS_NODISCARD bool channel_update(channel *self, rpc_call *call);

#endif
