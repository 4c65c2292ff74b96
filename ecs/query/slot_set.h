/* A set of slots, of which NO_SLOT may be one. It starts zeroed, and is a hash map until a bit for
 * every entity would take less memory. So it costs its members, however large the world. */
#ifndef ECS_QUERY_SLOT_SET_H
#define ECS_QUERY_SLOT_SET_H

#include "ecs/storage/entity_index.h"

typedef struct {
    hash_map few;
    u64_array bits;
} slot_set;

/* Makes room for one more. No entity may be created while the set has members. */
ECS_NODISCARD bool slot_set_reserve(const entity_index *index, slot_set *set);

/* Gives false if it had this one. */
bool slot_set_add(slot_set *set, uint32_t slot);
bool slot_set_has(const slot_set *set, uint32_t slot);
void slot_set_clear(const ecs_allocator *allocator, slot_set *set);

#endif
