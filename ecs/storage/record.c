#include "ecs/storage/record.h"

#include <string.h>

#include "ecs/storage/key_index.h"

enum {
    FIRST_LISTS_SPILLED = 2 * NEAR_LISTS,
};

static size_t room_for_lists(const entity_record *record)
{
    return record_is_spilled(record) ? (size_t)1 << record->spilled.doublings : NEAR_LISTS;
}

static size_t spilled_bytes(size_t room)
{
    bool is_indexed = room > (size_t)1 << MOST_SORTED_DOUBLINGS;
    return room * sizeof(edge_list) + (is_indexed ? key_index_bytes(room) : 0);
}

static key_index *record_index(const entity_record *record)
{
    return (key_index *)(void *)(record->spilled.items + room_for_lists(record));
}

static key_array record_keys(const entity_record *record)
{
    return (key_array){&record->spilled.items->key, sizeof(edge_list)};
}

const uint32_t *record_order_indexed(const entity_record *record)
{
    return key_index_order(record_index(record), record_keys(record));
}

HOT_PATH edge_list *record_find_indexed(const entity_record *record, uint32_t key)
{
    uint32_t position = key_index_find(record_index(record), record_keys(record), key);
    return position == NO_ITEM ? NULL : &record->spilled.items[position];
}

static void free_spilled(list_memory *memory, const entity_record *record)
{
    size_t size = spilled_bytes(room_for_lists(record));
    if (room_for_lists(record) == FIRST_LISTS_SPILLED)
        pool_give(memory->allocator, &memory->lists, record->spilled.items, size);
    else if (record_is_spilled(record))
        memory_free(memory->allocator, record->spilled.items, size);
}

/* The position of the first list whose key is not below `key`. */
static size_t list_position(const entity_record *record, uint32_t key)
{
    const edge_list *lists = record_lists(record);
    size_t low = 0;
    for (size_t high = record_list_count(record); low < high;) {
        size_t middle = (low + high) / 2;
        if (lists[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Moves lists that have filled their room to twice as much. */
SIDE_PATH static bool spill(list_memory *memory, entity_record *record)
{
    uint32_t count = (uint32_t)room_for_lists(record);
    size_t size = spilled_bytes((size_t)count * 2);
    edge_list *lists = count == NEAR_LISTS ? pool_take(memory->allocator, &memory->lists, size)
                                           : memory_alloc(memory->allocator, size);
    if (!lists)
        return false;
    memcpy(lists, record_lists(record), count * sizeof *lists);
    free_spilled(memory, record);
    record->near[1] = (edge_list){0};
    record->spilled.key = SPILLED_KEY;
    record->spilled.count = count;
    record->spilled.doublings = (uint8_t)__builtin_ctz(count * 2);
    record->spilled.is_on_heap = true;
    record->spilled.items = lists;
    if (record_is_indexed(record))
        key_index_init(record_index(record), record_keys(record), count, count * 2);
    return true;
}

/* Moves a list's halves to a block with room for `count`. */
static bool move_halves(list_memory *memory, entity_record *record, edge_list *list, size_t count)
{
    bool was_wide = list_is_wide(list);
    if (!edge_list_move_to_heap(memory, list, count))
        return false;
    if (was_wide)
        memset(&record->near[1], 0, sizeof *list);
    return true;
}

bool record_grow_list(list_memory *memory, entity_record *record, edge_list *list, size_t extra)
{
    size_t count = list->count + extra;
    if (count <= list_capacity(list))
        return true;
    if (count > FEW_HALVES || list != record->near || record->near[1].key != 0)
        return move_halves(memory, record, list, count);
    edge_list_widen(list);
    return true;
}

RARE_PATH static edge_list *add_indexed(entity_record *record, uint32_t key)
{
    edge_list *list = &record->spilled.items[record->spilled.count++];
    *list = (edge_list){.key = key};
    key_index_add(record_index(record), record_keys(record));
    return list;
}

edge_list *record_add_list(list_memory *memory, entity_record *record, uint32_t key)
{
    if (list_is_wide(record->near) && !move_halves(memory, record, record->near, FEW_HALVES))
        return NULL;
    size_t count = record_list_count(record);
    if (count == room_for_lists(record) && !spill(memory, record))
        return NULL;
    if (record_is_indexed(record))
        return add_indexed(record, key);
    size_t position = list_position(record, key);
    edge_list *list = record_lists(record) + position;
    if (record_is_spilled(record))
        record->spilled.count++;
    if (position < count)
        memmove(list + 1, list, (count - position) * sizeof *list);
    *list = (edge_list){.key = key};
    return list;
}

RARE_PATH static void drop_indexed(list_memory *memory, entity_record *record, edge_list *list)
{
    edge_list *lists = record->spilled.items;
    key_index_remove(record_index(record), record_keys(record), (uint32_t)(list - lists));
    edge_list_clear(memory, list);
    edge_list *last = &lists[--record->spilled.count];
    *list = *last;
    *last = (edge_list){0}; /* likely_parent() reads the first even if there are none */
}

void record_drop_list(list_memory *memory, entity_record *record, edge_list *list)
{
    if (record_is_indexed(record)) {
        drop_indexed(memory, record, list);
        return;
    }
    edge_list *last = record_lists(record) + record_list_count(record) - 1;
    if (record_is_spilled(record))
        record->spilled.count--;
    else if (last == record->near)
        memset(&record->near[1], 0, sizeof *list); /* it may have been wide */
    edge_list_clear(memory, list);
    if (list < last)
        memmove(list, list + 1, (size_t)(last - list) * sizeof *list);
    *last = (edge_list){0};
}

void record_clear(list_memory *memory, entity_record *record)
{
    RECORD_EACH_LIST (list, record)
        edge_list_clear(memory, list);
    free_spilled(memory, record);
    *record = (entity_record){0};
}
