/* Many small blocks of one size, packed together, and quicker to take and give back than the
 * allocator's. It starts zeroed, and keeps its memory for reuse until no block is out. */
#ifndef ECS_BASE_POOL_H
#define ECS_BASE_POOL_H

#include "ecs/base/memory.h"

typedef struct pool_chunk pool_chunk;

typedef struct {
    pool_chunk *chunk; /* the newest */
    void *first_free;  /* see free_list.h */
    size_t taken;
} pool;

/* `size` is a multiple of 8, and the same in every call. Failure gives NULL. */
ECS_NODISCARD void *pool_take(const ecs_allocator *allocator, pool *blocks, size_t size);
void pool_give(const ecs_allocator *allocator, pool *blocks, void *block, size_t size);

#endif
