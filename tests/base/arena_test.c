/* The arena: stable, aligned allocations that are freed together. */
#include "ecs/base/arena.h"

#include <criterion/criterion.h>

#include "tests/support/heap.h"

Test(arena, allocations_are_aligned_and_never_move)
{
    test_heap *heap = heap_create();
    arena memory = {.allocator = &heap->allocator};
    const size_t *copies[2000];
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        cr_assert_not_null(arena_alloc(&memory, i % 97));
        copies[i] = arena_copy(&memory, &i, sizeof i);
        cr_assert_eq((uintptr_t)copies[i] % sizeof(double), 0);
    }
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        cr_assert_eq(*copies[i], i);
    arena_clear(&memory);
    heap_destroy(heap);
}

Test(arena, rewinding_frees_only_what_came_later)
{
    test_heap *heap = heap_create();
    arena memory = {.allocator = &heap->allocator};
    const char *kept = arena_copy_text(&memory, "kept and cut", 4);
    size_t mark = memory.used;
    size_t bytes = heap->bytes;

    cr_assert_not_null(arena_alloc(&memory, 1000000));
    arena_rewind(&memory, mark);
    cr_assert_eq(heap->bytes, bytes);
    cr_assert_str_eq(arena_copy_text(&memory, "later", 5), "later");
    cr_assert_str_eq(kept, "kept");
    arena_clear(&memory);
    heap_destroy(heap);
}

Test(arena, a_small_first_block_is_reused_and_a_large_one_is_not_kept)
{
    test_heap *heap = heap_create();
    arena memory = {.allocator = &heap->allocator};
    cr_assert_not_null(arena_alloc(&memory, 1000000));
    arena_rewind(&memory, 0);
    cr_assert_eq(heap->blocks, 0);

    void *first = arena_alloc(&memory, 8);
    arena_rewind(&memory, 0);
    heap_fail_after(heap, 0);
    cr_assert_eq(arena_alloc(&memory, 8), first);
    cr_assert_null(arena_alloc(&memory, 1000000));
    cr_assert_null(arena_alloc(&memory, SIZE_MAX));
    arena_clear(&memory);
    heap_destroy(heap);
}
