/* What is kept of one entity: its handle, its row, and its edge lists.
 *
 * It is one cache line, with room for two lists: a node's parent and its children, say. While there
 * is only one, a few of its halves may lie in place of the second. More lists spill to the heap,
 * and stay there until it is cleared.
 *
 * The lists are sorted by key, unless there has been room made for so many that they are indexed
 * instead. Whoever's results depend on their order goes through record_list_order(). */
#ifndef ECS_STORAGE_RECORD_H
#define ECS_STORAGE_RECORD_H

#include "ecs/storage/edge_list.h"

#define SPILLED_KEY UINT32_MAX /* which no list has */

enum {
    NEAR_LISTS = 2,
    MOST_SORTED_DOUBLINGS = 6,
    TABLE_ID_BITS = 24,
    MOST_TABLE_ID = (1 << TABLE_ID_BITS) - 1,
};

enum {
    RECORD_ALIVE = 1 << 0,

    /* Marks, which whoever sets them clears again before it returns. */
    RECORD_DOOMED = 1 << 1,
    RECORD_VISITING = 1 << 2,
    RECORD_ABOVE = 1 << 3,
    RECORD_BELOW = 1 << 4,
    RECORD_NEWBORN = 1 << 5,
    RECORD_LISTED = 1 << 6,
};

typedef struct {
    ecs_entity handle;
    union {
        uint32_t row;
        uint32_t next_free; /* of a slot that has been released */
    };
    uint32_t flags : 8;
    uint32_t table : TABLE_ID_BITS;
    union {                         /* its edge lists */
        edge_list near[NEAR_LISTS]; /* those not in use come last, and are zero */
        struct {
            uint32_t key; /* SPILLED_KEY */
            uint32_t count;
            uint8_t doublings; /* of its capacity, from one */
            bool is_on_heap;   /* true, so that it does not look like a wide list */
            edge_list *items;  /* followed, if they are indexed, by a key_index */
        } spilled;
    };
} entity_record;

_Static_assert(sizeof(entity_record) <= CACHE_LINE, "a record is fetched in one piece");
_Static_assert(offsetof(entity_record, near[0].one) + FEW_HALVES * sizeof(half_edge) <=
                   sizeof(entity_record),
               "a wide list fits");

static inline bool record_is(const entity_record *record, unsigned flag)
{
    return (record->flags & flag) != 0;
}

static inline void record_mark(entity_record *record, unsigned flag)
{
    record->flags |= (uint8_t)flag;
}

static inline void record_unmark(entity_record *record, unsigned flag)
{
    record->flags &= (uint8_t)~flag;
}

/* Whether its lists are on the heap. */
static inline bool record_is_spilled(const entity_record *record)
{
    return record->spilled.key == SPILLED_KEY;
}

/* Of the list in the second place, or 0. */
static inline uint32_t record_second_key(const entity_record *record)
{
    return list_is_wide(&record->near[0]) ? 0 : record->near[1].key;
}

static inline edge_list *record_lists(const entity_record *record)
{
    return record_is_spilled(record) ? record->spilled.items : (edge_list *)record->near;
}

static inline size_t record_list_count(const entity_record *record)
{
    size_t near = (size_t)(record->near[0].key != 0) + (record_second_key(record) != 0);
    return record_is_spilled(record) ? record->spilled.count : near;
}

static inline bool record_is_indexed(const entity_record *record)
{
    return record_is_spilled(record) && record->spilled.doublings > MOST_SORTED_DOUBLINGS;
}

/* Parts of what follows, for a record that is indexed. */
RARE_PATH const uint32_t *record_order_indexed(const entity_record *record);
RARE_PATH edge_list *record_find_indexed(const entity_record *record, uint32_t key);

/* A record's lists in the order of their keys. It holds until one is added or dropped. Asking for
 * it may sort an index, which nobody else can tell. */
typedef struct {
    edge_list *lists;
    size_t count;
    const uint32_t *positions; /* NULL if they lie in that order */
} list_order;

