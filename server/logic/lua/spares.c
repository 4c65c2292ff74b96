#include "server/logic/lua/spares.h"

#include <stdlib.h>

#include "ecs/base/free_list.h"
#include "ecs/base/memory.h"

/* NULL for a size that is not kept. */
static void **list_for(spare_blocks *spares, size_t size)
{
    bool is_kept = size > 0 && size <= LARGEST_SPARE && size % sizeof(void *) == 0;
    return is_kept ? &spares->by_size[size / sizeof(void *) - 1] : NULL;
}

void *spares_resize(spare_blocks *spares, memory_budget *heap, void *block, size_t old_size,
                    size_t new_size)
{
    void **list = list_for(spares, block ? old_size : new_size);
    if (list && !block && *list && heap->used + new_size <= heap->limit) {
        heap->used += new_size;
        spares->bytes -= new_size;
        return free_list_pop(list, new_size);
    }
    if (list && block && new_size == 0 && spares->bytes + old_size <= MOST_SPARE_BYTES) {
        heap->used -= old_size;
        spares->bytes += old_size;
        free_list_push(list, block, old_size);
        return NULL;
    }
    if (!block && new_size == 0) /* as for a table that has no array */
        return NULL;
    return heap->allocator.resize(heap->allocator.context, block, old_size, new_size);
}

void spares_clear(spare_blocks *spares)
{
    for (size_t i = 0; i < COUNT_OF(spares->by_size); i++) {
        while (spares->by_size[i])
            free(free_list_pop(&spares->by_size[i], (i + 1) * sizeof(void *)));
    }
    spares->bytes = 0;
}
