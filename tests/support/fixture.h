/* A world on a checking heap, with one definition of each sort and no entities. The helpers assert
 * that their calls succeed, so that a test spells out only the call it is about. */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include "ecs/base/memory.h"
#include "tests/support/heap.h"
#include "tests/support/inspect.h"

/* A test whose body gets a fixture `f`, checked afterwards for validity and leaks. */
#define WORLD_TEST(suite, name)                                                                    \
    static void suite##_##name##_body(fixture *f);                                                 \
    Test(suite, name)                                                                              \
    {                                                                                              \
        fixture *f = fixture_create();                                                             \
        suite##_##name##_body(f);                                                                  \
        fixture_destroy(f);                                                                        \
    }                                                                                              \
    static void suite##_##name##_body(fixture *f)

/* The fields of an ecs_definition's initialiser: FIELDS({"x", ECS_F32, 0}, {"y", ECS_F32, 0}). */
#define FIELDS(...)                                                                                \
    .fields = (const ecs_field[]){__VA_ARGS__},                                                    \
    .field_count = COUNT_OF(((const ecs_field[]){__VA_ARGS__}))

typedef struct {
    float x;
    float y;
} position;

typedef struct {
    test_heap *heap;
    ecs_world *world;

    /* Components, each named as its member is but with a capital. */
    ecs_id position; /* x and y */
    ecs_id health;   /* an i32 */
    ecs_id label;    /* a string */
    ecs_id frozen;   /* a tag */

    /* Relations. */
    ecs_id likes;    /* no traits; an i32 on each edge */
    ecs_id owns;     /* a string on each edge */
    ecs_id owned_by; /* the inverse name of Owns */
    ecs_id near;     /* symmetric; an i32 on each edge */
    ecs_id married;  /* symmetric and exclusive */
    ecs_id needs;    /* acyclic */
    ecs_id follows;  /* the source dies with its target */
    ecs_id guards;   /* restricts the deletion of its target */
} fixture;

fixture *fixture_create(void);

/* The allocator in `options` is replaced by the fixture's own. */
fixture *fixture_create_with(ecs_world_options options);
void fixture_destroy(fixture *f);

/* Adds a few named entities that use every definition: ship, with the children pilot and cargo;
 * and bob and eve. One index waits to be reused. */
void fixture_populate(fixture *f);

ecs_id define(fixture *f, ecs_definition definition);

/* `name` may be NULL. */
ecs_entity spawn(fixture *f, const char *name);
ecs_entity spawn_child(fixture *f, const char *name, ecs_entity parent);
ecs_entity named(const fixture *f, const char *name);

void relate(fixture *f, ecs_entity source, ecs_id relation, ecs_entity target);
bool related(const fixture *f, ecs_entity source, ecs_id relation, ecs_entity target);

/* Gives the number of entities that died. */
size_t delete_entity(fixture *f, ecs_entity entity);

void set_health(fixture *f, ecs_entity entity, int32_t health);
void set_position(fixture *f, ecs_entity entity, float x, float y);
void set_label(fixture *f, ecs_entity entity, const char *text);

/* These read the first field of a value, which must not be NULL. */
int32_t number_in(const void *value);
const char *text_in(const void *value);

int32_t health_of(const fixture *f, ecs_entity entity);

#endif
