/* The keys under which a room keeps, among its world's properties, all that is not an entity. They
 * are part of the stored format; see docs/storage.md. */
#ifndef PROTOCOL_PROPERTY_KEYS_H
#define PROTOCOL_PROPERTY_KEYS_H

#define CONTEXT_PREFIX "context."
#define OPTION_PREFIX "room."
#define SEAT_PREFIX "seat."
#define TIMER_PREFIX "timer."
#define VIEW_PREFIX "view."
#define DRAWS_KEY "random.draws"
#define SYSTEMS_KEY "systems"

/* A timer's id is its frame and its place there. Place 0 holds how many the frame has had. */
enum {
    TIMER_PLACE_BITS = 20,
    LAST_TIMER_PLACE = (1 << TIMER_PLACE_BITS) - 1,
};

#endif
