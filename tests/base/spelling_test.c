/* Suggestions for misspelt names. */
#include "ecs/base/spelling.h"

#include <criterion/criterion.h>

static const char *nearest(const char *typed, const char *first, const char *second)
{
    spelling search = spelling_begin(typed);
    spelling_consider(&search, first);
    spelling_consider(&search, second);
    return search.nearest;
}

Test(spelling, each_kind_of_slip_is_forgiven)
{
    const char *slips[] = {"Positon", "Possition", "Posytion", "Positoin", "POSITION", "ositio"};
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        cr_assert_str_eq(nearest(slips[i], "Velocity", "Position"), "Position", "%s", slips[i]);
}

Test(spelling, two_letters_are_enough_to_go_on)
{
    cr_assert_str_eq(nearest("hq", "mana", "hp"), "hp");
}

Test(spelling, a_distant_name_is_not_suggested)
{
    cr_assert_null(nearest("Health", "Position", "Heat map"));
    cr_assert_null(nearest("x", "y", "xy"));
    cr_assert_null(nearest("", "a", "b"));
}

Test(spelling, the_order_of_the_candidates_does_not_matter)
{
    cr_assert_str_eq(nearest("Healthy", "Health", "Healer y"), "Health");
    cr_assert_str_eq(nearest("Wealthy", "Health", "Wealth"), "Wealth");
    cr_assert_str_eq(nearest("Wealthy", "Wealth", "Health"), "Wealth");
    cr_assert_str_eq(nearest("cat", "bat", "hat"), "bat");
    cr_assert_str_eq(nearest("cat", "hat", "bat"), "bat");
}
