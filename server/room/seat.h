/* One seat's record, and its stored form. This is for the files that make up seats.h. */
#ifndef SERVER_ROOM_SEAT_H
#define SERVER_ROOM_SEAT_H

#include "server/room/room.h"

/* These letters are stored. */
typedef enum {
    SEAT_RESERVED = 'r', /* nobody has joined yet, so it has no entity */
    SEAT_CONNECTED = 'c',
    SEAT_AWAY = 'a',
} seat_state;

typedef struct {
    ecs_entity entity;
    seat_state state; /* as it is stored */
    connection *holder;
    bool is_given_up;
    uint64_t expires_ms; /* while it has no holder */
    uint64_t rest_until;
    uint64_t paid_off_ns; /* for its requests over HTTP; see allowance.h */
    list_node unsettled;
    char subject[];
} seat;

seat *seat_find(const room *self, const char *subject);

/* A record that is not stored yet. NULL without memory. */
seat *seat_add(room *self, const char *subject);
void seat_remove(room *self, seat *removed);

ECS_NODISCARD bool seat_store(rpc_call *call, const char *subject, seat_state state,
                              ecs_entity entity);
ECS_NODISCARD bool seat_erase(rpc_call *call, const char *subject);

/* Starts the time that it is kept without a holder. */
void seat_start_grace(room *self, seat *vacant);

#endif
