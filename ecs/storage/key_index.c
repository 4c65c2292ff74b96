#include "ecs/storage/key_index.h"

#include <string.h>

#include "ecs/base/array.h"

static uint32_t *entry_at(key_index *index, key_index_part part, size_t offset)
{
    return &index->positions[(size_t)part * index->capacity + offset];
}

static uint32_t key_at(key_array keys, uint32_t position)
{
    return *(const uint32_t *)(const void *)((const char *)keys.first + position * keys.stride);
}

/* Where the key's item is mentioned in its bucket, or else the NO_ITEM that ends that. */
static uint32_t *link_to(key_index *index, key_array keys, uint32_t key)
{
    uint32_t hash = key * 0x9e3779b9U;
    uint32_t *link = entry_at(index, INDEX_FIRSTS, (uint64_t)hash * index->capacity >> 32);
    while (*link != NO_ITEM && key_at(keys, *link) != key)
        link = entry_at(index, INDEX_NEXTS, *link);
    return link;
}

uint32_t key_index_find(key_index *index, key_array keys, uint32_t key)
{
    return *link_to(index, keys, key);
}

const uint32_t *key_index_order(key_index *index, key_array keys)
{
    uint32_t *order = entry_at(index, INDEX_ORDER, 0);
    if (index->has_order)
        return order;
    for (uint32_t position = 0; position < index->count; position++)
        order[position] = key_at(keys, position);
    u32_sort(order, index->count);
    for (uint32_t nth = 0; nth < index->count; nth++)
        order[nth] = key_index_find(index, keys, order[nth]);
    index->has_order = true;
    return order;
}

SIDE_PATH void key_index_init(key_index *index, key_array keys, uint32_t count, uint32_t capacity)
{
    *index = (key_index){.capacity = capacity, .has_order = true};
    memset(entry_at(index, INDEX_FIRSTS, 0), 0xff, capacity * sizeof(uint32_t)); /* NO_ITEM */
    while (index->count < count)
        key_index_add(index, keys);
}

/* The order survives if the key is the highest. */
SIDE_PATH void key_index_add(key_index *index, key_array keys)
{
    ECS_ASSERT(index->count < index->capacity);
    uint32_t position = index->count++;
    uint32_t key = key_at(keys, position);
    *link_to(index, keys, key) = position;
    *entry_at(index, INDEX_NEXTS, position) = NO_ITEM;

    uint32_t *last_in_order = entry_at(index, INDEX_ORDER, position);
    *last_in_order = position;
    if (index->has_order && position > 0)
        index->has_order = key_at(keys, last_in_order[-1]) < key;
}

SIDE_PATH void key_index_remove(key_index *index, key_array keys, uint32_t position)
{
    uint32_t last = --index->count;
    uint32_t *next = entry_at(index, INDEX_NEXTS, position);
    *link_to(index, keys, key_at(keys, position)) = *next;
    if (position != last) {
        *link_to(index, keys, key_at(keys, last)) = position;
        *next = *entry_at(index, INDEX_NEXTS, last);
    }
    index->has_order = false;
}
