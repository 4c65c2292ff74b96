/* room.match. scripts/table.lua has three seats. */
#include "tests/e2e/harness/disk.h"
#include "tests/seats/support/players.h"

#define MATCH "room.match {'script':'table','subject':'%s','labels':%s}"

static const char *room_for(client *c, const char *subject, const char *labels)
{
    return text_at(call(c, MATCH, subject, labels), "room");
}

static const cJSON *rooms_of(client *c)
{
    return at(call(c, "room.list"), "rooms");
}

static client *enter(const cJSON *match)
{
    client *player = connect_with(text_at(match, "token"));
    call(player, "join {'room':'%s'}", text_at(match, "room"));
    return player;
}

E2E_TEST(match, fills_a_room_before_it_makes_another)
{
    client *c = start_with_scripts("");
    const cJSON *match = call(c, MATCH, "ann", "{}");
    const char *room = text_at(match, "room");
    cr_assert_str_eq(room_for(c, "bob", "{}"), room);
    cr_assert_str_eq(room_for(c, "cat", "{}"), room);
    const char *next = room_for(c, "dan", "{}");
    cr_assert_str_neq(next, room);
    cr_assert_str_eq(room_for(c, "ann", "{}"), room);

    client *ann = enter(match);
    cr_assert_eq(seat_of(ann), 1);
    call(ann, "leave");
    refused(ann, "forbidden", "join {'room':'%s'}", next);
    refused(ann, "forbidden", MATCH, "ann", "{}");
    cr_assert_str_eq(room_for(c, "eve", "{}"), room, "the fuller room comes first");
    refused(ann, "limit", "join {'room':'%s'}", room);
}

E2E_TEST(match, goes_by_labels_in_any_order)
{
    static const char *const others[] = {"{}", "{'map':'ice'}", "{'map':'ice','rank':'2'}",
                                         "{'map':2,'rank':'ice'}", "{'map':'ice','rank':true}"};
    client *c = start_with_scripts("");
    const char *room = room_for(c, "ann", "{'map':'ice','rank':2}");
    for (size_t i = 0; i < COUNT_OF(others); i++)
        room_for(c, "ann", others[i]);
    cr_assert_eq(json_length(rooms_of(c)), COUNT_OF(others) + 1);
    daemon_restart(SIGKILL);
    cr_assert_str_eq(room_for(connect_admin(), "bob", "{'rank':2.0,'map':'ice'}"), room);
}

E2E_TEST(match, a_reservation_outlasts_a_kill_and_a_lock)
{
    const cJSON *match = call(start_with_scripts(""), MATCH, "ann", "{}");
    daemon_restart(SIGKILL);
    client *c = connect_room(text_at(match, "room"));
    assert_has(call(c, "room.info"), "{'players':[{'subject':'ann'}],'entities':0}");
    call(c, "room.configure {'locked':true}");
    cr_assert_str_neq(room_for(c, "bob", "{}"), text_at(match, "room"));
    enter(match);
    assert_notes(c, "join ann 1");
}

SCRIPT_TEST(match, passes_over_a_paused_room, "table")
{
    cr_assert_str_eq(room_for(c, "ann", "{}"), "arena");
    call(c, "room.pause");
    cr_assert_str_neq(room_for(c, "bob", "{}"), "arena");
    cr_assert_str_eq(room_for(c, "ann", "{}"), "arena");
}

SCRIPT_TEST(match, passes_over_a_room_that_locks_itself_meanwhile, "table")
{
    client *ann = join_player("ann");
    call(c, "context.set {'values':{'locks':'disconnect'}}");
    call(c, "room.configure {'tick_rate':0.001}");
    disconnect(ann);
    for (patience waiting = {0}; number_at(rooms_of(c), "0.connections") > 1;)
        keep_waiting(&waiting, "the player to drop");
    cr_assert_str_neq(room_for(c, "bob", "{}"), "arena");
}

E2E_TEST(match, at_once_on_many_loops_makes_just_enough_rooms)
{
    enum {
        BACKENDS = 12,
        CHURNERS = 6,
        GAMES = 8,
        SUBJECTS = 6,
        SEATS = 3
    };
    client *c = start_with_scripts("--threads 4");
    for (int game = 0; game < GAMES; game++)
        script_write(format("game%d.lua", game),
                     "room.options { max_seats = 3 }\n"
                     "room.on_create(function() for _ = 1, 500000 do end end)");
    client *backends[BACKENDS];
    for (int i = 0; i < BACKENDS; i++)
        backends[i] = connect_admin();
    for (int i = 0; i < BACKENDS; i++) {
        for (int turn = 0; turn < GAMES * SUBJECTS; turn++)
            post(backends[i], "room.match {'script':'game%d','subject':'player %d'}",
                 (turn + i % 3) % GAMES, (turn / GAMES + i / 2) % SUBJECTS);
    }
    /* Rooms that come and go on every loop change where the next is made, and under what name. */
    client *churners[CHURNERS];
    for (int i = 0; i < CHURNERS; i++) {
        churners[i] = connect_admin();
        for (int turn = 0; turn < 100; turn++) {
            post(churners[i], "room.create {'name':'%d','id_space':'%d','durable':false}", i, i);
            post(churners[i], "room.delete {'name':'%d'}", i);
        }
    }
    for (int i = 0; i < CHURNERS; i++)
        flush(churners[i]);
    for (int i = 0; i < BACKENDS; i++)
        flush(backends[i]);
    for (int i = 0; i < CHURNERS; i++)
        last_result(churners[i]);
    for (int i = 0; i < BACKENDS; i++)
        last_result(backends[i]);

    const cJSON *rooms = rooms_of(c);
    cr_assert_eq(json_length(rooms), GAMES * SUBJECTS / SEATS, "%s", printed(rooms));
    for (const cJSON *room = rooms->child; room; room = room->next)
        assert_has(room, "{'seats':%d}", SEATS);
}

E2E_TEST(match, that_cannot_be_met_leaves_no_room)
{
    static const char *const cases[][2] = {
        {"'script':'absent','subject':'ann'", "not_found"},
        {"'script':'../table','subject':'ann'", "invalid_params"},
        {"'script':'broken','subject':'ann'", "script"},
        {"'script':'closed','subject':'ann'", "conflict"},
        {"'script':'table','subject':''", "invalid_params"},
        {"'script':'table','subject':'ann','ttl':0", "invalid_params"},
        {"'script':'table','subject':'ann','labels':{'a':[]}", "invalid_params"},
    };
    client *c = start_with_scripts("");
    script_write("broken.lua", "if");
    script_write("closed.lua", "room.options { locked = true }");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        refused(c, cases[i][1], "room.match {%s}", cases[i][0]);
    assert_is(rooms_of(c), "[]");
}

SCRIPT_TEST(match, gives_no_seat_while_the_disk_fails, "table")
{
    client *ann = join_player("ann");
    disk_fill();
    refused(c, "storage", MATCH, "bob", "{}");
    refused(c, "storage", MATCH, "eve", "{}");
    refused(connect_player("eve"), "storage", JOIN);
    disconnect(ann);

    disk_make_room();
    for (patience waiting = {0}; post(c, MATCH, "bob", "{}"), !find(reply(c), "result");)
        keep_waiting(&waiting, "the disk to work");
    cr_assert_eq(seat_of(join_player("ann")), 1);
    assert_has(rooms_of(c), "[{'name':'arena','seats':2}]");
}
