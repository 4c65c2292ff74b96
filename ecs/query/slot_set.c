#include "ecs/query/slot_set.h"

#include <string.h>

enum {
    BITS_A_WORD = 64,
    BYTES_A_MEMBER = 2 * sizeof(map_entry), /* of the map, which is about half full */
};

/* A map has no key 0, so NO_SLOT has 1 and the others follow. */
static uint64_t key_of(uint32_t slot)
{
    return (uint64_t)(uint32_t)(slot + 1) + 1;
}

/* Gives false if it was set already. */
static bool set_bit(u64_array *bits, uint64_t key)
{
    uint64_t *word = &bits->items[key / BITS_A_WORD];
    uint64_t before = *word;
    *word |= UINT64_C(1) << key % BITS_A_WORD;
    return *word != before;
}

SIDE_PATH static bool reserve_while_few(const entity_index *index, slot_set *set)
{
    size_t words = key_of((uint32_t)index->records.count) / BITS_A_WORD + 1;
    if ((set->few.count + 1) * BYTES_A_MEMBER < words * sizeof(uint64_t))
        return map_reserve(index->allocator, &set->few, 1);
    if (!ARRAY_RESERVE(index->allocator, &set->bits, words))
        return false;
    ECS_ASSERT(set->bits.items);
    memset(set->bits.items, 0, words * sizeof(uint64_t));
    set->bits.count = words;
    size_t cursor = 0;
    for (const map_entry *member; (member = map_next(&set->few, &cursor));)
        set_bit(&set->bits, member->key);
    map_clear(index->allocator, &set->few);
    return true;
}

bool slot_set_reserve(const entity_index *index, slot_set *set)
{
    return set->bits.count > 0 || reserve_while_few(index, set);
}

bool slot_set_add(slot_set *set, uint32_t slot)
{
    if (set->bits.count > 0)
        return set_bit(&set->bits, key_of(slot));
    return !map_find(&set->few, key_of(slot)) && map_insert(&set->few, key_of(slot));
}

bool slot_set_has(const slot_set *set, uint32_t slot)
{
    uint64_t key = key_of(slot);
    if (set->bits.count > 0)
        return set->bits.items[key / BITS_A_WORD] >> key % BITS_A_WORD & 1;
    return map_find(&set->few, key) != NULL;
}

void slot_set_clear(const ecs_allocator *allocator, slot_set *set)
{
    map_clear(allocator, &set->few);
    ARRAY_CLEAR(allocator, &set->bits);
}
