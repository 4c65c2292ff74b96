#include "ecs/storage/entity_index.h"

#include <string.h>

enum {
    FEWEST_BUCKET_BITS = 4,
    BUCKET_AND_LINK = 2 * sizeof(uint32_t),
    RECORDS_AHEAD = 16,
};

static size_t bucket_count(const entity_index *index)
{
    return index->buckets ? (size_t)1 << index->bucket_bits : 0;
}

static void chain(entity_index *index, uint32_t slot)
{
    uint32_t *bucket = bucket_of(index, record_at(index, slot)->handle);
    *link_of(index, slot) = *bucket;
    *bucket = slot;
}

static void unchain(entity_index *index, uint32_t slot)
{
    uint32_t *link = bucket_of(index, record_at(index, slot)->handle);
    while (*link != slot)
        link = link_of(index, *link);
    *link = *link_of(index, slot);
}

static bool can_live_at_home(ecs_entity handle, uint32_t slot)
{
    return LIKELY(home_slot(handle) == slot && home_stamp(handle) <= UINT8_MAX);
}

/* There are no buckets until an entity needs them, and then as many as there are slots. */
SIDE_PATH static bool grow_buckets(entity_index *index)
{
    unsigned bits = FEWEST_BUCKET_BITS;
    while ((size_t)1 << bits <= index->records.count)
        bits++;
    uint32_t *buckets =
        memory_resize(index->allocator, index->buckets, bucket_count(index) * BUCKET_AND_LINK,
                      (size_t)BUCKET_AND_LINK << bits);
    if (!buckets)
        return false;

    index->buckets = memset(buckets, 0xff, sizeof *buckets << bits); /* all NO_SLOT */
    index->bucket_bits = bits;
    for (uint32_t slot = 0; slot < index->records.count; slot++) {
        if (!index->homes.items[slot] && record_is(record_at(index, slot), RECORD_ALIVE))
            chain(index, slot);
    }
    return true;
}

static void free_possessions(entity_index *index, uint32_t slot)
{
    record_clear(&index->lists, record_at(index, slot));
    if (slot < index->names.count) {
        memory_free_named(index->allocator, index->names.items[slot], offsetof(entity_name, text));
        index->names.items[slot] = NULL;
    }
}

void entity_index_init(entity_index *index, const ecs_allocator *allocator)
{
    *index =
        (entity_index){.allocator = allocator, .first_free = NO_SLOT, .lists.allocator = allocator};
}

static size_t record_block_size(size_t capacity)
{
    return capacity ? capacity * sizeof(entity_record) + CACHE_LINE : 0;
}

/* Each record gets a cache line to itself, wherever the allocator puts the block. */
static bool resize_records(entity_index *index, size_t capacity)
{
    size_t old_offset = -(uintptr_t)index->record_block % CACHE_LINE;
    char *block =
        memory_resize(index->allocator, index->record_block,
                      record_block_size(index->records.capacity), record_block_size(capacity));
    if (!block)
        return false;
    size_t offset = -(uintptr_t)block % CACHE_LINE;
    if (offset != old_offset)
        memmove(block + offset, block + old_offset, index->records.count * sizeof(entity_record));
    index->record_block = block;
    index->records.items = (void *)(block + offset);
    index->records.capacity = capacity;
    return true;
}

static void free_memory(entity_index *index)
{
    memory_free(index->allocator, index->record_block, record_block_size(index->records.capacity));
    ARRAY_CLEAR(index->allocator, &index->homes);
    ARRAY_CLEAR(index->allocator, &index->names);
    memory_free(index->allocator, index->buckets, bucket_count(index) * BUCKET_AND_LINK);
    map_clear(index->allocator, &index->by_name);
    entity_index_init(index, index->allocator);
}

void entity_index_clear(entity_index *index)
{
    for (uint32_t slot = 0; slot < index->records.count; slot++)
        free_possessions(index, slot);
    free_memory(index);
}

SIDE_PATH void entity_index_fit(entity_index *index)
{
    if (index->alive == 0)
        free_memory(index);
    ARRAY_FIT(index->allocator, &index->homes);
    if (index->records.count < index->records.capacity)
        resize_records(index, index->records.count); /* staying large is harmless */
    ARRAY_FIT(index->allocator, &index->names);
}

SIDE_PATH bool entity_index_reserve(entity_index *index, size_t extra)
{
    size_t wanted = index->records.count + extra;
    size_t capacity = index->records.capacity;
    return wanted < NO_SLOT && ARRAY_RESERVE(index->allocator, &index->homes, extra) &&
           (wanted <= capacity || resize_records(index, size_max(wanted, capacity + capacity / 2)));
}

