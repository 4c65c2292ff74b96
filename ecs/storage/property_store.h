/* A world's named texts. A removed property leaves a husk, so that positions hold still for the
 * change set, until property_store_sweep(). */
#ifndef ECS_STORAGE_PROPERTY_STORE_H
#define ECS_STORAGE_PROPERTY_STORE_H

#include "ecs/base/map.h"
#include "ecs/storage/value.h"

typedef struct {
    const char *text; /* a shared text, or NULL in a husk */
    uint32_t position;
    char key[];
} property;

typedef struct {
    const ecs_allocator *allocator;
    ARRAY(property *) all;
    hash_map by_key; /* those that have a text */
} property_store;

property *property_store_find(const property_store *store, const char *key);

/* Adds a husk that property_store_swap() can give a text. NULL without memory. */
property *property_store_add(property_store *store, const char *key);

/* Hands the property a text, or NULL, and hands back the one that it had. */
const char *property_store_swap(property_store *store, property *subject, const char *text);

void property_store_sweep(property_store *store);
void property_store_clear(property_store *store);

#endif
