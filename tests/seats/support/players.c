#include "tests/seats/support/players.h"

const char *player_token(const char *subject)
{
    const char *claims =
        format("{'role':'player','room':'arena','sub':'%s','exp':" FAR_FUTURE "}", subject);
    return token_signed(HS256_HEADER, claims, daemon_token());
}

client *connect_player(const char *subject)
{
    return connect_with(player_token(subject));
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
