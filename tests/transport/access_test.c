/* Every method against every role and scope. */
#include "protocol/role.h"
#include "tests/e2e/harness/harness.h"
#include "tests/transport/support/http_client.h"
#include "tests/transport/support/tokens.h"

#define PLAYER_METHODS " ping auth join leave subscribe unsubscribe call "
#define ADMIN_METHODS                                                                              \
    " room.create room.configure room.fork room.restore room.delete room.match token.create "

static bool is_among(const char *list, const rpc_method *method)
{
    return strstr(list, format(" %s ", method->name)) != NULL;
}

/* An unknown param stops a method just after its caller has been let in. */
static void assert_access(const cJSON *response, const rpc_method *method, rpc_role role,
                          bool is_scoped)
{
    const char *kind = text_at(response, "error.data.kind");
    bool is_allowed = role >= method->role && !(role == RPC_READER && is_among(" call ", method)) &&
                      !(is_scoped && is_among(" room.match database.backup ", method));
    const char *denial = role == RPC_STRANGER ? "unauthorized" : "forbidden";
    cr_assert_eq(strcmp(kind, denial) != 0, is_allowed, "role %d, %s: %s", role, method->name,
                 printed(response));
}

Test(access, the_table_gives_each_role_what_the_manual_does)
{
    for (const rpc_method *const *next = rpc_methods; *next; next++) {
        const rpc_method *method = *next;
        cr_assert_eq(method->role == RPC_STRANGER, is_among(" ping auth ", method));
        cr_assert_eq(method->role <= RPC_PLAYER, is_among(PLAYER_METHODS, method), "%s",
                     method->name);
        cr_assert(method->role == RPC_ADMIN || !is_among(ADMIN_METHODS, method), "%s",
                  method->name);
        cr_assert(method->effect != RPC_WRITE || method->role >= RPC_WRITER ||
                      is_among(" call ", method),
                  "%s", method->name);
    }
}

static void try_every_method(rpc_role role, const char *scope)
{
    const char *token = role == RPC_STRANGER ? NULL : token_for(rpc_role_name(role), scope);
    client *lines = token ? connect_with(token) : connect_tcp();
    client *http = connect_tcp();
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        const char *request = format("%s {'unknown':1}", (*method)->name);
        post(lines, "%s", request);
        assert_access(reply(lines), *method, role, *scope != '*');
        assert_access(http_call(http, "/rooms/arena", token, request).body, *method, role,
                      *scope != '*');
    }
}

E2E_TEST(access, each_method_is_open_to_the_roles_in_the_table)
{
    start_in_arena("");
    for (rpc_role role = RPC_STRANGER; role <= RPC_ADMIN; role++) {
        try_every_method(role, "*");
        try_every_method(role, "arena");
    }
}

/* So that a new method with a room among its params cannot be left out of the scope's rules. */
ROOM_TEST(access, no_method_takes_the_name_of_a_room_beyond_the_scope)
{
    call(c, "room.create {'name':'other'}");
    client *admin = connect_with(token_for("admin", "arena"));
    size_t tried = 0;
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        bool is_about_rooms = strncmp((*method)->name, "room.", strlen("room.")) == 0;
        for (const rpc_param *param = (*method)->params; param->name; param++) {
            if (strcmp(param->name, is_about_rooms ? "name" : "room") != 0)
                continue;
            const char *request = format("%s {'%s':", (*method)->name, param->name);
            cr_assert_str_eq(refused(admin, "forbidden", "%s'other'}", request),
                             refused(admin, "forbidden", "%s'missing'}", request));
            refused(admin, "forbidden", "%s'*'}", request);
            tried++;
        }
    }
    cr_assert_geq(tried, 4);
}

ROOM_TEST(access, an_admin_of_one_room_has_that_room_alone)
{
    (void)c;
    client *admin = connect_with(token_for("admin", "arenb"));
    assert_is(call(admin, "room.list"), "{'rooms':[]}");
    cr_assert_null(strstr(refused(admin, "not_found", "join {'room':'arenb'}"), "arena"));
    cr_assert_null(strstr(refused(admin, "not_found", "room.delete {'name':'arenb'}"), "arena"));
    refused(admin, "forbidden", "room.create {'name':'arenb','id_space':'shared'}");

    call(admin, "join {'room':'arenb','create':true}");
    assert_has(call(admin, "room.list"), "{'rooms':[{'name':'arenb'}]}");
    assert_mentions(refused(admin, "not_found", "observe {'names':['ChildOff']}"), "did you mean");
    call(admin, "token.create {'role':'writer','room':'arenb'}");
    refused(admin, "forbidden", "join {'room':'arena'}");
    refused(admin, "no_room", "spawn");
    call(admin, "room.delete {'name':'arenb'}");
}

ROOM_TEST(access, only_an_admin_creates_a_room_by_joining)
{
    client *writer = connect_with(token_for("writer", "*"));
    refused(writer, "forbidden", "join {'room':'new','create':true}");
    call(writer, "join {'room':'arena','create':true}");
    assert_has(call(c, "room.list"), "{'rooms':[{'name':'arena'}]}");
}

ROOM_TEST(access, a_reader_cannot_write_within_a_batch)
{
    client *reader = connect_with(token_for("reader", "arena"));
    call(reader, "join {'room':'arena'}");
    assert_has(BATCH(reader, "schema", "spawn"),
               "[{'result':{}},{'error':{'data':{'kind':'forbidden'}}}]");
    cr_assert_eq(count_of(c, ""), 0);
}

E2E_TEST(access, a_readers_call_neither_waits_for_a_tick_nor_causes_one)
{
    client *c = start_in_arena("");
    client *reader = connect_with(token_for("reader", "arena"));
    call(reader, "join {'room':'arena'}");
    refused(reader, "forbidden", "call {'action':'jump'}");
    assert_has(call(c, "room.info"), "{'tick':0}");
    call(c, "room.configure {'tick_rate':0.001}");
    refused(reader, "forbidden", "call {'action':'jump'}");
}
