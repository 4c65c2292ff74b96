/* One entity's edges of one relation, on one side.
 *
 * An edge is two halves, one in each end's list, and each knows where its twin is, or nearly, so
 * removal costs the same at any degree. A single half is kept inline, and so are a few more if the
 * list's owner has the room after it; see record.h. In a short list of targets the spare room leads
 * to NO_SLOT, so that a search need not mind the count. A long one is followed in memory by a hash
 * index of its positions. Only edge_list_trim() gives memory back. */
#ifndef ECS_STORAGE_EDGE_LIST_H
#define ECS_STORAGE_EDGE_LIST_H

#include "ecs/base/pool.h"

#define NO_SLOT UINT32_MAX
#define NO_POSITION UINT32_MAX

enum {
    FEW_DOUBLINGS = 2,
    FEW_HALVES = 1 << FEW_DOUBLINGS, /* the next capacity after one */
};

typedef enum {
    SIDE_OUT, /* lists targets; a symmetric relation has only this side */
    SIDE_IN,  /* lists sources */
} edge_side;

typedef struct {
    uint32_t other; /* the slot of the entity at the other end */
    uint32_t twin;  /* the other half's position in that entity's list; see graph_find_twin() */
} half_edge;

typedef struct {
    uint32_t key; /* see list_key() */
    uint32_t count;
    uint8_t doublings; /* of its capacity, from one */
    bool is_on_heap;
    uint32_t roster; /* the owner's position in the relation's roster for this side */
    union {
        half_edge one;
        half_edge *many;
    };
} edge_list;

/* Where lists get their memory. Most need only the smallest blocks, which are pooled. */
typedef struct {
    const ecs_allocator *allocator;
    pool halves; /* a list's first spill */
    pool lists;  /* a record's */
} list_memory;

/* Whether list_key() can take this id. The first key and the last mean other things. */
static inline bool can_have_lists(ecs_id relation)
{
    return relation > 0 && relation < UINT32_MAX >> 1;
}

static inline uint32_t list_key(ecs_id relation, edge_side side)
{
    return relation << 1 | (uint32_t)side;
}

static inline ecs_id list_relation(const edge_list *list)
{
    return list->key >> 1;
}

static inline edge_side list_side(const edge_list *list)
{
    return (edge_side)(list->key & 1);
}

static inline uint32_t list_capacity(const edge_list *list)
{
    return 1U << list->doublings;
}

static inline half_edge *list_halves(const edge_list *list)
{
    return list->is_on_heap ? list->many : (void *)((char *)list + offsetof(edge_list, one));
}

/* Whether it has spread into the room after it. */
static inline bool list_is_wide(const edge_list *list)
{
    return !list->is_on_heap && list->doublings > 0;
}

/* The list is not empty. */
static inline half_edge list_last(const edge_list *list)
{
    return list_halves(list)[list->count - 1];
}

/* Whether edge_list_trim() has work to do, or the list is empty. */
static inline bool edge_list_is_slack(const edge_list *list)
{
    return list->count * (size_t)8 <= list_capacity(list);
}

/* Asks for the first few cache lines of halves. The processor follows a longer list by itself. */
ALWAYS_INLINE void edge_list_prefetch(const edge_list *list)
{
    enum {
        MOST_HALVES = 64
    };
    const half_edge *halves = list_halves(list);
    size_t count = size_min(list->count, MOST_HALVES);
    for (size_t i = 0; i < count; i += CACHE_LINE / sizeof *halves)
        __builtin_prefetch(halves + i);
    __builtin_prefetch((const char *)(halves + count) - 1); /* they need not start a line */
}

/* Spreads a list of capacity one into the room after it, which its owner has made sure of. */
void edge_list_widen(edge_list *list);

/* Moves its halves to a new block with room for `count`. Gives false without memory. */
bool edge_list_move_to_heap(list_memory *memory, edge_list *list, size_t count);
void edge_list_trim(list_memory *memory, edge_list *list);
void edge_list_clear(list_memory *memory, edge_list *list);

/* In a list of targets: the position of the half that leads to `other`, or NO_POSITION. `other`
 * is not NO_SLOT, which the spare room would match. */
uint32_t edge_list_find(const edge_list *list, uint32_t other);
bool edge_list_has(const edge_list *list, uint32_t other);

/* Whether its spare room is as it should be. */
bool edge_list_is_padded(const edge_list *list);

/* Removal fills the gap with the last half; insertion is its exact inverse. The caller sees to the
 * twin of the half that moves. */
void edge_list_insert(edge_list *list, uint32_t position, half_edge half);
void edge_list_remove(edge_list *list, uint32_t position);
void edge_list_truncate(edge_list *list, uint32_t count);

#endif
