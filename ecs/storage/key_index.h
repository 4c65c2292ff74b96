/* Finding items by key, and going through them in order of key, in an array that is in no order.
 *
 * Keeping a long array sorted would move half of it for each change. Here an item joins at the end,
 * and the last fills a gap, in constant time. The order is worked out only when it is next asked
 * for, by someone who is about to read every item anyway; the items themselves stay where they are.
 * The index lies in memory that the array's owner provides. Keys are distinct. */
#ifndef ECS_STORAGE_KEY_INDEX_H
#define ECS_STORAGE_KEY_INDEX_H

#include "ecs/base/memory.h"

#define NO_ITEM UINT32_MAX

/* The keys of an array's items. */
typedef struct {
    const uint32_t *first;
    size_t stride; /* in bytes */
} key_array;

typedef struct {
    uint32_t capacity;
    uint32_t count;
    bool has_order;
    uint32_t positions[]; /* three parts, each as long as the capacity */
} key_index;

typedef enum {
    INDEX_FIRSTS, /* by bucket: the first item in it */
    INDEX_NEXTS,  /* by item: the next in its bucket */
    INDEX_ORDER,  /* the items, if it has_order */
    INDEX_PARTS,
} key_index_part;

static inline size_t key_index_bytes(size_t capacity)
{
    return sizeof(key_index) + INDEX_PARTS * capacity * sizeof(uint32_t);
}

static inline uint32_t *key_index_at(key_index *index, key_index_part part, size_t offset)
{
    return &index->positions[(size_t)part * index->capacity + offset];
}

static inline uint32_t key_at(key_array keys, uint32_t position)
{
    return *(const uint32_t *)(const void *)((const char *)keys.first + position * keys.stride);
}

/* Where the key's item is mentioned in its bucket, or else the NO_ITEM that ends that. */
ALWAYS_INLINE uint32_t *key_index_link(key_index *index, key_array keys, uint32_t key)
{
    uint32_t hash = key * 0x9e3779b9U;
    uint32_t *link = key_index_at(index, INDEX_FIRSTS, (uint64_t)hash * index->capacity >> 32);
    while (*link != NO_ITEM && key_at(keys, *link) != key)
        link = key_index_at(index, INDEX_NEXTS, *link);
    return link;
}

/* The position of the item with this key, or NO_ITEM. */
ALWAYS_INLINE uint32_t key_index_find(key_index *index, key_array keys, uint32_t key)
{
    return *key_index_link(index, keys, key);
}

void key_index_sort(key_index *index, key_array keys);

/* The position of the item with the nth lowest key. */
static inline uint32_t key_index_nth(key_index *index, key_array keys, size_t nth)
{
    if (!LIKELY(index->has_order))
        key_index_sort(index, keys);
    return *key_index_at(index, INDEX_ORDER, nth);
}

/* Starts an index of the first `count` items, in key_index_bytes() of memory. */
void key_index_init(key_index *index, key_array keys, uint32_t count, uint32_t capacity);

/* Call it once an item has been appended. */
void key_index_add(key_index *index, key_array keys);

/* Call it just before the last item takes the place of this one. */
void key_index_remove(key_index *index, key_array keys, uint32_t position);

#endif
