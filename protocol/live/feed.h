/* A feed: the rows of one query with its args, as its subscribers have them, and the deltas that
 * keep them equal to a fresh query's. */
#ifndef PROTOCOL_LIVE_FEED_H
#define PROTOCOL_LIVE_FEED_H

#include "protocol/call.h"
#include "protocol/live/delta.h"

/* What the feeds of one world share. All that they keep is counted in the budget. */
typedef struct {
    memory_budget budget;
    ecs_watch_group *watches;
    delta_writer delta; /* the latest, of any of them */
} feed_hub;

/* The hub must not move afterwards. `most_bytes` limits each result and each delta. */
ECS_NODISCARD bool feed_hub_init(feed_hub *hub, ecs_world *world, size_t most_memory,
                                 size_t most_bytes);
void feed_hub_clear(feed_hub *hub);

/* Records that the budget is spent. Gives false. */
bool feed_hub_refuse(const feed_hub *hub, rpc_error *error);

typedef struct {
    feed_hub *hub;
    ecs_watch *watch;
    row_types types;
    ARRAY(packed_row) rows; /* by place */
    size_t row_count;
    size_t bytes; /* of their parts */
} feed;

/* It has no rows until its first update. Clear it whatever comes of this. */
ECS_NODISCARD bool feed_init(feed *self, feed_hub *hub, rpc_call *call, const char *terms);
void feed_clear(feed *self);

/* Catches up with the world, leaving what changed in the hub's delta, in the encodings that it
 * `wants`. The options are as for ecs_watch_update(). After a failure it can only be cleared. */
ECS_NODISCARD bool feed_update(feed *self, rpc_call *call, const ecs_query_options *options);

/* Leaves all the rows in the hub's delta, for a subscriber that starts afresh. `self` may be NULL
 * for no rows. */
void feed_write_reset(feed *self, feed_hub *hub, delta_encoding encoding);

/* Appends all the rows to an open JSON array. */
void feed_write_rows(feed *self, ecs_buffer *out);

#endif
