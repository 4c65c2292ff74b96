/* What a room's seed decides, and what its numbers give away; see scripts/draws.lua. */
#include "tests/script/support/scripted.h"

static const char *draws_of(client *c)
{
    call(c, "spawn {'count':2}");
    const char *by_script = printed(act(c, "draw"));
    const cJSON *by_query =
        call(c, "query {'query':'','select':'floor(random() * 1e9)','order_by':'$this'}");
    return format("%s %s", by_script, printed(at(by_query, "values")));
}

E2E_TEST(seed, a_number_gives_what_it_always_has)
{
    start_with_scripts("");
    cr_assert_str_eq(draws_of(open_room("arena", "draws", ",'seed':7")),
                     "[921509,317036] [[361225511],[225683470]]");
}

E2E_TEST(seed, a_secret_gives_what_it_always_has)
{
    start_with_scripts("");
    cr_assert_str_eq(
        draws_of(open_room("arena", "draws", ",'seed':'000102030405060708090a0b0c0d0e0f'")),
        "[522483,811244] [[914529243],[571520001]]");
}

SCRIPT_TEST(seed, by_default_one_number_does_not_give_the_next, "draws")
{
    assert_is(act(c, "one number gives the next"), "false");
    assert_is(act(open_room("control", "draws", ",'seed':7"), "one number gives the next"), "true");
}

SCRIPT_TEST(seed, a_picked_one_repeats_in_a_fork_and_in_a_room_that_is_given_it, "draws")
{
    const char *seed = printed(at(call(c, "room.info"), "seed"));
    call(c, "room.fork {'name':'fork'}");
    const char *draws = draws_of(c);
    cr_assert_str_eq(draws_of(connect_room("fork")), draws);
    cr_assert_str_eq(draws_of(open_room("twin", "draws", format(",'seed':%s", seed))), draws);
    cr_assert_str_neq(draws_of(open_room("other", "draws", "")), draws);
}
