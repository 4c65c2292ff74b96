/* The one hash map: open addressing, from a 64-bit key to a number or a pointer. It starts zeroed.
 * A key may be present several times, so that a hash of something longer can serve as one.
 * Removal never frees memory, so what was removed can always be put back. */
#ifndef ECS_BASE_MAP_H
#define ECS_BASE_MAP_H

#include "ecs/base/memory.h"

typedef struct {
    uint64_t key; /* never 0, which marks an empty entry */
    union {
        uint64_t number;
        void *pointer;
    };
} map_entry;

typedef struct {
    map_entry *entries;
    size_t count;
    size_t capacity; /* 0 or a power of two */
} hash_map;

ECS_NODISCARD bool map_reserve(const ecs_allocator *allocator, hash_map *map, size_t extra);
void map_clear(const ecs_allocator *allocator, hash_map *map);

/* Gives memory back if most of it is unused. */
void map_trim(const ecs_allocator *allocator, hash_map *map);

/* Adds an entry, into room that was reserved, for the caller to give a value. Entries move when
 * the map changes. */
map_entry *map_insert(hash_map *map, uint64_t key);
void map_remove(hash_map *map, map_entry *entry);

/* The first entry with the key, and the one after `entry` with the same key; or NULL. */
map_entry *map_find(const hash_map *map, uint64_t key);
map_entry *map_find_next(const hash_map *map, const map_entry *entry);

/* Asks for the memory where a search for the key will start. */
void map_prefetch(const hash_map *map, uint64_t key);

/* Steps through the entries, giving NULL at the end. Start `cursor` at 0. */
map_entry *map_next(const hash_map *map, size_t *cursor);

/* A map can be a set of borrowed strings. Where each is embedded in a struct, CONTAINER_OF() on
 * what is found makes it a map by name. */
void map_insert_name(hash_map *map, const char *name);
void map_remove_name(hash_map *map, const char *name);
char *map_find_name(const hash_map *map, const char *name);

#endif
