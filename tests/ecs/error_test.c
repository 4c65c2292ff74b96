/* What a failed call says about itself. */
#include <string.h>

#include "tests/support/fixture.h"

static void assert_mentions(const fixture *f, const char *text)
{
    const char *message = ecs_last_error(f->world)->message;
    cr_assert_not_null(strstr(message, text), "%s", message);
}

WORLD_TEST(error, a_refusal_names_those_involved)
{
    fixture_populate(f);
    ASSERT_STATUS(ecs_delete(f->world, named(f, "cargo"), NULL), ECS_ERR_RESTRICTED);
    cr_assert_eq(ecs_last_error(f->world)->status, ECS_ERR_RESTRICTED);
    assert_mentions(f, "\"cargo\"");
    assert_mentions(f, "\"pilot\"");
    assert_mentions(f, "Guards");
}

WORLD_TEST(error, a_quotation_is_never_cut_within_a_character)
{
    ecs_query *query;
    ASSERT_STATUS(ecs_query_create(f->world, "A @€€€€€€€€€€", &query), ECS_ERR_BAD_QUERY);
    assert_mentions(f, "\"@€€€€€€€\"");

    char name[ECS_MAX_NAME + 2] = {0};
    memset(name, 'n', ECS_MAX_NAME - 3);
    memcpy(&name[ECS_MAX_NAME - 3], "🚀", sizeof "🚀");
    ASSERT_STATUS(ecs_lookup_required(f->world, name, &(ecs_entity){0}), ECS_ERR_NO_ENTITY);
    assert_mentions(f, "nnn\"");
}

Test(error, every_status_has_a_text)
{
    cr_assert_str_eq(ecs_status_text(ECS_ERR_NO_MEMORY), "out of memory");
    cr_assert_str_eq(ecs_status_text(ECS_ERR_CORRUPT + 1), "unknown status");
}