static uint32_t next_slot(const entity_index *index)
{
    return index->first_free != NO_SLOT ? index->first_free : (uint32_t)index->records.count;
}

static bool has_room_for_record(const entity_index *index)
{
    size_t count = index->records.count;
    return index->first_free != NO_SLOT ||
           (count < index->records.capacity && count < index->homes.capacity);
}

static bool has_buckets_for(const entity_index *index, ecs_entity handle)
{
    return can_live_at_home(handle, next_slot(index)) || bucket_count(index) > index->records.count;
}

bool entity_index_has_room(const entity_index *index, ecs_entity handle)
{
    return has_room_for_record(index) && has_buckets_for(index, handle);
}

static bool make_room(entity_index *index, ecs_entity handle)
{
    size_t growth = size_max(memory_growth(index->allocator, index->records.count), 1);
    return (has_room_for_record(index) || entity_index_reserve(index, growth)) &&
           (has_buckets_for(index, handle) || grow_buckets(index));
}

SIDE_PATH static bool give_name(entity_index *index, uint32_t slot, const char *text)
{
    size_t missing = slot < index->names.count ? 0 : slot + 1 - index->names.count;
    if (!ARRAY_RESERVE(index->allocator, &index->names, missing) ||
        !map_reserve(index->allocator, &index->by_name, 1))
        return false;
    entity_name *name = memory_named(index->allocator, offsetof(entity_name, text), text);
    if (!name)
        return false;

    name->slot = slot;
    while (index->names.count <= slot)
        ARRAY_APPEND(&index->names, NULL);
    index->names.items[slot] = name;
    return true;
}

static void list_handle(entity_index *index, uint32_t slot, ecs_entity handle)
{
    bool is_at_home = can_live_at_home(handle, slot);
    index->alive++;
    if (!is_at_home)
        chain(index, slot);
    index->homes.items[slot] = is_at_home ? (uint8_t)home_stamp(handle) : 0;
}

static void list_name(entity_index *index, uint32_t slot)
{
    const char *name = name_at(index, slot);
    if (name)
        map_insert_name(&index->by_name, name);
}

uint32_t entity_index_add(entity_index *index, ecs_entity handle)
{
    uint32_t slot = next_slot(index);
    entity_record *record = record_at(index, slot);
    if (index->first_free != NO_SLOT) {
        index->first_free = record->next_free;
    } else {
        index->homes.count = ++index->records.count;
        __builtin_prefetch(record + RECORDS_AHEAD); /* harmless past the end */
    }
    *record = (entity_record){.handle = handle, .flags = RECORD_ALIVE};
    list_handle(index, slot, handle);
    return slot;
}

uint32_t entity_index_create(entity_index *index, ecs_entity handle, const char *name)
{
    if (!make_room(index, handle) || (name && !give_name(index, next_slot(index), name)))
        return NO_SLOT;
    uint32_t slot = entity_index_add(index, handle);
    list_name(index, slot);
    return slot;
}

void entity_index_revive(entity_index *index, uint32_t slot)
{
    entity_record *record = record_at(index, slot);
    record_mark(record, RECORD_ALIVE);
    list_handle(index, slot, record->handle);
    list_name(index, slot);
}

void entity_index_kill(entity_index *index, uint32_t slot)
{
    if (!index->homes.items[slot])
        unchain(index, slot);
    index->homes.items[slot] = 0;
    record_unmark(record_at(index, slot), RECORD_ALIVE);
    index->alive--;
    const char *name = name_at(index, slot);
    if (name)
        map_remove_name(&index->by_name, name);
}

void entity_index_release(entity_index *index, uint32_t slot)
{
    free_possessions(index, slot);
    record_at(index, slot)->next_free = index->first_free;
    index->first_free = slot;
}

uint32_t entity_index_find_name(const entity_index *index, const char *name)
{
    char *text = map_find_name(&index->by_name, name);
    return text ? CONTAINER_OF(text, entity_name, text)->slot : NO_SLOT;
}

/* An index has one home and one bucket, whatever its version. */
ecs_entity entity_index_holder(const entity_index *index, ecs_entity handle)
{
    if (home_slot(handle) < index->homes.count && index->homes.items[home_slot(handle)])
        return handle_at(index, home_slot(handle));
    uint32_t slot = index->buckets ? *bucket_of(index, handle) : NO_SLOT;
    while (slot != NO_SLOT && (uint32_t)record_at(index, slot)->handle != (uint32_t)handle)
        slot = *link_of(index, slot);
    return slot == NO_SLOT ? 0 : record_at(index, slot)->handle;
}
