/* Each block carries its size in front, to compare with the size that its owner remembers. */
#include "tests/support/heap.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum {
    FRESH_BYTE = 0xa5, /* so that nothing can rely on new memory being zero */
};

typedef union {
    size_t size;
    max_align_t alignment;
} block_header;

static bool refuses(test_heap *heap)
{
    if (heap->allocations < heap->fail_from || heap->refusals >= heap->most_refusals)
        return false;
    heap->refusals++;
    return true;
}

static void *allocate(test_heap *heap, size_t size)
{
    block_header *header = malloc(sizeof *header + size);
    cr_assert_not_null(header, "the real heap refused %zu bytes", size);
    header->size = size;
    heap->allocations++;
    heap->blocks++;
    heap->bytes += size;
    return memset(header + 1, FRESH_BYTE, size);
}

static void release(test_heap *heap, block_header *header)
{
    heap->blocks--;
    heap->bytes -= header->size;
    free(header);
}

/* Always moves the block, so that a pointer kept across a resize is caught at once. */
static void *resize(void *context, void *block, size_t old_size, size_t new_size)
{
    test_heap *heap = context;
    block_header *old = block ? (block_header *)block - 1 : NULL;
    size_t true_size = old ? old->size : 0;
    cr_assert_eq(old_size, true_size, "a block of %zu bytes was said to have %zu", true_size,
                 old_size);

    if (new_size > 0 && refuses(heap))
        return NULL;
    void *moved = new_size > 0 ? allocate(heap, new_size) : NULL;
    if (old && moved)
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
    if (old)
        release(heap, old);
    return moved;
}

test_heap *heap_create(void)
{
    test_heap *heap = calloc(1, sizeof *heap);
    cr_assert_not_null(heap);
    heap->allocator = (ecs_allocator){.resize = resize, .context = heap};
    return heap;
}

void heap_destroy(test_heap *heap)
{
    test_heap last = *heap;
    free(heap);
    cr_assert_eq(last.blocks, 0, "%zu bytes leaked in %zu blocks", last.bytes, last.blocks);
}

void heap_fail_after(test_heap *heap, size_t allowed)
{
    heap->fail_from = heap->allocations + allowed;
    heap->refusals = 0;
    heap->most_refusals = SIZE_MAX;
}

void heap_fail_once(test_heap *heap, size_t allowed)
{
    heap_fail_after(heap, allowed);
    heap->most_refusals = 1;
}

bool heap_recover(test_heap *heap)
{
    heap->most_refusals = 0;
    return heap->refusals > 0;
}
