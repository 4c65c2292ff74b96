/* Connections that move between event loops, and rooms that come and go under them. */
#include "tests/e2e/harness/harness.h"

enum {
    CLIENTS = 6,
    ROOMS = 5,
    HOPS = 40,
};

static void connect_all(client *clients[CLIENTS])
{
    for (int i = 0; i < CLIENTS; i++)
        clients[i] = i % 2 ? connect_unix() : connect_admin();
}

/* Every client goes round the rooms without waiting, and leaves an entity at each stop. */
static void hop_between_rooms(const char *flags)
{
    daemon_start(flags);
    client *clients[CLIENTS];
    connect_all(clients);
    for (int i = 0; i < CLIENTS; i++) {
        for (int hop = 0; hop < HOPS; hop++) {
            post(clients[i], "join {'room':'room %d','create':true}", (i + hop) % ROOMS);
            post(clients[i], "spawn {'name':'%d %d'}", i, hop);
            post(clients[i], "room.info");
        }
        half_close(clients[i]);
    }
    for (int i = 0; i < CLIENTS; i++) {
        for (int hop = 0; hop < HOPS; hop++) {
            result(clients[i]);
            result(clients[i]);
            assert_has(result(clients[i]), "{'name':'room %d'}", (i + hop) % ROOMS);
        }
        assert_closed(clients[i]);
    }
    for (int room = 0; room < ROOMS; room++)
        cr_assert_eq(count_of(connect_room(format("room %d", room)), ""), CLIENTS * HOPS / ROOMS);
}

E2E_TEST(loops, pipelined_requests_follow_their_connection_on_one_loop)
{
    hop_between_rooms("--threads 1");
}

E2E_TEST(loops, pipelined_requests_follow_their_connection_across_four)
{
    hop_between_rooms("--threads 4");
}

E2E_TEST(loops, unsent_replies_move_with_their_connection)
{
    daemon_start("--threads 4");
    const char *text = repeat("x", 500000);
    client *c = connect_unix();
    for (int room = 0; room < ROOMS; room++)
        call(c, "room.create {'name':'%d','context':{'text':'%s%d'}}", room, text, room);
    for (int room = 0; room < ROOMS; room++) {
        post(c, "join {'room':'%d'}", room);
        post(c, "context.get");
    }
    for (int room = 0; room < ROOMS; room++) {
        result(c);
        assert_has(result(c), "{'values':{'text':'%s%d'}}", text, room);
    }
}

E2E_TEST(loops, of_many_that_create_one_room_only_one_does)
{
    daemon_start("--threads 4");
    client *clients[CLIENTS];
    connect_all(clients);
    for (int room = 0; room < 10; room++) {
        for (int i = 0; i < CLIENTS; i++) {
            post(clients[i], "room.create {'name':'%d'}", room);
            flush(clients[i]);
        }
        int created = 0;
        for (int i = 0; i < CLIENTS; i++)
            created += find(reply(clients[i]), "result") != NULL;
        cr_assert_eq(created, 1);
    }
}

/* Sends, without waiting, a long run of requests that fight over one room. */
static void start_churn(client *clients[CLIENTS])
{
    static const char *const requests[] = {
        "join {'room':'arena','create':true}",
        "observe",
        "spawn {'count':3}",
        "room.snapshot",
        "room.step",
        "room.delete {'name':'arena'}",
        "room.create {'name':'arena','id_space':'s'}",
    };
    daemon_start("--threads 4");
    connect_all(clients);
    for (size_t i = 0; i < CLIENTS; i++) {
        for (size_t sent = 0; sent < HOPS * COUNT_OF(requests); sent++)
            post(clients[i], "%s", requests[(i + sent) % COUNT_OF(requests)]);
        flush(clients[i]);
    }
}

static void assert_answered(client *c)
{
    while (c->answered < c->requests.count) {
        const cJSON *response = reply(c);
        if (!find(response, "result"))
            assert_mentions("no_room not_found conflict", text_at(response, "error.data.kind"));
    }
}

E2E_TEST(loops, every_request_is_answered_while_its_room_comes_and_goes)
{
    client *clients[CLIENTS];
    start_churn(clients);
    for (int i = 0; i < CLIENTS; i++)
        assert_answered(clients[i]);
    long long entities = count_of(connect_room("arena"), "");
    cr_assert_eq(count_of(restart_in_arena(SIGKILL), ""), entities);
}

E2E_TEST(loops, clients_may_vanish_and_the_daemon_stop_in_the_midst_of_that)
{
    client *clients[CLIENTS];
    start_churn(clients);
    for (int i = 0; i < CLIENTS; i++) {
        for (int replies = 0; replies < 10; replies++)
            cr_assert_not_null(reply(clients[i]));
        if (i < CLIENTS / 2)
            disconnect(clients[i]);
    }
    daemon_restart(SIGTERM);
    cr_assert_null(find(call(connect_admin(), "room.list"), "rooms.0.damage"));
}
