/* Feeds with no daemon around them. Each has a subscriber in each encoding, whose mirror is compared
 * with a fresh query. */
#ifndef TESTS_LIVE_AUDIENCE_H
#define TESTS_LIVE_AUDIENCE_H

#include "protocol/live/feed.h"
#include "tests/live/binary.h"
#include "tests/live/mirror.h"
#include "tests/support/fixture.h"

typedef struct {
    ecs_world *world;
    feed_hub hub;
    memory_budget unlimited;
    arena memory;
    rpc_call call;
} theatre;

theatre *theatre_create(ecs_world *world);
void theatre_destroy(theatre *self);

typedef struct {
    bool is_present;
    mirror copy;
    binary_decoder decoder;
    ecs_buffer message; /* the last that it was sent */
} listener;

enum {
    LISTENERS = 3, /* one in each encoding, and another in binary */
};

typedef struct {
    theatre *house;
    feed rows;
    ecs_query *query;
    ecs_query_options options;
    listener listeners[LISTENERS];
} audience;

/* `options` may be NULL. What they and `terms` point to must last. Everybody has the first rows. */
audience *audience_create(theatre *house, const char *terms, const ecs_query_options *options);
void audience_destroy(audience *self);

/* Sends one listener a reset, as to a late joiner. */
void audience_admit(audience *self, size_t which);

/* Updates the feed and sends the delta to those present. Gives false if the update failed. */
bool audience_try_update(audience *self);

/* The same, but it must succeed, and leave the mirrors equal to a fresh query. Gives whether there
 * was a delta. */
bool audience_update(audience *self);

#endif
