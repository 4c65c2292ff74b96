/* The keys of the daemon's properties, and the shapes of their texts. They are part of the stored
 * format, and so do not change. */
#ifndef SERVER_ARCHIVE_KEYS_H
#define SERVER_ARCHIVE_KEYS_H

#include "server/room/seat.h"

#define OPTION_PREFIX "room."
#define SEAT_PREFIX "seat."
#define TIMER_PREFIX "timer."
#define DRAWS_KEY "random.draws"
#define SYSTEMS_KEY "systems"

/* A timer's id is its frame and its place there. Place 0 holds how many the frame has had. */
enum {
    TIMER_PLACE_BITS = 20,
    LAST_TIMER_PLACE = (1 << TIMER_PLACE_BITS) - 1,
};

static const char *const seat_state_names[] = {"reserved", "connected", "away", NULL};
static const seat_state seat_states[] = {SEAT_RESERVED, SEAT_CONNECTED, SEAT_AWAY};

/* The rest of the key, or NULL if it has another start. */
static inline const char *key_after(const char *key, const char *prefix)
{
    return strncmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : NULL;
}

static inline bool key_is_the_daemons(const char *key)
{
    return key_after(key, OPTION_PREFIX) || key_after(key, SEAT_PREFIX) ||
           key_after(key, TIMER_PREFIX) || key_after(key, "context.") || key_after(key, "view.") ||
           strcmp(key, DRAWS_KEY) == 0 || strcmp(key, SYSTEMS_KEY) == 0;
}

#endif
