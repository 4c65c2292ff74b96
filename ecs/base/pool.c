#include "ecs/base/pool.h"

#include "ecs/base/free_list.h"

enum {
    FEWEST_BLOCKS = 4,
    MOST_BLOCKS = 256,
};

struct pool_chunk {
    pool_chunk *older;
    size_t size;
};

/* The blocks start at a cache line, so that as few as possible lie across two. */
SIDE_PATH static bool add_chunk(const ecs_allocator *allocator, pool *blocks, size_t size)
{
    size_t count = size_min(size_max(blocks->taken, FEWEST_BLOCKS), MOST_BLOCKS);
    size_t chunk_size = sizeof(pool_chunk) + CACHE_LINE + count * size;
    pool_chunk *chunk = memory_alloc(allocator, chunk_size);
    if (!chunk)
        return false;
    *chunk = (pool_chunk){blocks->chunk, chunk_size};
    blocks->chunk = chunk;
    char *first = (char *)(chunk + 1);
    first += -(uintptr_t)first % CACHE_LINE;
    while (count-- > 0)
        free_list_push(&blocks->first_free, first + count * size, size);
    return true;
}

SIDE_PATH static void free_chunks(const ecs_allocator *allocator, pool *blocks)
{
    for (pool_chunk *chunk; (chunk = blocks->chunk);) {
        blocks->chunk = chunk->older;
        ASAN_UNPOISON_MEMORY_REGION(chunk, chunk->size);
        memory_free(allocator, chunk, chunk->size);
    }
    blocks->first_free = NULL;
}

void *pool_take(const ecs_allocator *allocator, pool *blocks, size_t size)
{
    if (!blocks->first_free && !add_chunk(allocator, blocks, size))
        return NULL;
    blocks->taken++;
    return free_list_pop(&blocks->first_free, size);
}

void pool_give(const ecs_allocator *allocator, pool *blocks, void *block, size_t size)
{
    free_list_push(&blocks->first_free, block, size);
    if (--blocks->taken == 0)
        free_chunks(allocator, blocks);
}
