#include "ecs/base/array.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_BYTES = 64,
    SHORT_SORT = 16,
};

static bool set_capacity(const ecs_allocator *allocator, void *items, size_t *capacity,
                         size_t wanted, size_t item_size)
{
    void *block;
    memcpy(&block, items, sizeof block);
    block = memory_resize(allocator, block, *capacity * item_size, wanted * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = wanted;
    return true;
}

SIDE_PATH bool array_grow(const ecs_allocator *allocator, void *items, size_t *capacity,
                          size_t count, size_t extra, size_t item_size)
{
    size_t most = PTRDIFF_MAX / item_size;
    if (extra > most - count)
        return false;
    size_t roomy = size_max(*capacity + *capacity / 2 + 1, SMALLEST_BYTES / item_size);
    size_t kept = SCRATCH_KEPT_BYTES / item_size;
    if (*capacity < kept) /* spare room alone must not make ARRAY_RECYCLE() free it */
        roomy = size_min(roomy, kept);
    size_t grown = size_max(count + extra, size_min(roomy, most));
    return set_capacity(allocator, items, capacity, grown, item_size);
}

void array_shrink(const ecs_allocator *allocator, void *items, size_t *capacity, size_t count,
                  size_t item_size)
{
    if (count < *capacity)
        set_capacity(allocator, items, capacity, count, item_size); /* staying large is harmless */
}

static int compare_u32(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void u32_sort(uint32_t *items, size_t count)
{
    if (count > SHORT_SORT) {
        qsort(items, count, sizeof *items, compare_u32);
        return;
    }
    /* Every spawn sorts a handful of ids, and qsort() would double its cost. */
    for (size_t i = 1; i < count; i++) {
        uint32_t item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1] > item; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

bool u32_sorted_has(const uint32_t *items, size_t count, uint32_t item)
{
    return count > 0 && bsearch(&item, items, count, sizeof *items, compare_u32);
}
