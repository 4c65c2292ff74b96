/* Defining, extending, finding and deleting components and relations. */
#include <stdio.h>
#include <string.h>

#include "tests/support/fixture.h"

static void assert_all_refused(fixture *f, const ecs_definition *definitions, size_t count,
                               ecs_status status)
{
    uint64_t before = ecs_world_digest(f->world);
    for (size_t i = 0; i < count; i++)
        cr_assert_eq(ecs_define(f->world, &definitions[i], NULL), status, "definition %zu", i);
    cr_assert_eq(ecs_world_digest(f->world), before);
}

WORLD_TEST(definition, child_of_is_built_in)
{
    const ecs_definition *child_of = ecs_definition_find(f->world, "ChildOf");
    cr_assert_eq(child_of->id, ECS_CHILD_OF);
    cr_assert(child_of->kind == ECS_RELATION && child_of->exclusive && child_of->acyclic);
    cr_assert_eq(child_of->on_delete_target, ECS_DELETE);
    ASSERT_STATUS(ecs_undefine(f->world, ECS_CHILD_OF, NULL), ECS_ERR_CONFLICT);
}

WORLD_TEST(definition, the_same_or_fewer_fields_change_nothing)
{
    ecs_transaction transaction = ecs_begin(f->world);
    ecs_definition swapped = {.name = "Position", FIELDS({"y", ECS_F32, 0}, {"x", ECS_F32, 0})};
    cr_assert_eq(define(f, swapped), f->position);
    cr_assert_eq(define(f, (ecs_definition){.name = "Position"}), f->position);
    cr_assert_eq(define(f, *ecs_definition_get(f->world, f->owns)), f->owns);
    cr_assert_not(ecs_has_written(f->world, transaction));
    ASSERT_OK(ecs_commit(f->world, transaction));
}

WORLD_TEST(definition, new_fields_are_appended_as_zeroes)
{
    typedef struct {
        const char *text;
        int64_t added;
    } extended;

    fixture_populate(f);
    define(f, (ecs_definition){.name = "Label",
                               FIELDS({"text", ECS_STRING, 0}, {"added", ECS_I64, 0})});
    define(f, (ecs_definition){.kind = ECS_RELATION,
                               .name = "Owns",
                               .inverse = "OwnedBy",
                               FIELDS({"added", ECS_I64, 0}, {"note", ECS_STRING, 0})});

    const extended *label = ecs_get(f->world, named(f, "ship"), f->label);
    const extended *deed = ecs_edge_get(f->world, named(f, "ship"), f->owned_by, named(f, "bob"));
    cr_assert(strcmp(label->text, "Argo") == 0 && label->added == 0);
    cr_assert(strcmp(deed->text, "bought") == 0 && deed->added == 0);
    cr_assert_eq(ecs_definition_get(f->world, f->owned_by)->size, sizeof(extended));
}

WORLD_TEST(definition, a_tag_can_gain_fields)
{
    fixture_populate(f);
    define(f, (ecs_definition){.name = "Frozen", FIELDS({"turns", ECS_I32, 0})});
    cr_assert_eq(number_in(ecs_get(f->world, named(f, "cargo"), f->frozen)), 0);
}

WORLD_TEST(definition, any_other_difference_is_a_conflict)
{
    const ecs_definition different[] = {
        {.name = "Health", FIELDS({"more", ECS_I32, 0}, {"hp", ECS_F32, 0})},
        {.name = "Position", FIELDS({"x", ECS_F32, 0}, {"z", ECS_F32, 0})},
        {.name = "Health", .on_delete = ECS_DELETE},
        {.name = "Likes"},
        {.kind = ECS_RELATION, .name = "Health"},
        {.kind = ECS_RELATION, .name = "Likes", .exclusive = true},
        {.kind = ECS_RELATION, .name = "Likes", .acyclic = true},
        {.kind = ECS_RELATION, .name = "Likes", .symmetric = true},
        {.kind = ECS_RELATION, .name = "Likes", .inverse = "LikedBy"},
        {.kind = ECS_RELATION, .name = "Likes", .on_delete_target = ECS_RESTRICT},
        {.kind = ECS_RELATION, .name = "Owns"},
        {.kind = ECS_RELATION, .name = "Owns", .inverse = "Other"},
        {.kind = ECS_RELATION, .name = "OwnedBy"},
        {.kind = ECS_RELATION, .name = "OwnedBy", .inverse = "Owns"},
        {.kind = ECS_RELATION, .name = "New", .inverse = "Health"},
    };
    assert_all_refused(f, different, COUNT_OF(different), ECS_ERR_CONFLICT);
}

