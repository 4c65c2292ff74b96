/* The definitions and entities that the unit tests start from. */
#include "tests/support/fixture.h"

#include <stdlib.h>

static void define_components(fixture *f)
{
    f->position = define(
        f, (ecs_definition){.name = "Position", FIELDS({"x", ECS_F32, 0}, {"y", ECS_F32, 0})});
    f->health = define(f, (ecs_definition){.name = "Health", FIELDS({"hp", ECS_I32, 0})});
    f->label = define(f, (ecs_definition){.name = "Label", FIELDS({"text", ECS_STRING, 0})});
    f->frozen = define(f, (ecs_definition){.name = "Frozen"});
}

static void define_relations(fixture *f)
{
    const struct {
        ecs_id *id;
        ecs_definition definition;
    } relations[] = {
        {&f->likes, {.name = "Likes", FIELDS({"amount", ECS_I32, 0})}},
        {&f->owns, {.name = "Owns", .inverse = "OwnedBy", FIELDS({"note", ECS_STRING, 0})}},
        {&f->near, {.name = "Near", .symmetric = true, FIELDS({"distance", ECS_I32, 0})}},
        {&f->married, {.name = "Married", .symmetric = true, .exclusive = true}},
        {&f->needs, {.name = "Needs", .acyclic = true}},
        {&f->follows, {.name = "Follows", .on_delete_target = ECS_DELETE}},
        {&f->guards, {.name = "Guards", .on_delete_target = ECS_RESTRICT}},
    };
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        ecs_definition definition = relations[i].definition;
        definition.kind = ECS_RELATION;
        *relations[i].id = define(f, definition);
    }
    f->owned_by = ecs_definition_find(f->world, "OwnedBy")->id;
}

fixture *fixture_create(void)
{
    return fixture_create_with((ecs_world_options){0});
}

fixture *fixture_create_with(ecs_world_options options)
{
    fixture *f = calloc(1, sizeof *f);
    cr_assert_not_null(f);
    f->heap = heap_create();
    options.allocator = &f->heap->allocator;
    ASSERT_OK(ecs_world_create(&options, &f->world));
    define_components(f);
    define_relations(f);
    return f;
}

void fixture_destroy(fixture *f)
{
    assert_valid(f->world);
    ecs_world_destroy(f->world);
    heap_destroy(f->heap);
    free(f);
}

void fixture_populate(fixture *f)
{
    ecs_entity ship = spawn(f, "ship");
    ecs_entity pilot = spawn_child(f, "pilot", ship);
    ecs_entity cargo = spawn_child(f, "cargo", ship);
    ecs_entity bob = spawn(f, "bob");
    ecs_entity eve = spawn(f, "eve");
    delete_entity(f, spawn(f, NULL));

    ASSERT_OK(ecs_set(f->world, ship, f->position, &(position){1, 2}));
    ASSERT_OK(ecs_set(f->world, cargo, f->frozen, NULL));
    set_label(f, ship, "Argo");
    set_health(f, pilot, 10);
    set_health(f, bob, 20);
    set_health(f, eve, 30);

    ASSERT_OK(ecs_relate(f->world, bob, f->likes, eve, &(int32_t){5}));
    ASSERT_OK(ecs_relate(f->world, bob, f->owns, ship, &(const char *){"bought"}));
    ASSERT_OK(ecs_relate(f->world, eve, f->near, ship, &(int32_t){3}));
    relate(f, bob, f->likes, pilot);
    relate(f, bob, f->married, eve);
    relate(f, eve, f->needs, bob);
    relate(f, cargo, f->follows, pilot);
    relate(f, pilot, f->guards, cargo);
    ASSERT_OK(ecs_property_set(f->world, "weather", "fair"));
}

ecs_id define(fixture *f, ecs_definition definition)
{
    ecs_id id;
    ASSERT_OK(ecs_define(f->world, &definition, &id));
    return id;
}

ecs_entity spawn(fixture *f, const char *name)
{
    ecs_entity entity;
    ASSERT_OK(ecs_spawn(f->world, &(ecs_spawn_options){.name = name}, &entity));
    return entity;
}

ecs_entity spawn_child(fixture *f, const char *name, ecs_entity parent)
{
    ecs_entity child = spawn(f, name);
    relate(f, child, ECS_CHILD_OF, parent);
    return child;
}

ecs_entity named(const fixture *f, const char *name)
{
    ecs_entity entity = ecs_lookup(f->world, name);
    cr_assert_neq(entity, 0, "nothing is named %s", name);
    return entity;
}

void relate(fixture *f, ecs_entity source, ecs_id relation, ecs_entity target)
{
    ASSERT_OK(ecs_relate(f->world, source, relation, target, NULL));
}

bool related(const fixture *f, ecs_entity source, ecs_id relation, ecs_entity target)
{
    bool is_related = ecs_has_edge(f->world, source, relation, target);
    cr_assert_eq(ecs_edge_get(f->world, source, relation, target) != NULL, is_related);
    return is_related;
}

size_t delete_entity(fixture *f, ecs_entity entity)
{
    size_t deleted;
    ASSERT_OK(ecs_delete(f->world, entity, &deleted));
    return deleted;
}

void set_position(fixture *f, ecs_entity entity, float x, float y)
{
    if (ecs_set(f->world, entity, f->position, &(position){x, y}) != ECS_OK)
        cr_assert_fail("%s", ecs_last_error(f->world)->message);
}

void set_health(fixture *f, ecs_entity entity, int32_t health)
{
    ASSERT_OK(ecs_set(f->world, entity, f->health, &health));
}

void set_label(fixture *f, ecs_entity entity, const char *text)
{
    ASSERT_OK(ecs_set(f->world, entity, f->label, &text));
}

int32_t number_in(const void *value)
{
    cr_assert_not_null(value);
    return *(const int32_t *)value;
}

const char *text_in(const void *value)
{
    cr_assert_not_null(value);
    return *(const char *const *)value;
}

int32_t health_of(const fixture *f, ecs_entity entity)
{
    return number_in(ecs_get(f->world, entity, f->health));
}
