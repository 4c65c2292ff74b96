/* Looks at worlds as a user would, to tell whether two are the same. */
#include "tests/support/inspect.h"

#include "ecs/base/hash.h"

enum {
    SOURCES_HASHED = 256,
};

typedef struct {
    ecs_world *world;
    uint64_t hash;
} order_hash;

void assert_status_at(ecs_status status, ecs_status expected, const char *call, const char *file,
                      int line)
{
    cr_assert_eq(status, expected, "%s:%d: %s gave \"%s\", not \"%s\"", file, line, call,
                 ecs_status_text(status), ecs_status_text(expected));
}

void assert_valid(ecs_world *world)
{
    cr_assert_eq(ecs_world_validate(world), ECS_OK, "%s", ecs_last_error(world)->message);
}

static void hash_component(void *context, const ecs_definition *component, const void *value)
{
    (void)value;
    order_hash *order = context;
    order->hash = hash_text(component->name, order->hash);
}

static void hash_edge(void *context, const ecs_definition *relation, ecs_entity target,
                      const void *value)
{
    order_hash *order = context;
    hash_component(order, relation, value);
    order->hash = hash_mix(order->hash + target);
}

static void hash_sources(order_hash *order, ecs_entity target)
{
    ecs_entity sources[SOURCES_HASHED];
    for (const ecs_definition *definition = ecs_definition_next(order->world, 0); definition;
         definition = ecs_definition_next(order->world, definition->id)) {
        size_t count = ecs_sources(order->world, target, definition->id, sources, SOURCES_HASHED);
        for (size_t i = 0; i < count && i < SOURCES_HASHED; i++)
            order->hash = hash_mix(order->hash + sources[i]);
    }
}

static bool hash_entities(void *context, const ecs_entity *entities, size_t count)
{
    order_hash *order = context;
    ecs_row_visitor row = {.component = hash_component, .edge = hash_edge, .context = order};
    for (size_t i = 0; i < count; i++) {
        order->hash = hash_mix(order->hash + entities[i]);
        ASSERT_OK(ecs_entity_row(order->world, entities[i], &row));
        hash_sources(order, entities[i]);
    }
    return true;
}

fingerprint fingerprint_of(ecs_world *world)
{
    order_hash order = {.world = world};
    ASSERT_OK(visit_matches(world, "", hash_entities, &order));
    return (fingerprint){
        .digest = ecs_world_digest(world),
        .order = order.hash,
        .next_handle = peek_next_handle(world),
    };
}

void assert_fingerprint(ecs_world *world, fingerprint expected)
{
    assert_valid(world);
    fingerprint actual = fingerprint_of(world);
    cr_assert_eq(actual.digest, expected.digest, "the contents differ");
    cr_assert_eq(actual.order, expected.order, "the order of iteration differs");
    cr_assert_eq(actual.next_handle, expected.next_handle, "the next handle differs");
}

ecs_entity peek_next_handle(ecs_world *world)
{
    ecs_entity entity;
    ecs_transaction probe = ecs_begin(world);
    ecs_status status = ecs_spawn(world, NULL, &entity);
    ecs_rollback(world, probe);
    return status == ECS_OK ? entity : 0;
}

ecs_status visit_matches(ecs_world *world, const char *text, ecs_entities_visitor visit,
                         void *context)
{
    ecs_query *query;
    ecs_status status = ecs_query_create(world, text, &query);
    if (status != ECS_OK)
        return status;
    status = ecs_query_each(query, NULL, visit, context);
    ecs_query_destroy(query);
    return status;
}

ecs_world *reloaded(ecs_world *world, const ecs_world_options *options)
{
    ecs_buffer saved = {0};
    ASSERT_OK(ecs_world_save(world, &saved));

    ecs_world *loaded;
    ecs_error error;
    cr_assert_eq(ecs_world_load(options, saved.data, saved.size, &loaded, &error), ECS_OK, "%s",
                 error.message);
    ecs_buffer_clear(&saved);
    return loaded;
}
