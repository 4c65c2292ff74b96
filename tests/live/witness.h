/* A player that accounts for all it is sent, one move of the game at a time.
 *
 * Whatever is worth hiding in the room is a marker, such as zq12_: texts, the names of entities,
 * and those of definitions, views and actions. A marker may reach the player only while a fresh
 * query of one of its views has it, or in a message meant for it. Numbers and handles are covered
 * by the mirrors, which must equal those queries after every move. */
#ifndef TESTS_LIVE_WITNESS_H
#define TESTS_LIVE_WITNESS_H

#include "tests/live/viewer.h"

#define MARKER "zq%zu_"

enum {
    WITNESSED_VIEWS = 7,
};

extern const char *const witnessed_views[WITNESSED_VIEWS];

typedef struct {
    const char *subject;
    viewer *link;                          /* NULL while it is away */
    size_t subscriptions[WITNESSED_VIEWS]; /* 0 for a view that it does not follow */
    const char *message;                   /* the marker that this move is to tell it, if any */
    size_t markers_seen;
} witness;

/* Connects, and follows no view. A connection that it already has must be closed by that. */
void witness_join(witness *self, client *admin, bool is_binary);

/* Subscribes to a view, which may be refused, or else unsubscribes. */
void witness_toggle(witness *self, size_t view);

/* Ends a move: takes in what was sent, and fails the test if any of it was not for this player. */
void witness_audit(witness *self, client *admin);

#endif
