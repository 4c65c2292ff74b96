#include "ecs/storage/edge_list.h"

#include <string.h>

#include "ecs/base/hash.h"

enum {
    LONGEST_SCAN = 16,
    LARGEST_CAPACITY = 1 << 30,
};

/* Edges are only ever looked up from their source, so lists of sources are neither of these. */
static bool is_scanned(const edge_list *list)
{
    return list->doublings > 0 && list_capacity(list) <= LONGEST_SCAN &&
           list_side(list) == SIDE_OUT;
}

static bool is_indexed(const edge_list *list)
{
    return list_side(list) == SIDE_OUT && list_capacity(list) > LONGEST_SCAN;
}

static uint32_t *index_of(const edge_list *list)
{
    return (uint32_t *)(list->many + list_capacity(list));
}

static uint32_t index_mask(const edge_list *list)
{
    return list_capacity(list) * 2 - 1;
}

static size_t index_size(const edge_list *list)
{
    return is_indexed(list) ? (index_mask(list) + (size_t)1) * sizeof(uint32_t) : 0;
}

static size_t block_size(const edge_list *list)
{
    return list_capacity(list) * sizeof(half_edge) + index_size(list);
}

static uint32_t home_of(const edge_list *list, uint32_t other)
{
    return (uint32_t)hash_mix(other) & index_mask(list);
}

/* The index cell that holds the position of `other`, or the empty one where it belongs. */
SIDE_PATH static uint32_t *index_cell(const edge_list *list, uint32_t other)
{
    uint32_t *index = index_of(list);
    uint32_t at = home_of(list, other);
    while (index[at] != NO_POSITION && list->many[index[at]].other != other)
        at = (at + 1) & index_mask(list);
    return &index[at];
}

SIDE_PATH static void index_forget(const edge_list *list, uint32_t other)
{
    uint32_t *index = index_of(list);
    uint32_t mask = index_mask(list);
    uint32_t hole = (uint32_t)(index_cell(list, other) - index);
    for (uint32_t at = (hole + 1) & mask; index[at] != NO_POSITION; at = (at + 1) & mask) {
        uint32_t home = home_of(list, list->many[index[at]].other);
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            index[hole] = index[at];
            hole = at;
        }
    }
    index[hole] = NO_POSITION;
}

static void place(edge_list *list, uint32_t position, half_edge half)
{
    if (is_indexed(list))
        *index_cell(list, half.other) = position;
    list_halves(list)[position] = half;
}

static void pad(const edge_list *list)
{
    for (uint32_t i = list->count; is_scanned(list) && i < list_capacity(list); i++)
        list_halves(list)[i].other = NO_SLOT;
}

void edge_list_widen(edge_list *list)
{
    list->doublings = FEW_DOUBLINGS;
    pad(list);
}

SIDE_PATH bool edge_list_move_to_heap(list_memory *memory, edge_list *list, size_t count)
{
    if (count > LARGEST_CAPACITY)
        return false;
    edge_list resized = *list;
    resized.is_on_heap = true;
    for (resized.doublings = FEW_DOUBLINGS; list_capacity(&resized) < count;)
        resized.doublings++;
    resized.many = resized.doublings == FEW_DOUBLINGS
                       ? pool_take(memory->allocator, &memory->halves, block_size(&resized))
                       : memory_alloc(memory->allocator, block_size(&resized));
    if (!resized.many)
        return false;

    memcpy(resized.many, list_halves(list), list->count * sizeof(half_edge));
    pad(&resized);
    if (is_indexed(&resized)) {
        memset(index_of(&resized), 0xff, index_size(&resized)); /* all NO_POSITION */
        for (uint32_t i = 0; i < resized.count; i++)
            *index_cell(&resized, resized.many[i].other) = i;
    }
    edge_list_clear(memory, list);
    *list = resized;
    return true;
}

void edge_list_trim(list_memory *memory, edge_list *list)
{
    if (list_capacity(list) > LONGEST_SCAN && edge_list_is_slack(list))
        edge_list_move_to_heap(memory, list,
                               list->count * (size_t)2); /* staying large is harmless */
}

void edge_list_clear(list_memory *memory, edge_list *list)
{
    if (list->is_on_heap && list->doublings == FEW_DOUBLINGS)
        pool_give(memory->allocator, &memory->halves, list->many, block_size(list));
    else if (list->is_on_heap)
        memory_free(memory->allocator, list->many, block_size(list));
    list->count = 0;
    list->doublings = 0;
    list->is_on_heap = false;
}

typedef uint32_t four_words __attribute__((vector_size(16), aligned(4), may_alias));

/* All ones for each of four halves that leads to `other`. */
static four_words match_group(const half_edge *halves, uint32_t other)
{
    const four_words *pairs = (const four_words *)halves;
    return (four_words)(__builtin_shufflevector(pairs[0], pairs[1], 0, 2, 4, 6) == other);
}

static uint64_t fold(four_words words)
{
    typedef uint64_t two_long_words __attribute__((vector_size(16)));
    return ((two_long_words)words)[0] | ((two_long_words)words)[1];
}

/* A short list is searched with no early exit, and in few instructions: a branch on what has yet to
 * come from memory would hold up the next call, and so does each step that waits for it. */
uint32_t edge_list_find(const edge_list *list, uint32_t other)
{
    if (list->doublings == 0)
        return list->count == 1 && list->one.other == other ? 0 : NO_POSITION;
    if (is_indexed(list))
        return *index_cell(list, other);
    four_words ordinals = {0};
    for (uint32_t first = 0; first < list->count; first += FEW_HALVES)
        ordinals |=
            match_group(list_halves(list) + first, other) & ((four_words){1, 2, 3, 4} + first);
    return (uint32_t)(fold(ordinals) | fold(ordinals) >> 32) - 1;
}

bool edge_list_has(const edge_list *list, uint32_t other)
{
    if (LIKELY(list->doublings == FEW_DOUBLINGS))
        return fold(match_group(list_halves(list), other)) != 0;
    return edge_list_find(list, other) != NO_POSITION;
}

bool edge_list_is_padded(const edge_list *list)
{
    for (uint32_t i = list->count; is_scanned(list) && i < list_capacity(list); i++) {
        if (list_halves(list)[i].other != NO_SLOT)
            return false;
    }
    return true;
}

void edge_list_insert(edge_list *list, uint32_t position, half_edge half)
{
    ECS_ASSERT(position <= list->count && list->count < list_capacity(list));
    if (position < list->count)
        place(list, list->count, list_halves(list)[position]);
    place(list, position, half);
    list->count++;
}

void edge_list_remove(edge_list *list, uint32_t position)
{
    if (is_indexed(list))
        index_forget(list, list->many[position].other);
    list->count--;
    if (position < list->count)
        place(list, position, list_halves(list)[list->count]);
    list_halves(list)[list->count].other = NO_SLOT;
}

void edge_list_truncate(edge_list *list, uint32_t count)
{
    while (list_side(list) == SIDE_OUT && list->count > count)
        edge_list_remove(list, list->count - 1);
    list->count = count;
}