WORLD_TEST(definition, bad_names_types_and_traits_are_invalid)
{
    char long_name[ECS_MAX_NAME + 2] = {0};
    memset(long_name, 'N', ECS_MAX_NAME + 1);
    const ecs_definition invalid[] = {
        {.name = NULL},
        {.name = ""},
        {.name = "9lives"},
        {.name = "two words"},
        {.name = long_name},
        {.name = "New", FIELDS({"a.b", ECS_I32, 0})},
        {.name = "New", FIELDS({NULL, ECS_I32, 0})},
        {.name = "New", FIELDS({"a", ECS_TYPE_COUNT, 0})},
        {.name = "New", FIELDS({"a", ECS_I32, 0}, {"a", ECS_I32, 0})},
        {.name = "New", .on_delete = ECS_RESTRICT},
        {.name = "New", .exclusive = true},
        {.name = "New", .inverse = "Old"},
        {.name = "New", .on_delete_target = ECS_DELETE},
        {.kind = ECS_RELATION + 1, .name = "New"},
        {.kind = ECS_RELATION, .name = "New", .on_delete_target = ECS_RESTRICT + 1},
        {.kind = ECS_RELATION, .name = "New", .symmetric = true, .acyclic = true},
        {.kind = ECS_RELATION, .name = "New", .symmetric = true, .inverse = "Old"},
        {.kind = ECS_RELATION, .name = "New", .inverse = "New"},
        {.kind = ECS_RELATION, .name = "New", .inverse = "not valid"},
    };
    assert_all_refused(f, invalid, COUNT_OF(invalid), ECS_ERR_INVALID);
}

WORLD_TEST(definition, the_number_of_fields_is_limited)
{
    char names[ECS_MAX_FIELDS + 1][8];
    ecs_field fields[ECS_MAX_FIELDS + 1];
    for (int i = 0; i <= ECS_MAX_FIELDS; i++) {
        snprintf(names[i], sizeof names[i], "f%d", i);
        fields[i] = (ecs_field){.name = names[i], .type = ECS_STRING};
    }
    ecs_id wide = define(
        f, (ecs_definition){.name = "Wide", .fields = fields, .field_count = ECS_MAX_FIELDS});
    ASSERT_OK(ecs_set(f->world, spawn(f, NULL), wide, NULL));

    ecs_definition wider = {.name = "Wide", .fields = fields, .field_count = ECS_MAX_FIELDS + 1};
    assert_all_refused(f, &wider, 1, ECS_ERR_LIMIT);
}

WORLD_TEST(definition, stepping_visits_each_name_once_in_order_of_id)
{
    ASSERT_OK(ecs_undefine(f->world, f->health, NULL));
    ecs_id expected = ECS_CHILD_OF;
    for (const ecs_definition *definition = ecs_definition_next(f->world, 0); definition;
         definition = ecs_definition_next(f->world, definition->id)) {
        cr_assert_eq(definition->id, expected);
        cr_assert_eq(ecs_definition_find(f->world, definition->name), definition);
        cr_assert_eq(definition->inverse_of, expected == f->owned_by ? f->owns : 0);
        expected += expected + 1 == f->health ? 2 : 1;
    }
    cr_assert_eq(expected, f->guards + 1);
    cr_assert_null(ecs_definition_next(f->world, UINT32_MAX));
}

WORLD_TEST(definition, a_required_name_suggests_the_nearest)
{
    const ecs_definition *found;
    ASSERT_OK(ecs_definition_require(f->world, ECS_RELATION, "OwnedBy", &found));
    cr_assert_eq(found->id, f->owned_by);
    ASSERT_STATUS(ecs_definition_require(f->world, ECS_COMPONENT, "Likes", &found),
                  ECS_ERR_NO_DEFINITION);
    ASSERT_STATUS(ecs_definition_require(f->world, ECS_COMPONENT, "Helth", &found),
                  ECS_ERR_NO_DEFINITION);
    cr_assert_str_eq(ecs_last_error(f->world)->suggestion, "Health");
}

WORLD_TEST(definition, a_successor_inherits_nothing)
{
    fixture_populate(f);
    size_t deleted = 1;
    ASSERT_OK(ecs_undefine(f->world, f->health, &deleted));
    cr_assert_eq(deleted, 0);
    ASSERT_STATUS(ecs_undefine(f->world, f->health, NULL), ECS_ERR_NO_DEFINITION);

    f->health = define(f, (ecs_definition){.name = "Health", FIELDS({"text", ECS_STRING, 0})});
    cr_assert_null(ecs_get(f->world, named(f, "bob"), f->health));
    ASSERT_OK(ecs_set(f->world, named(f, "bob"), f->health, &(const char *){"well"}));
    cr_assert_str_eq(text_in(ecs_get(f->world, named(f, "bob"), f->health)), "well");
}

WORLD_TEST(definition, deleting_either_name_deletes_both)
{
    fixture_populate(f);
    ASSERT_OK(ecs_undefine(f->world, f->owned_by, NULL));
    cr_assert_null(ecs_definition_find(f->world, "Owns"));
    cr_assert_null(ecs_definition_get(f->world, f->owned_by));
    cr_assert_not(related(f, named(f, "bob"), f->owns, named(f, "ship")));
}

WORLD_TEST(definition, the_delete_policy_cascades_and_can_be_restricted)
{
    fixture_populate(f);
    ecs_id doomed = define(f, (ecs_definition){.name = "Doomed", .on_delete = ECS_DELETE});
    ASSERT_OK(ecs_set(f->world, named(f, "ship"), doomed, NULL));
    relate(f, named(f, "bob"), f->guards, named(f, "pilot"));
    fingerprint before = fingerprint_of(f->world);
    ASSERT_STATUS(ecs_undefine(f->world, doomed, NULL), ECS_ERR_RESTRICTED);
    assert_fingerprint(f->world, before);

    size_t deleted;
    ASSERT_OK(ecs_undefine(f->world, f->guards, NULL));
    ASSERT_OK(ecs_undefine(f->world, doomed, &deleted));
    cr_assert_eq(deleted, 3);
}
