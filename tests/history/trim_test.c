/* --history and --history-size: what is kept, and that the rest goes. */
#include "tests/durability/support/files.h"
#include "tests/history/support/rooms.h"

#define STORED_BYTES                                                                               \
    "SELECT (SELECT total(length(data)) FROM journal) +"                                           \
    "       (SELECT total(length(data)) FROM snapshot_chunks)"

static void post_change(client *c, int number, size_t size)
{
    post(c, "context.set {'values':{'text':'%d%s'}}", number, repeat("x", size));
}

static void churn(client *c, int ticks)
{
    for (int i = 0; i < ticks; i++) {
        post_change(c, i, 1000);
        result(c);
    }
}

static long long oldest_tick(client *c)
{
    return number_at(call(c, "room.history"), "oldest_tick");
}

E2E_TEST(trim, the_size_bounds_what_churn_leaves)
{
    client *c = start_in_arena("--snapshot-after 4KB --history-size 32KB");
    spawn_named(c, "ada");
    call(c, "room.snapshot {'label':'start'}");
    const char *start = state_of(c);
    call(c, "delete {'entity':'ada'}");
    assert_has(call(c, "room.history"), "{'oldest_tick':0}");
    for (int round = 0; round < 4; round++) {
        churn(c, 60);
        long long oldest = oldest_tick(c);
        cr_assert_gt(oldest, round * 60LL + 2);
        cr_assert_lt(oldest, round * 60LL + 50);
        cr_assert_lt(select_number(STORED_BYTES), 44LL * 1024);
        assert_has(call(c, "room.diff {'from':%lld}", oldest), "{'from':{'tick':%lld}}", oldest);
        assert_mentions(
            refused(c, "not_found", "room.fork {'name':'copy','tick':%lld}", oldest - 1),
            "--history");
    }
    assert_forks_to(c, ",'snapshot':'start'", start);
    call(c, "room.restore {'snapshot':'start'}");
    cr_assert_str_eq(state_of(restart_in_arena(SIGKILL)), start);
}

E2E_TEST(trim, with_no_history_only_the_newest_snapshot_stays)
{
    client *c = start_in_arena("--snapshot-after 4KB --history 0");
    churn(c, 30);
    refused(c, "not_found", "room.diff {'from':1}");
    cr_assert_eq(select_number("SELECT count(*) FROM snapshots"), 1);
    assert_forks_to(c, "", state_of(c));
}

E2E_TEST(trim, an_idle_room_is_swept)
{
    client *c = start_in_arena("--snapshot-after 4KB --history 1");
    churn(c, 30);
    const char *state = state_of(c);
    for (patience waiting = {0}; oldest_tick(c) < 25;)
        keep_waiting(&waiting, "the history to be swept");
    cr_assert_str_eq(state_of(restart_in_arena(SIGKILL)), state);
}

E2E_TEST(trim, a_damaged_room_keeps_its_history)
{
    churn(start_in_arena("--snapshot-after 4KB"), 30);
    daemon_stop(SIGTERM);
    alter_database("UPDATE snapshot_chunks SET checksum = 1"
                   " WHERE snapshot = (SELECT max(id) FROM snapshots)");
    long long size = select_number(STORED_BYTES);
    daemon_start("--history 0");
    call(connect_admin(), "room.create {'name':'other'}"); /* no commit comes before the sweep */
    call(connect_admin(), "room.delete {'name':'other'}");
    cr_assert_eq(select_number(STORED_BYTES), size);
}

E2E_TEST(trim, by_default_a_large_room_can_explain_a_mass_deletion)
{
    client *c = start_in_arena("");
    call(c, "component.define {'name':'Scroll','fields':{'text':'string'}}");
    call(c, "spawn {'count':2000,'components':{'Scroll':{'text':'%s'}}}", repeat("a", 10000));
    for (patience waiting = {0}; select_number("SELECT count(*) FROM snapshots") == 0;)
        keep_waiting(&waiting, "the automatic snapshot");
    call(c, "delete {'query':'Scroll'}");
    call(c, "room.snapshot");
    assert_has(call(c, "why {'entity':7}"), "{'deleted':{'method':'delete'}}");
}

E2E_TEST(trim, the_causes_of_deletions_outlive_the_journal_within_a_bound)
{
    client *c = start_in_arena("--snapshot-after 4KB --history-size 32KB");
    spawn_named(c, "ada");
    call(c, "room.snapshot {'label':'start'}");
    call(c, "delete {'entity':'ada'}");
    call(c, "room.restore {'snapshot':'start'}");
    notification(c, "restored");
    call(c, "delete {'entity':'ada'}");
    long long tick = number_at(call(c, "room.info"), "tick");
    churn(c, 120);
    cr_assert_gt(oldest_tick(c), tick);
    c = restart_in_arena(SIGKILL);
    assert_has(call(c, "why {'entity':'ada'}"), "{'deleted':{'tick':%lld}}", tick);

    for (int round = 0; round < 60; round++) {
        call(c, "spawn {'name':'%s'}", repeat("b", 200));
        call(c, "delete {'entity':'%s'}", repeat("b", 200));
        churn(c, 3);
    }
    churn(c, 60);
    assert_mentions(refused(c, "not_found", "why {'entity':'ada'}"), "--history-size");
    cr_assert_leq(select_number("SELECT total(length(data)) FROM causes"), 8LL * 1024);
    call(c, "room.delete {'name':'arena'}");
    cr_assert_eq(select_number("SELECT count(*) FROM causes"), 0);
}

E2E_TEST(trim, a_database_with_no_table_of_causes_opens)
{
    spawn_named(start_in_arena(""), "ada");
    daemon_stop(SIGTERM);
    alter_database("DROP TABLE causes");
    daemon_start("");
    client *c = connect_room("arena");
    call(c, "delete {'entity':'ada'}");
    assert_has(call(c, "why {'entity':'ada'}"), "{'alive':false}");
}
