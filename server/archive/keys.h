/* Telling the daemon's properties from any others, and the names that a file gives seats' states.
 */
#ifndef SERVER_ARCHIVE_KEYS_H
#define SERVER_ARCHIVE_KEYS_H

#include "protocol/property_keys.h"
#include "server/room/seat.h"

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
           key_after(key, TIMER_PREFIX) || key_after(key, CONTEXT_PREFIX) ||
           key_after(key, VIEW_PREFIX) || strcmp(key, DRAWS_KEY) == 0 ||
           strcmp(key, SYSTEMS_KEY) == 0;
}

#endif
