/* What an interpreter remembers of the components that its script has just used, so that reading or
 * writing a field need ask nothing of the world: where the latest value of each was found, which of
 * its values may be written in place, and its fields by the addresses of their keys. */
#ifndef SERVER_LOGIC_LUA_RECENT_H
#define SERVER_LOGIC_LUA_RECENT_H

#include <string.h>

#include "ecs/base/memory.h"
#include "ecs/ecs.h"

enum {
    RECENT_VALUES = 8,
    KNOWN_KEYS = 8, /* so that a recent_value takes 128 bytes, and is found with a shift */
    NO_FIELD = ECS_TYPE_COUNT,
};

typedef struct {
    const void *packed; /* the proxy, or NULL */
    char *bytes;
    ecs_range editable;
    ecs_id id; /* of the component that the keys are for, or 0 */

    /* Strings of Lua's, and the field that each names. */
    uint8_t types[KNOWN_KEYS]; /* or NO_FIELD */
    uint16_t offsets[KNOWN_KEYS];
    const void *keys[KNOWN_KEYS];
} recent_value;

_Static_assert(ECS_MAX_FIELDS * sizeof(double) <= UINT16_MAX, "an offset must fit");

typedef struct {
    recent_value by_id[RECENT_VALUES];
    uint64_t moves; /* how often the values have been forgotten */
} recent_values;

/* Call it whenever a value may have moved. */
static inline void recent_forget_values(recent_values *all)
{
    all->moves++;
    for (recent_value *recent = all->by_id; recent < all->by_id + RECENT_VALUES; recent++) {
        recent->packed = NULL;
        recent->editable.size = 0;
    }
}

/* The same, and also whenever a definition may have changed. */
static inline void recent_forget_definitions(recent_values *all)
{
    recent_forget_values(all);
    for (recent_value *recent = all->by_id; recent < all->by_id + RECENT_VALUES; recent++)
        recent->id = 0;
}

ALWAYS_INLINE void recent_remember(recent_value *recent, const void *packed, ecs_id id,
                                   const void *value)
{
    if (!LIKELY(recent->id == id)) {
        recent->id = id;
        memset(recent->types, NO_FIELD, sizeof recent->types);
    }
    recent->packed = packed;
    recent->bytes = (char *)value;
}

/* Its position among the keys, or KNOWN_KEYS. */
ALWAYS_INLINE size_t recent_find_key(const recent_value *recent, const void *key)
{
    size_t position = 0;
    while (recent->keys[position] != key && ++position < KNOWN_KEYS)
        continue;
    return position;
}

ALWAYS_INLINE bool recent_is_editable(const recent_value *recent)
{
    return (uintptr_t)recent->bytes - (uintptr_t)recent->editable.start < recent->editable.size;
}

#endif
