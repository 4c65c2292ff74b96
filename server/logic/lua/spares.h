/* Small blocks that Lua has freed, kept for its next tables. The collector frees them in hundreds,
 * which is more than malloc() keeps at hand.
 *
 * A spare does not count against the heap's budget, so a script meets its limit just where it would
 * without them. Start from zero. */
#ifndef SERVER_LOGIC_LUA_SPARES_H
#define SERVER_LOGIC_LUA_SPARES_H

#include "protocol/budget.h"

enum {
    LARGEST_SPARE = 128,
    MOST_SPARE_BYTES = 64 * 1024,
};

typedef struct {
    void *by_size[LARGEST_SPARE / sizeof(void *)]; /* see ecs/base/free_list.h */
    size_t bytes;
} spare_blocks;

/* As the resize() of the heap's allocator. */
void *spares_resize(spare_blocks *spares, memory_budget *heap, void *block, size_t old_size,
                    size_t new_size);
void spares_clear(spare_blocks *spares);

#endif
