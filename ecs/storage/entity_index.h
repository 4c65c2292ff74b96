/* A world's entities: a record for each, found by handle or by name.
 *
 * Inside the library an entity is its slot, the position of its record. A dead entity keeps its
 * slot, handle and name until its deletion is committed, so within a change set a slot means one
 * entity even though its index may already be in use again. Records move when one is created.
 *
 * Indexes and slots are handed out alike, so most entities are "at home", in the slot one below
 * their index. One byte then says all that there is to know of the handle, and neither finding the
 * slot nor naming it reads the record. Only the others are hashed. */
#ifndef ECS_STORAGE_ENTITY_INDEX_H
#define ECS_STORAGE_ENTITY_INDEX_H

#include "ecs/base/array.h"
#include "ecs/base/map.h"
#include "ecs/storage/record.h"

typedef struct {
    uint32_t slot;
    char text[];
} entity_name;

typedef struct {
    const ecs_allocator *allocator;
    ARRAY(entity_record) records; /* within `record_block` */
    void *record_block;
    /* By slot: one more than the version of the entity that lives at home there, or 0. */
    ARRAY(uint8_t) homes;
    size_t alive;
    uint32_t first_free;
    uint32_t *buckets; /* 2^bucket_bits chains of those that live away from home */
    unsigned bucket_bits;
    ARRAY(entity_name *) names; /* by slot, as far as the last that has had one */
    hash_map by_name;
    list_memory lists;
} entity_index;

void entity_index_init(entity_index *index, const ecs_allocator *allocator);

/* Frees everything, and leaves the index empty and usable. */
void entity_index_clear(entity_index *index);
ECS_NODISCARD bool entity_index_reserve(entity_index *index, size_t extra);

/* Gives back the room for more entities. Every dead entity's slot has been released. */
void entity_index_fit(entity_index *index);

/* Makes a living record, in no table yet. `name` may be NULL. Gives NO_SLOT without memory. */
uint32_t entity_index_create(entity_index *index, ecs_entity handle, const char *name);

/* The same with no name, for a handle that there is known to be room for. */
bool entity_index_has_room(const entity_index *index, ecs_entity handle);
uint32_t entity_index_add(entity_index *index, ecs_entity handle);

void entity_index_kill(entity_index *index, uint32_t slot);
void entity_index_revive(entity_index *index, uint32_t slot);

/* Frees a dead entity's slot. */
void entity_index_release(entity_index *index, uint32_t slot);

uint32_t entity_index_find_name(const entity_index *index, const char *name);

/* The living entity that has this handle's index, whatever its version; or 0. */
ecs_entity entity_index_holder(const entity_index *index, ecs_entity handle);

static inline entity_record *record_at(const entity_index *index, uint32_t slot)
{
    return &index->records.items[slot];
}

static inline const char *name_at(const entity_index *index, uint32_t slot)
{
    const entity_name *name = slot < index->names.count ? index->names.items[slot] : NULL;
    return name ? name->text : NULL;
}

static inline uint32_t *bucket_of(const entity_index *index, ecs_entity handle)
{
    /* A world's own indexes are dense, and map straight to buckets, in order. The sparse ones of a
     * shared id space have their high bits scattered. */
    uint64_t number = (uint32_t)handle;
    uint64_t mask = ((uint64_t)1 << index->bucket_bits) - 1;
    return &index->buckets[(number + (number >> index->bucket_bits) * 0x9e3779b1U) & mask];
}

/* Where the chain goes on after a slot. The links lie after the buckets, and are as many. */
static inline uint32_t *link_of(const entity_index *index, uint32_t slot)
{
    return &index->buckets[((size_t)1 << index->bucket_bits) + slot];
}

static inline uint32_t home_slot(ecs_entity handle)
{
    return (uint32_t)handle - 1;
}

static inline uint64_t home_stamp(ecs_entity handle)
{
    return (handle >> 32) + 1;
}

static inline bool lives_at_home(const entity_index *index, ecs_entity handle)
{
    return home_slot(handle) < index->homes.count &&
           index->homes.items[home_slot(handle)] == home_stamp(handle);
}

/* Past HANDLE_MAX if nobody lives at home there. */
static inline ecs_entity handle_at_home(const entity_index *index, uint32_t slot)
{
    const uint64_t one_version = UINT64_C(1) << 32;
    return index->homes.items[slot] * one_version + slot + (1 - one_version);
}

/* The handle of the entity in a slot, living or not yet released. */
static inline ecs_entity handle_at(const entity_index *index, uint32_t slot)
{
    return LIKELY(index->homes.items[slot]) ? handle_at_home(index, slot)
                                            : record_at(index, slot)->handle;
}

/* The slot of the living entity with this handle, or NO_SLOT. */
static inline uint32_t entity_index_find(const entity_index *index, ecs_entity handle)
{
    if (LIKELY(lives_at_home(index, handle))) {
        ASSUME(home_slot(handle) != NO_SLOT);
        return home_slot(handle);
    }
    uint32_t slot = index->buckets ? *bucket_of(index, handle) : NO_SLOT;
    while (slot != NO_SLOT && record_at(index, slot)->handle != handle)
        slot = *link_of(index, slot);
    return slot;
}

#endif
