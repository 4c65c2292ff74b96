#include "tests/seats/support/players.h"

client *connect_player(const char *subject)
{
    return connect_with(player_token("arena", subject));
}

client *join_player(const char *subject)
{
    client *player = connect_player(subject);
    call(player, JOIN);
    return player;
}

long long seat_of(client *player)
{
    return number_at(call(player, "call {'action':'whoami'}"), "value");
}

void await_seats(client *admin, size_t count)
{
    for (patience waiting = {0}; json_length(at(call(admin, "room.info"), "players")) != count;)
        keep_waiting(&waiting, format("%zu seats", count));
}
