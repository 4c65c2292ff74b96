#include "ecs/base/map.h"

#include <string.h>

#include "ecs/base/hash.h"

enum {
    SMALLEST_CAPACITY = 8,
};

static size_t home_of(const hash_map *map, uint64_t key)
{
    /* Mixing in the capacity keeps one map's order from clustering when it fills another. */
    return hash_mix(key + map->capacity) & (map->capacity - 1);
}

static size_t after(const hash_map *map, size_t position)
{
    return (position + 1) & (map->capacity - 1);
}

static size_t room_in(size_t capacity)
{
    return capacity / 4 * 3;
}

SIDE_PATH static bool rebuild_for(const ecs_allocator *allocator, hash_map *map, size_t count)
{
    hash_map rebuilt = {.capacity = SMALLEST_CAPACITY};
    while (room_in(rebuilt.capacity) < count)
        rebuilt.capacity *= 2;
    rebuilt.entries = memory_zeroed(allocator, rebuilt.capacity * sizeof(map_entry));
    if (!rebuilt.entries)
        return false;

    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(map, &cursor));)
        *map_insert(&rebuilt, entry->key) = *entry;
    map_clear(allocator, map);
    *map = rebuilt;
    return true;
}

bool map_reserve(const ecs_allocator *allocator, hash_map *map, size_t extra)
{
    if (extra <= room_in(map->capacity) - map->count)
        return true;
    size_t most = PTRDIFF_MAX / sizeof(map_entry) / 4;
    return extra <= most - map->count && rebuild_for(allocator, map, map->count + extra);
}

void map_clear(const ecs_allocator *allocator, hash_map *map)
{
    memory_free(allocator, map->entries, map->capacity * sizeof(map_entry));
    *map = (hash_map){0};
}

void map_trim(const ecs_allocator *allocator, hash_map *map)
{
    if (map->capacity > (map->count + SMALLEST_CAPACITY) * 8)
        rebuild_for(allocator, map, map->count * 2); /* staying large is harmless */
}

map_entry *map_insert(hash_map *map, uint64_t key)
{
    ECS_ASSERT(key != 0 && map->count < room_in(map->capacity));
    size_t position = home_of(map, key);
    while (map->entries[position].key)
        position = after(map, position);
    map->count++;
    map->entries[position] = (map_entry){.key = key};
    return &map->entries[position];
}

void map_remove(hash_map *map, map_entry *entry)
{
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(entry - map->entries);
    /* Pull back each later entry of the run that probed past the hole. */
    for (size_t at = after(map, hole); map->entries[at].key; at = after(map, at)) {
        if (((at - home_of(map, map->entries[at].key)) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].key = 0;
    map->count--;
}

static map_entry *probe(const hash_map *map, size_t position, uint64_t key)
{
    for (; map->entries[position].key; position = after(map, position)) {
        if (map->entries[position].key == key)
            return &map->entries[position];
    }
    return NULL;
}

map_entry *map_find(const hash_map *map, uint64_t key)
{
    return map->count ? probe(map, home_of(map, key), key) : NULL;
}

map_entry *map_find_next(const hash_map *map, const map_entry *entry)
{
    return probe(map, after(map, (size_t)(entry - map->entries)), entry->key);
}

void map_prefetch(const hash_map *map, uint64_t key)
{
    if (map->count)
        prefetch_surely(&map->entries[home_of(map, key)]);
}

map_entry *map_next(const hash_map *map, size_t *cursor)
{
    while (*cursor < map->capacity) {
        map_entry *entry = &map->entries[(*cursor)++];
        if (entry->key)
            return entry;
    }
    return NULL;
}

static uint64_t name_key(const char *name)
{
    /* Names come from clients. An address, randomised for each process, is a seed that they do not
     * know, so they cannot choose names that collide. */
    static const char anchor;
    return hash_text(name, (uintptr_t)&anchor) | 1;
}

static map_entry *find_name_entry(const hash_map *map, const char *name)
{
    map_entry *entry = map_find(map, name_key(name));
    while (entry && strcmp(entry->pointer, name) != 0)
        entry = map_find_next(map, entry);
    return entry;
}

SIDE_PATH void map_insert_name(hash_map *map, const char *name)
{
    map_insert(map, name_key(name))->pointer = (char *)name;
}

SIDE_PATH void map_remove_name(hash_map *map, const char *name)
{
    map_entry *entry = find_name_entry(map, name);
    ECS_ASSERT(entry);
    map_remove(map, entry);
}

SIDE_PATH char *map_find_name(const hash_map *map, const char *name)
{
    const map_entry *entry = find_name_entry(map, name);
    return entry ? entry->pointer : NULL;
}
