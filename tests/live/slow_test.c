/* Subscribers that do not keep up. */
#include "tests/live/viewer.h"

static client *start_with_a_note(const char *flags)
{
    daemon_start(flags);
    call(connect_admin(), "room.create {'name':'arena','durable':false}");
    client *c = connect_room("arena");
    call(c, "component.define {'name':'Note','fields':{'age':'u32','text':'string'}}");
    call(c, "spawn {'components':{'Note':{'text':'%s'}}}", repeat("x", NOTE_BYTES));
    return c;
}

static void rewrite(client *c, int age)
{
    call(c, "set {'entity':1,'components':{'Note':{'age':%d}}}", age);
}

ENCODINGS_TEST(slow, a_reader_skips_ahead_unasked_and_then_goes_on)
{
    client *c = start_with_a_note("");
    viewer *slow = viewer_as_admin(is_binary);
    size_t id = viewer_subscribe(slow, "'query':'Note'");
    for (int age = 1; age <= REWRITES; age++)
        rewrite(c, age);
    while (slow->mirrors[id].resets == 0)
        viewer_take(slow);
    cr_assert_lt(slow->mirrors[id].deltas, REWRITES / 2);
    viewer_assert_shows(slow, id, c, "'query':'Note'");

    rewrite(c, 0);
    viewer_assert_shows(slow, id, c, "'query':'Note'");
    cr_assert(find(slow->last_delta, "change"));
}

ENCODINGS_TEST(slow, a_reply_still_follows_what_it_has_skipped)
{
    client *c = start_with_a_note("");
    viewer *slow = viewer_as_admin(is_binary);
    size_t id = viewer_subscribe(slow, "'query':'Note'");
    for (int age = 1; age <= REWRITES; age++)
        rewrite(c, age);
    viewer_assert_shows(slow, id, c, "'query':'Note'");
    cr_assert_eq(slow->mirrors[id].resets, 1);
}

E2E_TEST(slow, one_that_only_asks_is_sent_a_bounded_amount)
{
    client *c = start_with_a_note("--max-output 1MB");
    viewer *deaf = viewer_as_admin(false);
    size_t id = viewer_subscribe(deaf, "'query':'Note'");
    for (int age = 1; age <= REWRITES; age++) {
        rewrite(c, age);
        ws_post(deaf->ws, "ping");
        flush(deaf->ws->wire);
    }
    viewer_assert_shows(deaf, id, c, "'query':'Note'");
    cr_assert_lt(deaf->mirrors[id].deltas, REWRITES / 2);
}

E2E_TEST(slow, many_large_deltas_in_one_tick_do_not_make_a_reader_slow)
{
    client *c = start_with_a_note("");
    viewer *v = viewer_as_admin(false);
    for (int i = 0; i < 10; i++)
        viewer_subscribe(v, "'query':'Note'");
    rewrite(c, 1);
    viewer_sync(v);
    for (size_t id = 1; id <= 10; id++)
        cr_assert(v->mirrors[id].deltas == 1 && v->mirrors[id].resets == 0);
}
