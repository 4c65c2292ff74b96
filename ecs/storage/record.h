/* What is kept of one entity: its handle, its row, and its edge lists.
 *
 * A single list lies in the record. More spill to the heap, and stay there until it is cleared. */
#ifndef ECS_STORAGE_RECORD_H
#define ECS_STORAGE_RECORD_H

#include "ecs/storage/edge_list.h"

#define SPILLED_KEY UINT32_MAX /* which no list has */

enum {
    FIRST_LISTS_SPILLED = 2,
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
    uint32_t next; /* in its bucket, or among the free slots */
    uint32_t table;
    uint32_t row;
    uint16_t flags;
    uint16_t spill_doublings; /* how often the room for its spilled lists has doubled */
    union {                   /* its edge lists, sorted by key */
        edge_list only;       /* its key is 0 if there is none */
        struct {
            uint32_t key; /* SPILLED_KEY */
            uint32_t count;
            const void *grown; /* the halves that last grew; only a hint, which may dangle */
            edge_list *items;
        } spilled;
    };
} entity_record;

static inline bool record_is(const entity_record *record, unsigned flag)
{
    return (record->flags & flag) != 0;
}

static inline void record_mark(entity_record *record, unsigned flag)
{
    record->flags |= (uint16_t)flag;
}

static inline void record_unmark(entity_record *record, unsigned flag)
{
    record->flags &= (uint16_t)~flag;
}

/* Whether its lists are on the heap. */
static inline bool record_is_spilled(const entity_record *record)
{
    return record->spilled.key == SPILLED_KEY;
}

static inline edge_list *record_lists(const entity_record *record)
{
    return record_is_spilled(record) ? record->spilled.items : (edge_list *)&record->only;
}

static inline size_t record_list_count(const entity_record *record)
{
    return record_is_spilled(record) ? record->spilled.count : record->only.key != 0;
}

/* The lists must not move meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): `list` is a name that it declares
#define RECORD_EACH_LIST(list, record)                                                             \
    for (edge_list *list = record_lists(record), *list##_end = list + record_list_count(record);   \
         list < list##_end; list++)
// NOLINTEND(bugprone-macro-parentheses)

/* A binary search whose steps do not branch on what they find. */
ALWAYS_INLINE edge_list *record_search_lists(const entity_record *record, uint32_t key)
{
    edge_list *list = record->spilled.items;
    size_t left = record->spilled.count;
    for (; left > 1; left -= left / 2)
        list += list[left / 2].key <= key ? left / 2 : 0;
    return left > 0 && list->key == key ? list : NULL;
}

/* The record's list with this key, which may be empty, or NULL. */
ALWAYS_INLINE edge_list *record_list(const entity_record *record, uint32_t key)
{
    if (record->only.key == key)
        return (edge_list *)&record->only;
    return record_is_spilled(record) ? record_search_lists(record, key) : NULL;
}

/* These are inlined early, or GCC would drop a call that does nothing but prefetch. */
ALWAYS_INLINE void record_prefetch(const entity_record *record)
{
    __builtin_prefetch(record);
    __builtin_prefetch((const char *)(record + 1) - 1);
}

/* Asks for what the record points to: its only list's halves, or else its lists. */
ALWAYS_INLINE void record_prefetch_lists(const entity_record *record)
{
    _Static_assert(offsetof(entity_record, only.many) == offsetof(entity_record, spilled.items),
                   "one load serves both, and asking for what is no pointer is harmless");
    __builtin_prefetch(record->spilled.items);
}

/* The next three are for hints about random entities, where a branch on the record's shape would
 * be mispredicted, and would cancel the requests that follow it. */
ALWAYS_INLINE const edge_list *record_first_list(const entity_record *record)
{
    const edge_list *places[] = {&record->only, record->spilled.items};
    return places[record_is_spilled(record)];
}

ALWAYS_INLINE void record_prefetch_first_lists(const entity_record *record)
{
    const char *lists = (const char *)record_first_list(record);
    __builtin_prefetch(lists);
    __builtin_prefetch(lists + 2 * sizeof(edge_list) - 1);
}

/* Asks for both ends of the halves of the list with this key, or of some other if there is none. */
ALWAYS_INLINE void record_prefetch_halves(const entity_record *record, uint32_t key)
{
    const edge_list *list = record_first_list(record);
    size_t left = record->spilled.count & -(uint32_t)record_is_spilled(record);
    for (; left > 2; left -= left / 2)
        list += list[left / 2].key <= key ? left / 2 : 0;
    list += left / 2 & -(size_t)(list[left / 2].key <= key);
    const half_edge *places[] = {&list->one, list->many};
    __builtin_prefetch(places[list->capacity > 1]);
    __builtin_prefetch(places[list->capacity > 1] + list->count);
}

/* Asks for a spilled record's first lists together with the halves that are most likely to be
 * wanted, which would otherwise be known only once the lists had come. */
ALWAYS_INLINE void record_prefetch_spill(const entity_record *record)
{
    if (!record_is_spilled(record))
        return;
    __builtin_prefetch(record->spilled.items);
    __builtin_prefetch((const char *)(record->spilled.items + FIRST_LISTS_SPILLED) - 1);
    __builtin_prefetch(record->spilled.grown);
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
