/* The index of an unsorted array, against looking at every item. */
#include "ecs/storage/key_index.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/support/rng.h"

enum {
    CAPACITY = 50,
    KEYS = 4 * CAPACITY,
    CHANGES = 5000,
};

static uint32_t search(const uint32_t *items, uint32_t count, uint32_t key)
{
    for (uint32_t position = 0; position < count; position++) {
        if (items[position] == key)
            return position;
    }
    return NO_ITEM;
}

static bool agrees(key_index *index, key_array keys)
{
    size_t nth = 0;
    for (uint32_t key = 0; key < KEYS; key++) {
        uint32_t position = search(keys.first, index->count, key);
        if (key_index_find(index, keys, key) != position ||
            (position != NO_ITEM && key_index_order(index, keys)[nth++] != position))
            return false;
    }
    return true;
}

Test(key_index, finds_and_orders_items_as_they_come_and_go)
{
    uint32_t items[CAPACITY] = {0};
    key_array keys = {items, sizeof *items};
    key_index *index = malloc(key_index_bytes(CAPACITY));
    key_index_init(index, keys, 0, CAPACITY);
    rng random = {1};
    for (size_t change = 0; change < CHANGES; change++) {
        uint32_t key = (uint32_t)rng_below(&random, KEYS);
        uint32_t position = search(items, index->count, key);
        if (position != NO_ITEM) {
            key_index_remove(index, keys, position);
            items[position] = items[index->count];
        } else if (index->count < CAPACITY) {
            items[index->count] = key;
            key_index_add(index, keys);
        }
        if (rng_one_in(&random, 4))
            cr_assert(agrees(index, keys), "after change %zu", change);
    }
    free(index);
}
