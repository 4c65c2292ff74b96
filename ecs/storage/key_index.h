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

/* The position of the item with this key, or NO_ITEM. */
uint32_t key_index_find(key_index *index, key_array keys, uint32_t key);

/* The items' positions, from the lowest key up. They hold until the next change. */
const uint32_t *key_index_order(key_index *index, key_array keys);

/* Starts an index of the first `count` items, in key_index_bytes() of memory. */
void key_index_init(key_index *index, key_array keys, uint32_t count, uint32_t capacity);

/* Call it once an item has been appended. */
void key_index_add(key_index *index, key_array keys);

/* Call it just before the last item takes the place of this one. */
void key_index_remove(key_index *index, key_array keys, uint32_t position);

#endif
