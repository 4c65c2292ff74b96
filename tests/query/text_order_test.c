/* The order of texts in a join's index. The sanitizers' strcmp() gives only -1, 0 or 1, and so
 * hides a reliance on that. This one gives a difference of bytes, as the C library's does. */
#include <criterion/criterion.h>
#include <string.h>

static int subtract_texts(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return (unsigned char)*a - (unsigned char)*b;
}

#define strcmp subtract_texts // NOLINT(readability-identifier-naming)
#include "ecs/query/plan/join_extents.h"

Test(text_order, is_only_a_sign_so_that_it_can_bound_an_interval)
{
    const expression text = {.type = ECS_SCALAR_STRING};
    cr_assert_eq(compare_keys(&text, (key){.text = "a"}, (key){.text = "aa"}), -1);
    cr_assert_eq(compare_keys(&text, (key){.text = "z"}, (key){.text = "a"}), 1);
    cr_assert_eq(compare_keys(&text, (key){.text = "a"}, (key){.text = "a"}), 0);
}
