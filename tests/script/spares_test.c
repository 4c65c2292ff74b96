/* The blocks that are kept for Lua's next tables. */
#include <criterion/criterion.h>

#include "ecs/base/free_list.h"
#include "server/logic/lua/spares.h"

enum {
    TABLE = 56,
};

typedef struct {
    spare_blocks spares;
    memory_budget budget;
} test_heap;

static void open_heap(test_heap *heap, size_t limit)
{
    heap->spares = (spare_blocks){0};
    budget_init(&heap->budget, limit);
    heap->budget.is_enforced = true;
}

static void *resize(test_heap *heap, void *block, size_t old_size, size_t new_size)
{
    return spares_resize(&heap->spares, &heap->budget, block, old_size, new_size);
}

Test(spares, a_block_is_used_again_only_for_its_own_size_and_within_the_limit)
{
    test_heap heap;
    open_heap(&heap, 2 * TABLE - 1);
    void *table = resize(&heap, NULL, 0, TABLE);
    cr_assert_null(resize(&heap, table, TABLE, 0));
    cr_assert_eq(heap.budget.used, 0);

    void *larger = resize(&heap, NULL, 0, TABLE + 8);
    cr_assert(larger && larger != table);
    cr_assert_null(resize(&heap, NULL, 0, TABLE));
    larger = resize(&heap, larger, TABLE + 8, 1);
    cr_assert_eq(resize(&heap, NULL, 0, TABLE), table);
    cr_assert_eq(heap.budget.used, TABLE + 1);

    resize(&heap, larger, 1, 0);
    resize(&heap, table, TABLE, 0);
    spares_clear(&heap.spares);
}

#ifdef __SANITIZE_ADDRESS__
Test(spares, a_block_is_poisoned_while_it_is_kept)
{
    test_heap heap;
    open_heap(&heap, SIZE_MAX);
    char *table = resize(&heap, NULL, 0, TABLE);
    resize(&heap, table, TABLE, 0);
    cr_assert(__asan_address_is_poisoned(table) && __asan_address_is_poisoned(table + TABLE - 1));
    cr_assert_eq(resize(&heap, NULL, 0, TABLE), table);
    cr_assert_null(__asan_region_is_poisoned(table, TABLE));
    resize(&heap, table, TABLE, 0);
    spares_clear(&heap.spares);
}
#endif

Test(spares, only_so_much_is_kept)
{
    static void *tables[2 * MOST_SPARE_BYTES / TABLE];
    size_t count = sizeof tables / sizeof *tables;
    test_heap heap;
    open_heap(&heap, SIZE_MAX);
    for (size_t i = 0; i < count; i++)
        tables[i] = resize(&heap, NULL, 0, TABLE);
    for (size_t i = 0; i < count; i++)
        resize(&heap, tables[i], TABLE, 0);
    cr_assert_eq(heap.budget.used, 0);
    cr_assert_eq(heap.spares.bytes, MOST_SPARE_BYTES - MOST_SPARE_BYTES % TABLE);
    spares_clear(&heap.spares);
    cr_assert_eq(heap.spares.bytes, 0);
}
