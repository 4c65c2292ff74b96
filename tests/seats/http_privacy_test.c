/* No byte of a response to a player over HTTP holds anything that the room keeps from it. Each such
 * thing has "zq" in it, and no request does. */
#include "protocol/method.h"
#include "tests/seats/support/players.h"
#include "tests/transport/support/http_client.h"

/* Its names are one letter from the player's misspellings, which anybody else is offered. */
static const char script[] =
    "room.component('Cardzq', { facezq = 'string' })\n"
    "room.view('handzq', 'Cardzq')\n"
    "room.action('peekzq', function() end)\n"
    "room.action('bet', { sizezq = 'u8?' }, function() room.emit('zq', 'zq') end)\n"
    "room.action('bluff', function() room.emit('zq', 'zq') room.refuse('no') end)\n"
    "room.action('crash', function() error('zq') end)\n"
    "room.action('slip', function(seat) room.get(seat, 'Cardz') end)\n"
    "room.on_join(function(_, subject) if subject == 'ben' then error('zq') end end)\n";

static const char *const blunders[] = {
    "call {'action':'peekz'}",
    "call {'action':'bet'}",
    "call {'action':'bet','args':{'sizez':1}}",
    "call {'action':'bet','seat':'acez'}",
    "call {'action':'bluff'}",
    "call {'action':'crash'}",
    "call {'action':'slip'}",
    "subscribe {'view':'handz'}",
    "get {'entity':1}",
    "query {'query':''}",
    "transaction {'commands':[{'method':'get','params':{'entity':1}}]}",
};

static void assert_discreet(client *http)
{
    http_response response = http_receive(http);
    assert_lacks(response.head, "zq");
    assert_lacks(response.body ? printed(response.body) : "", "zq");
}

/* Alone, in a batch, and with no id. The admin's turns are those of a proxy's other users. */
static void try_request(client *http, const char *token, const char *request)
{
    const char *json = request_json(1, request);
    const char *const forms[] = {json, format("[%s,%s]", request_json(2, "ping"), json),
                                 format("{%s", json + strlen("{'id':1,"))};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        http_post(http, "/rooms/arena", daemon_token(), "query {'query':'Cardzq'}");
        http_send(http, "POST /rooms/arena", bearer(token), forms[i]);
        assert_mentions(printed(http_receive(http).body), "acezq");
        assert_discreet(http);
    }
}

E2E_TEST(http_privacy, a_player_is_told_nothing_of_the_room_whatever_it_asks)
{
    client *c = start_with_scripts("--max-player-rate 1000000");
    script_write("secrets.lua", script);
    call(c, "room.create {'name':'arenazq'}");
    c = open_room("arena", "secrets", ",'context':{'zq':'zq'}");
    call(c, "spawn {'name':'acezq','components':{'Cardzq':{'facezq':'zq'}}}");
    assert_mentions(refused(c, "not_found", "%s", blunders[0]), "zq");

    client *http = connect_tcp();
    const char *token = token_for("player", "*");
    for (size_t i = 0; i < COUNT_OF(blunders); i++)
        try_request(http, token, blunders[i]);
    for (const rpc_method *const *method = rpc_methods; *method; method++)
        try_request(http, token, (*method)->name);
    try_request(http, player_token("arena", "ben"), "ping");

    http_post(http, "/rooms/arenaz", token, "ping");
    assert_discreet(http);
    http_send(http, "GET /metrics", bearer(token), "");
    assert_discreet(http);
}