ALWAYS_INLINE list_order record_list_order(const entity_record *record)
{
    return (list_order){record_lists(record), record_list_count(record),
                        record_is_indexed(record) ? record_order_indexed(record) : NULL};
}

ALWAYS_INLINE edge_list *list_order_at(list_order order, size_t nth)
{
    return &order.lists[LIKELY(!order.positions) ? nth : order.positions[nth]];
}

/* Goes through them in no particular order. They must not move meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): `list` is a name that it declares
#define RECORD_EACH_LIST(list, record)                                                             \
    for (edge_list *list = record_lists(record), *list##_end = list + record_list_count(record);   \
         list < list##_end; list++)
// NOLINTEND(bugprone-macro-parentheses)

/* The steps of its binary search do not branch on what they find. */
ALWAYS_INLINE edge_list *record_search_lists(const entity_record *record, uint32_t key)
{
    if (record_is_indexed(record))
        return record_find_indexed(record, key);
    edge_list *list = record->spilled.items;
    size_t left = record->spilled.count;
    for (; left > 1; left -= left / 2)
        list += list[left / 2].key <= key ? left / 2 : 0;
    return left > 0 && list->key == key ? list : NULL;
}

/* The record's list with this key, which may be empty, or NULL. */
ALWAYS_INLINE edge_list *record_list(const entity_record *record, uint32_t key)
{
    if (LIKELY(record->near[0].key == key))
        return (edge_list *)&record->near[0];
    if (record_second_key(record) == key)
        return (edge_list *)&record->near[1];
    return record_is_spilled(record) ? record_search_lists(record, key) : NULL;
}

/* The next four are hints about random entities, where a branch on the record's shape would be
 * mispredicted, and would cancel the requests that follow it. They are inlined early, or GCC would
 * drop a call that does nothing but prefetch. */
ALWAYS_INLINE void record_prefetch(const entity_record *record)
{
    __builtin_prefetch(record);
}

/* For a reader of its lists, but not of their halves. */
ALWAYS_INLINE void record_prefetch_spilled(const entity_record *record)
{
    const edge_list *places[] = {record->near, record->spilled.items};
    __builtin_prefetch(places[record_is_spilled(record)]);
}

ALWAYS_INLINE const char *hinted_halves(const edge_list *list)
{
    const void *places[] = {&list->one, list->many};
    return places[list->is_on_heap];
}

/* Asks for what the record points to: its first spilled lists, or else its own lists' halves. */
ALWAYS_INLINE void record_prefetch_lists(const entity_record *record)
{
    _Static_assert(offsetof(entity_record, near[0].many) == offsetof(entity_record, spilled.items),
                   "spilled lists are found as the first list's halves would be");
    const edge_list *last = &record->near[record_second_key(record) != 0];
    __builtin_prefetch(hinted_halves(record->near));
    __builtin_prefetch(hinted_halves(last) + (size_t)CACHE_LINE * record_is_spilled(record));
}

/* Asks for both ends of the halves of the list with this key, or of some other if there is none. */
ALWAYS_INLINE void record_prefetch_halves(const entity_record *record, uint32_t key)
{
    const edge_list *list = record_is_spilled(record)
                                ? record_search_lists(record, key)
                                : &record->near[record_second_key(record) == key];
    if (!list)
        return;
    __builtin_prefetch(hinted_halves(list));
    __builtin_prefetch(hinted_halves(list) + list->count * sizeof(half_edge));
}

/* Adds an empty list, or gives NULL without memory. Both calls move the record's other lists. */
edge_list *record_add_list(list_memory *memory, entity_record *record, uint32_t key);
void record_drop_list(list_memory *memory, entity_record *record, edge_list *list);

/* Makes room for more halves in one of the record's lists. */
ECS_NODISCARD bool record_grow_list(list_memory *memory, entity_record *record, edge_list *list,
                                    size_t extra);

/* Frees its lists, and zeroes it. */
void record_clear(list_memory *memory, entity_record *record);

#endif
