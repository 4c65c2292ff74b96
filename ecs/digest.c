/* A world's digest: the sum of a hash of each fact in it, so order, slots and ids do not count. */
#include "ecs/base/hash.h"
#include "ecs/ops/read.h"

typedef struct {
    uint64_t entity; /* the hash of the one being visited */
    uint64_t sum;
} row_digest;

static uint64_t hash_number(uint64_t number, uint64_t seed)
{
    return hash_bytes(&number, sizeof number, seed);
}

static uint64_t hash_definition(const ecs_definition *view)
{
    uint8_t traits[] = {(uint8_t)view->kind,
                        (uint8_t)view->on_delete,
                        (uint8_t)view->on_delete_target,
                        view->exclusive,
                        view->acyclic,
                        view->symmetric};
    uint64_t hash = hash_text(view->name, hash_bytes(traits, sizeof traits, 0));
    hash = hash_text(view->inverse ? view->inverse : "", hash);
    for (size_t i = 0; i < view->field_count; i++)
        hash = hash_text(view->fields[i].name, hash_number(view->fields[i].type, hash));
    return hash;
}

static void add_edge(void *context, const ecs_definition *type, ecs_entity target,
                     const void *value)
{
    row_digest *digest = context;
    uint64_t fact = hash_text(type->name, hash_number(target, digest->entity));
    digest->sum += value_hash(&definition_of(type)->declared->layout, value, fact);
}

static void add_component(void *context, const ecs_definition *type, const void *value)
{
    add_edge(context, type, 0, value);
}

uint64_t ecs_world_digest(const ecs_world *world)
{
    row_digest digest = {0};
    for (const ecs_definition *view = ecs_definition_next(world, 0); view;
         view = ecs_definition_next(world, view->id))
        digest.sum += hash_definition(view);

    const char *key;
    const char *text;
    for (size_t cursor = 0; ecs_property_next(world, &cursor, &key, &text);)
        digest.sum += hash_text(text, hash_text(key, 0));

    ecs_row_visitor visitor = {add_component, add_edge, &digest};
    for (uint32_t slot = 0; slot < world->entities.records.count; slot++) {
        if (!record_is(world_record(world, slot), RECORD_ALIVE))
            continue;
        const char *name = name_at(&world->entities, slot);
        digest.entity =
            hash_text(name ? name : "", hash_number(world_record(world, slot)->handle, 0));
        digest.sum += digest.entity;
        read_visit_row(world, slot, &visitor);
    }
    return digest.sum;
}
