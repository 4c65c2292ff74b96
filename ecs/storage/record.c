#include "ecs/storage/record.h"

#include <string.h>

static size_t spill_capacity(const entity_record *record)
{
    return (size_t)FIRST_LISTS_SPILLED << record->spill_doublings;
}

static void free_spilled(list_memory *memory, const entity_record *record)
{
    size_t size = spill_capacity(record) * sizeof(edge_list);
    if (record->spill_doublings == 0)
        pool_give(memory->allocator, &memory->lists, record->spilled.items, size);
    else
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

static bool spill(list_memory *memory, entity_record *record)
{
    edge_list *lists =
        pool_take(memory->allocator, &memory->lists, FIRST_LISTS_SPILLED * sizeof *lists);
    if (!lists)
        return false;
    lists[0] = record->only;
    record->spilled.key = SPILLED_KEY;
    record->spilled.items = lists;
    record->spilled.count = 1;
    record->spilled.grown = list_halves(lists);
    return true;
}

static bool make_room_for_list(list_memory *memory, entity_record *record)
{
    if (!record_is_spilled(record))
        return spill(memory, record);
    if (record->spilled.count < spill_capacity(record))
        return true;
    size_t size = spill_capacity(record) * sizeof(edge_list);
    edge_list *lists = memory_alloc(memory->allocator, size * 2);
    if (!lists)
        return false;
    memcpy(lists, record->spilled.items, size);
    free_spilled(memory, record);
    record->spilled.items = lists;
    record->spill_doublings++;
    return true;
}

edge_list *record_add_list(list_memory *memory, entity_record *record, uint32_t key)
{
    edge_list *list = &record->only;
    if (record_is_spilled(record) || list->key != 0) {
        if (!make_room_for_list(memory, record))
            return NULL;
        size_t position = list_position(record, key);
        list = &record->spilled.items[position];
        memmove(list + 1, list, (record->spilled.count++ - position) * sizeof *list);
    }
    *list = (edge_list){.key = key, .capacity = 1};
    return list;
}

void record_drop_list(list_memory *memory, entity_record *record, edge_list *list)
{
    edge_list_clear(memory, list);
    if (!record_is_spilled(record)) {
        list->key = 0;
        return;
    }
    const edge_list *end = record->spilled.items + --record->spilled.count;
    memmove(list, list + 1, (size_t)(end - list) * sizeof *list);
}

bool record_grow_list(list_memory *memory, entity_record *record, edge_list *list, size_t extra)
{
    if (!edge_list_reserve(memory, list, extra))
        return false;
    if (record_is_spilled(record) && list->capacity > 1)
        record->spilled.grown = list->many;
    return true;
}

void record_clear(list_memory *memory, entity_record *record)
{
    RECORD_EACH_LIST (list, record)
        edge_list_clear(memory, list);
    if (record_is_spilled(record))
        free_spilled(memory, record);
    *record = (entity_record){0};
}
