/* The named texts that belong to a world. */
#include "tests/support/fixture.h"

WORLD_TEST(property, empty_text_is_kept_and_null_removes)
{
    ASSERT_OK(ecs_property_set(f->world, "motto", "onward"));
    ASSERT_OK(ecs_property_set(f->world, "motto", ecs_property_get(f->world, "motto") + 2));
    cr_assert_str_eq(ecs_property_get(f->world, "motto"), "ward");
    ASSERT_OK(ecs_property_set(f->world, "motto", ""));
    cr_assert_str_empty(ecs_property_get(f->world, "motto"));
    ASSERT_OK(ecs_property_set(f->world, "motto", NULL));
    cr_assert_null(ecs_property_get(f->world, "motto"));
}

WORLD_TEST(property, stepping_visits_each_once)
{
    const char *keys[] = {"a", "b", "c", "d"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        ASSERT_OK(ecs_property_set(f->world, keys[i], keys[i]));
    ASSERT_OK(ecs_property_set(f->world, "b", NULL));

    int visits[4] = {0};
    const char *key;
    const char *text;
    for (size_t cursor = 0; ecs_property_next(f->world, &cursor, &key, &text);) {
        cr_assert_str_eq(key, text);
        visits[key[0] - 'a']++;
    }
    cr_assert_arr_eq(visits, ((int[]){1, 0, 1, 1}), sizeof visits);
}

WORLD_TEST(property, a_rollback_restores_the_added_the_changed_and_the_removed)
{
    ASSERT_OK(ecs_property_set(f->world, "changed", "1"));
    ASSERT_OK(ecs_property_set(f->world, "removed", "2"));
    ecs_transaction transaction = ecs_begin(f->world);
    ASSERT_OK(ecs_property_set(f->world, "changed", "3"));
    ASSERT_OK(ecs_property_set(f->world, "removed", NULL));
    ASSERT_OK(ecs_property_set(f->world, "added", "4"));
    ecs_rollback(f->world, transaction);

    cr_assert_str_eq(ecs_property_get(f->world, "changed"), "1");
    cr_assert_str_eq(ecs_property_get(f->world, "removed"), "2");
    cr_assert_null(ecs_property_get(f->world, "added"));
}
