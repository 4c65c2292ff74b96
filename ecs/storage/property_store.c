#include "ecs/storage/property_store.h"

property *property_store_find(const property_store *store, const char *key)
{
    char *found = map_find_name(&store->by_key, key);
    return found ? CONTAINER_OF(found, property, key) : NULL;
}

property *property_store_add(property_store *store, const char *key)
{
    if (!ARRAY_RESERVE(store->allocator, &store->all, 1) ||
        !map_reserve(store->allocator, &store->by_key, 1))
        return NULL;
    property *added = memory_named(store->allocator, offsetof(property, key), key);
    if (added) {
        added->position = (uint32_t)store->all.count;
        ARRAY_APPEND(&store->all, added);
    }
    return added;
}

const char *property_store_swap(property_store *store, property *subject, const char *text)
{
    const char *old = subject->text;
    if (text && !old)
        map_insert_name(&store->by_key, subject->key);
    else if (old && !text)
        map_remove_name(&store->by_key, subject->key);
    subject->text = text;
    return old;
}

static void destroy(const property_store *store, property *subject)
{
    text_release(store->allocator, subject->text);
    memory_free_named(store->allocator, subject, offsetof(property, key));
}

void property_store_sweep(property_store *store)
{
    if (store->all.count <= store->by_key.count * 2)
        return;
    size_t count = store->all.count;
    store->all.count = 0;
    for (size_t i = 0; i < count; i++) {
        property *subject = store->all.items[i];
        if (subject->text) {
            subject->position = (uint32_t)store->all.count;
            ARRAY_APPEND(&store->all, subject);
        } else {
            destroy(store, subject);
        }
    }
}

void property_store_clear(property_store *store)
{
    for (size_t i = 0; i < store->all.count; i++)
        destroy(store, store->all.items[i]);
    ARRAY_CLEAR(store->allocator, &store->all);
    map_clear(store->allocator, &store->by_key);
}
