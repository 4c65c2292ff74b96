/* Reading and writing a world's properties. */
#include "ecs/change/transaction.h"

static bool set(ecs_world *world, const char *key, const char *text)
{
    property_store *store = &world->properties;
    property *subject = property_store_find(store, key);
    if (subject ? text && strcmp(subject->text, text) == 0 : !text)
        return true;
    if (!subject)
        subject = property_store_add(store, key);
    if (!subject || !log_reserve(world->allocator, &world->log, 1, 0))
        return false;
    const char *copy = text ? text_create(world->allocator, text) : NULL;
    if (text && !copy)
        return false;

    const char *old_text = property_store_swap(store, subject, copy);
    log_append(&world->log,
               (log_entry){.kind = LOG_PROPERTY, .slot = subject->position, .old_text = old_text});
    return true;
}

ecs_status ecs_property_set(ecs_world *world, const char *key, const char *text)
{
    ecs_transaction write = ecs_begin(world);
    ecs_status status = write_permitted(world);
    if (status == ECS_OK && !set(world, key, text))
        status = ECS_ERR_NO_MEMORY;
    return write_end(world, write, status);
}

const char *ecs_property_get(const ecs_world *world, const char *key)
{
    const property *found = property_store_find(&world->properties, key);
    return found ? found->text : NULL;
}

bool ecs_property_next(const ecs_world *world, size_t *cursor, const char **key, const char **text)
{
    while (*cursor < world->properties.all.count) {
        const property *next = world->properties.all.items[(*cursor)++];
        if (next->text) {
            *key = next->key;
            *text = next->text;
            return true;
        }
    }
    return false;
}
