/* A stack of free blocks of one size, each of which begins with a pointer to the next. They are
 * poisoned meanwhile, so that AddressSanitizer reports their use as it would after free(). */
#ifndef ECS_BASE_FREE_LIST_H
#define ECS_BASE_FREE_LIST_H

#include <stddef.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(block, size) ((void)(block), (void)(size))
#endif

static inline void free_list_push(void **first, void *block, size_t size)
{
    *(void **)block = *first;
    *first = block;
    ASAN_POISON_MEMORY_REGION(block, size);
}

/* The list is not empty. */
static inline void *free_list_pop(void **first, size_t size)
{
    void *block = *first;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    *first = *(void **)block;
    return block;
}

#endif
