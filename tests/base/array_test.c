/* The growable array, and sorting. */
#include "ecs/base/array.h"

#include <criterion/criterion.h>

#include "tests/support/heap.h"

Test(array, growth_keeps_the_items_and_is_geometric)
{
    test_heap *heap = heap_create();
    u32_array numbers = {0};
    for (uint32_t i = 0; i < 10000; i++)
        cr_assert(ARRAY_PUSH(&heap->allocator, &numbers, i));
    for (uint32_t i = 0; i < 10000; i++)
        cr_assert_eq(numbers.items[i], i);
    cr_assert_lt(heap->allocations, 25);
    ARRAY_CLEAR(&heap->allocator, &numbers);
    heap_destroy(heap);
}

Test(array, failed_or_absurd_growth_changes_nothing)
{
    test_heap *heap = heap_create();
    u64_array numbers = {0};
    cr_assert(ARRAY_PUSH(&heap->allocator, &numbers, 7));
    size_t capacity = numbers.capacity;

    cr_assert_not(ARRAY_RESERVE(&heap->allocator, &numbers, SIZE_MAX / 8));
    heap_fail_after(heap, 0);
    cr_assert_not(ARRAY_RESERVE(&heap->allocator, &numbers, capacity));
    cr_assert(numbers.count == 1 && numbers.capacity == capacity && numbers.items[0] == 7);
    ARRAY_CLEAR(&heap->allocator, &numbers);
    heap_destroy(heap);
}

Test(array, recycling_keeps_only_small_memory)
{
    u32_array scratch = {0};
    cr_assert(ARRAY_PUSH(NULL, &scratch, 1));
    ARRAY_RECYCLE(NULL, &scratch);
    cr_assert(scratch.count == 0 && scratch.capacity > 0);

    cr_assert(ARRAY_RESERVE(NULL, &scratch, SCRATCH_KEPT_BYTES));
    ARRAY_RECYCLE(NULL, &scratch);
    cr_assert_eq(scratch.capacity, 0);
}

Test(array, short_and_long_lists_are_sorted)
{
    uint32_t items[40];
    for (uint32_t count = 0; count <= COUNT_OF(items); count++) {
        /* 41 is prime, so this visits every number below `count` once. */
        for (uint32_t i = 0; i < count; i++)
            items[i] = (i * 41 + 5) % count;
        u32_sort(items, count);
        for (uint32_t i = 0; i < count; i++)
            cr_assert_eq(items[i], i);
    }
}
