/* Players in the room "arena", which usually runs tests/script/scripts/table.lua. */
#ifndef TESTS_SEATS_SUPPORT_PLAYERS_H
#define TESTS_SEATS_SUPPORT_PLAYERS_H

#include "tests/script/support/scripted.h"
#include "tests/transport/support/tokens.h"

#define JOIN "join {'room':'arena'}"

/* A connection that has presented a player's token; and one that has then joined. */
client *connect_player(const char *subject);
client *join_player(const char *subject);

long long seat_of(client *player);

/* Waits until room.info lists so many seats. */
void await_seats(client *admin, size_t count);

#endif
