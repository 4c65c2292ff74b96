#include "ecs/storage/key_index.h"

#include <string.h>

#include "ecs/base/array.h"

SIDE_PATH void key_index_sort(key_index *index, key_array keys)
{
    uint32_t *order = key_index_at(index, INDEX_ORDER, 0);
    for (uint32_t position = 0; position < index->count; position++)
        order[position] = key_at(keys, position);
    u32_sort(order, index->count);
    for (uint32_t nth = 0; nth < index->count; nth++)
        order[nth] = key_index_find(index, keys, order[nth]);
    index->has_order = true;
}

SIDE_PATH void key_index_init(key_index *index, key_array keys, uint32_t count, uint32_t capacity)
{
    *index = (key_index){.capacity = capacity, .has_order = true};
    memset(key_index_at(index, INDEX_FIRSTS, 0), 0xff, capacity * sizeof(uint32_t)); /* NO_ITEM */
    while (index->count < count)
        key_index_add(index, keys);
}

/* The order survives if the key is the highest. */
SIDE_PATH void key_index_add(key_index *index, key_array keys)
{
    ECS_ASSERT(index->count < index->capacity);
    uint32_t position = index->count++;
    uint32_t key = key_at(keys, position);
    *key_index_link(index, keys, key) = position;
    *key_index_at(index, INDEX_NEXTS, position) = NO_ITEM;

    uint32_t *last_in_order = key_index_at(index, INDEX_ORDER, position);
    *last_in_order = position;
    if (index->has_order && position > 0)
        index->has_order = key_at(keys, last_in_order[-1]) < key;
}

SIDE_PATH void key_index_remove(key_index *index, key_array keys, uint32_t position)
{
    uint32_t last = --index->count;
    uint32_t *next = key_index_at(index, INDEX_NEXTS, position);
    *key_index_link(index, keys, key_at(keys, position)) = *next;
    if (position != last) {
        *key_index_link(index, keys, key_at(keys, last)) = position;
        *next = *key_index_at(index, INDEX_NEXTS, last);
    }
    index->has_order = false;
}
