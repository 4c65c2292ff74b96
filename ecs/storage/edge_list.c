#include "ecs/storage/edge_list.h"

#include <string.h>

#include "ecs/base/hash.h"

enum {
    FIRST_SPILL = 4,
    LONGEST_SCAN = 16,
    LARGEST_CAPACITY = 1 << 30,
};

/* Edges are only ever looked up from their source, so lists of sources need no index. */
static bool is_indexed(const edge_list *list)
{
    return list->capacity > LONGEST_SCAN && list_side(list) == SIDE_OUT;
}

static uint32_t *index_of(const edge_list *list)
{
    return (uint32_t *)(list->many + list->capacity);
}

static uint32_t index_mask(const edge_list *list)
{
    return list->capacity * 2 - 1;
}

static size_t index_size(const edge_list *list)
{
    return is_indexed(list) ? (index_mask(list) + (size_t)1) * sizeof(uint32_t) : 0;
}

static size_t block_size(const edge_list *list)
{
    return list->capacity * sizeof(half_edge) + index_size(list);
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

SIDE_PATH static bool resize_for(list_memory *memory, edge_list *list, size_t count)
{
    edge_list resized = *list;
    for (resized.capacity = FIRST_SPILL; resized.capacity < count;)
        resized.capacity *= 2;
    resized.many = resized.capacity == FIRST_SPILL
                       ? pool_take(memory->allocator, &memory->halves, block_size(&resized))
                       : memory_alloc(memory->allocator, block_size(&resized));
    if (!resized.many)
        return false;

    if (list->capacity == 1)
        resized.many[0] = list->one;
    else
        memcpy(resized.many, list->many, list->count * sizeof(half_edge));
    if (is_indexed(&resized)) {
        memset(index_of(&resized), 0xff, index_size(&resized)); /* all NO_POSITION */
        for (uint32_t i = 0; i < resized.count; i++)
            *index_cell(&resized, resized.many[i].other) = i;
    }
    edge_list_clear(memory, list);
    *list = resized;
    return true;
}

bool edge_list_reserve(list_memory *memory, edge_list *list, size_t extra)
{
    if (extra <= list->capacity - list->count)
        return true;
    return extra <= LARGEST_CAPACITY - list->count && resize_for(memory, list, list->count + extra);
}

void edge_list_trim(list_memory *memory, edge_list *list)
{
    if (list->capacity > LONGEST_SCAN && edge_list_is_slack(list))
        resize_for(memory, list, list->count * (size_t)2); /* staying large is harmless */
}

void edge_list_clear(list_memory *memory, edge_list *list)
{
    if (list->capacity == FIRST_SPILL)
        pool_give(memory->allocator, &memory->halves, list->many, block_size(list));
    else if (list->capacity > 1)
        memory_free(memory->allocator, list->many, block_size(list));
    list->count = 0;
    list->capacity = 1;
}

SIDE_PATH static uint32_t find_in_long(const edge_list *list, uint32_t other)
{
    if (is_indexed(list))
        return *index_cell(list, other);
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->many[i].other == other)
            return i;
    }
    return NO_POSITION;
}

/* A bit for each of the first four halves, in use or not, that leads to `other`. */
static uint32_t match_group(const half_edge *halves, uint32_t other)
{
    typedef uint32_t two_halves __attribute__((vector_size(16), aligned(4), may_alias));
    const two_halves *group = (const two_halves *)halves;
    two_halves bits = ((group[0] == other) & (two_halves){1, 0, 2, 0}) |
                      ((group[1] == other) & (two_halves){4, 0, 8, 0});
    return bits[0] | bits[2];
}

static uint32_t first_match(const edge_list *list, uint32_t matches)
{
    return (uint32_t)__builtin_ffs((int)(matches & ((1U << list->count) - 1))) - 1;
}

/* A short list is searched with no early exit, and in few instructions: a branch on what has yet to
 * come from memory would hold up the next call, and so does each step that waits for it. */
uint32_t edge_list_find(const edge_list *list, uint32_t other)
{
    if (list->capacity == FIRST_SPILL)
        return first_match(list, match_group(list->many, other));
    if (list->capacity == 1)
        return list->count == 1 && list->one.other == other ? 0 : NO_POSITION;
    if (list->capacity > LONGEST_SCAN)
        return find_in_long(list, other);
    uint32_t matches = 0;
    for (uint32_t i = 0; i < list->count; i += FIRST_SPILL)
        matches |= match_group(list->many + i, other) << i;
    return first_match(list, matches);
}

void edge_list_insert(edge_list *list, uint32_t position, half_edge half)
{
    ECS_ASSERT(position <= list->count && list->count < list->capacity);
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
}

void edge_list_truncate(edge_list *list, uint32_t count)
{
    while (is_indexed(list) && list->count > count)
        edge_list_remove(list, list->count - 1);
    list->count = count;
}
