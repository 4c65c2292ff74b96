/* What is known of a room without its world: to other threads, and while it sleeps. It is stored
 * too, so that the daemon can start without loading the room. */
#ifndef SERVER_ROOM_SUMMARY_H
#define SERVER_ROOM_SUMMARY_H

#include "server/room/room.h"

/* Takes the script's name and the labels from the world. */
ECS_NODISCARD bool room_read_identity(room *self, rpc_error *error);

/* Rooms with one script and the same labels, in any order, have one key. `labels` may be NULL. */
uint64_t room_match_key(const char *script, const cJSON *labels);

/* Sets or, with NULL, clears the reason why it could not be loaded. */
void room_set_damage(room *self, const char *reason);

/* Appends the members that room.list gives. */
void room_write_summary(const room *self, ecs_buffer *out);

/* Stores it if the room could sleep, and has changed since. Without one it is merely loaded. */
void room_store_summary(room *self);

/* Takes up its stored summary, for a room that is not open yet. Says whether it has one. */
bool room_adopt_summary(room *self, database *db, rpc_error *error);

#endif
