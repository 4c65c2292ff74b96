/* The hash map, as a multimap of numbers and as a set of names. */
#include "ecs/base/map.h"

#include <criterion/criterion.h>

#include "tests/support/heap.h"
#include "tests/support/rng.h"

static size_t count_entries(const hash_map *map, uint64_t key)
{
    size_t count = 0;
    for (map_entry *entry = map_find(map, key); entry; entry = map_find_next(map, entry)) {
        cr_assert_eq(entry->number, key * 3);
        count++;
    }
    return count;
}

static void add(test_heap *heap, hash_map *map, uint64_t key)
{
    cr_assert(map_reserve(&heap->allocator, map, 1));
    map_insert(map, key)->number = key * 3;
}

Test(map, random_insertions_and_removals_agree_with_a_tally)
{
    test_heap *heap = heap_create();
    hash_map map = {0};
    size_t tally[200] = {0};
    rng random = {1};
    for (size_t step = 0; step < 20000; step++) {
        uint64_t key = 1 + rng_below(&random, COUNT_OF(tally) - 1);
        cr_assert_eq(count_entries(&map, key), tally[key]);
        if (tally[key] > 0 && !rng_one_in(&random, 3)) {
            map_remove(&map, map_find(&map, key));
            tally[key]--;
        } else {
            add(heap, &map, key);
            tally[key]++;
        }
    }
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&map, &cursor));)
        tally[entry->key]--;
    for (size_t key = 0; key < COUNT_OF(tally); key++)
        cr_assert_eq(tally[key], 0);
    map_clear(&heap->allocator, &map);
    heap_destroy(heap);
}

Test(map, memory_goes_back_only_on_a_trim_and_failure_loses_nothing)
{
    test_heap *heap = heap_create();
    hash_map map = {0};
    for (uint64_t key = 1; key <= 1000; key++)
        add(heap, &map, key);
    size_t full = heap->bytes;
    for (uint64_t key = 2; key <= 1000; key++)
        map_remove(&map, map_find(&map, key));

    cr_assert_not(map_reserve(&heap->allocator, &map, SIZE_MAX));
    heap_fail_after(heap, 0);
    cr_assert_not(map_reserve(&heap->allocator, &map, 100000));
    map_trim(&heap->allocator, &map);
    cr_assert_eq(heap->bytes, full);

    cr_assert(heap_recover(heap));
    map_trim(&heap->allocator, &map);
    cr_assert_lt(heap->bytes, full / 10);
    cr_assert_eq(count_entries(&map, 1), 1);
    map_clear(&heap->allocator, &map);
    heap_destroy(heap);
}

Test(map, a_name_is_found_by_its_text)
{
    const char stored[] = "ship";
    hash_map names = {0};
    cr_assert_null(map_find_name(&names, "ship"));
    cr_assert(map_reserve(NULL, &names, 1));
    map_insert_name(&names, stored);
    cr_assert_eq(map_find_name(&names, "ship"), stored);
    cr_assert_null(map_find_name(&names, "Ship"));
    map_remove_name(&names, "ship");
    cr_assert_null(map_find_name(&names, "ship"));
    map_clear(NULL, &names);
}
