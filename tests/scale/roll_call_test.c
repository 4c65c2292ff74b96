/* Rooms that are asleep at start-up are listed while the daemon already serves. */
#include "tests/scale/sleepers.h"

enum {
    SLEEPERS = 1000,
};

static void stop_with_sleepers(int count)
{
    daemon_start("");
    client *c = connect_admin();
    for (int i = 0; i < count; i++) {
        post(c, "join {'room':'r%d','create':true}", i);
        post(c, "spawn {'name':'in%d'}", i);
    }
    last_result(c);
    daemon_stop(SIGTERM);
}

E2E_TEST(roll_call, the_first_request_finds_every_room)
{
    stop_with_sleepers(SLEEPERS);
    daemon_start("");
    refused(connect_admin(), "conflict", "room.create {'name':'r%d'}", SLEEPERS - 1);

    client *c = restart(SIGKILL);
    call(c, "join {'room':'r%d','create':true}", SLEEPERS - 1);
    call(c, "get {'entity':'in%d'}", SLEEPERS - 1);

    c = restart(SIGTERM);
    call(c, "room.delete {'name':'r%d'}", SLEEPERS - 2);
    cr_assert_eq(json_length(at(call(c, "room.list"), "rooms")), SLEEPERS - 1);

    call(restart(SIGKILL), "room.create {'name':'new'}");
    cr_assert_eq(json_length(at(call(restart(SIGTERM), "room.list"), "rooms")), SLEEPERS);
    cr_assert_null(strstr(daemon_log(), "loaded in"));
    daemon_restart(SIGTERM); /* and then it stops at once, perhaps in the middle */
}

E2E_TEST(roll_call, while_it_fails_rooms_are_served_by_name_and_none_is_created)
{
    stop_with_sleepers(2);
    alter_database("INSERT INTO streams VALUES (99, 0, 'unheard of', NULL)");
    daemon_start("");
    client *c = connect_admin();
    assert_mentions(refused(c, "storage", "room.list"), "the list of rooms");
    refused(c, "storage", "join {'room':'new','create':true}");
    refused(c, "storage", "room.create {'name':'new','durable':false}");
    call(c, "join {'room':'r1'}");
    spawn_named(c, "later");
    refused(c, "storage", "room.fork {'name':'copy'}");
    call(c, "room.delete {'name':'r0'}");

    c = restart(SIGTERM);
    cr_assert_null(listed(c, "r0"));
    call(c, "join {'room':'r1'}");
    call(c, "get {'entity':'later'}");
}

E2E_TEST(roll_call, damage_to_the_urgent_streams_leaves_none_of_them_out)
{
    static const char *const damage[] = {
        "DELETE FROM urgent WHERE stream = (SELECT max(stream) FROM urgent)",
        "DELETE FROM urgent WHERE stream = (SELECT id FROM streams WHERE name = 'zone')",
        "DELETE FROM urgent WHERE stream = 0",
        "DROP TABLE urgent",
    };
    stop_with_sleepers(1);
    daemon_start("");
    client *c = connect_admin();
    call(c, "room.create {'name':'arena','id_space':'zone'}");
    call(c, "room.create {'name':'running','tick_rate':5}");
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        daemon_stop(SIGTERM);
        alter_database(damage[i]);
        c = start_in_arena("");
        cr_assert_not(is_asleep(c, "running"));
        cr_assert_eq(number_at(call(c, "spawn"), "entity"), (long long)i + 1);
        cr_assert_null(strstr(daemon_log(), "listed in"));
        call(restart(SIGTERM), "room.list");
        assert_mentions(daemon_log(), "listed in");
    }
}

E2E_TEST(roll_call, a_room_whose_summary_is_damaged_is_woken)
{
    stop_with_sleepers(2);
    alter_database("UPDATE summaries SET checksum = 0 WHERE stream = 1");
    daemon_start("");
    client *c = connect_admin();
    for (patience waiting = {0}; is_asleep(c, "r0");)
        keep_waiting(&waiting, "the room to wake");
    assert_has(listed(c, "r0"), "{'entities':1}");
    cr_assert(is_asleep(c, "r1"));
}
