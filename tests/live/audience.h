/* Feeds with no daemon around them. Each has a subscriber in each encoding, whose mirror is
 * compared with a fresh query. */
#ifndef TESTS_LIVE_AUDIENCE_H
#define TESTS_LIVE_AUDIENCE_H

#include "ecs/base/list.h"
#include "protocol/live/feed.h"
#include "tests/live/binary.h"
#include "tests/live/mirror.h"
#include "tests/support/fixture.h"

typedef struct {
    list_node audiences;
    ecs_world *world;
    feed_hub hub;
    memory_budget unlimited;
    arena memory;
    rpc_call call;
} theatre;

theatre *theatre_create(ecs_world *world);

/* Also destroys its audiences. */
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
    list_node siblings;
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

/* Runs statements as one tick, at whose end the audience is updated. Gives what that gives. */
#define TICK(crowd, ...)                                                                           \
    __extension__({                                                                                \
        ecs_transaction tick_ = ecs_begin((crowd)->house->world);                                  \
        __VA_ARGS__;                                                                               \
        bool has_news_ = audience_update(crowd);                                                   \
        ASSERT_OK(ecs_commit((crowd)->house->world, tick_));                                       \
        has_news_;                                                                                 \
    })

/* A test whose body gets a fixture `f` and a theatre `house` on its world. */
#define FEED_TEST(suite, name)                                                                     \
    static void suite##_##name##_in_theatre(fixture *f, theatre *house);                           \
    WORLD_TEST(suite, name)                                                                        \
    {                                                                                              \
        theatre *house = theatre_create(f->world);                                                 \
        suite##_##name##_in_theatre(f, house);                                                     \
        theatre_destroy(house);                                                                    \
    }                                                                                              \
    static void suite##_##name##_in_theatre(fixture *f, theatre *house)

#endif
