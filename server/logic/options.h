/* A room's options. They are properties of its world, so they are journalled and snapshotted with
 * it, and need no storage of their own. */
#ifndef SERVER_LOGIC_OPTIONS_H
#define SERVER_LOGIC_OPTIONS_H

#include "protocol/call.h"

typedef struct stage stage;

/* A copy of the world's, as of the last stage_options_read(). */
typedef struct {
    double tick_rate;
    double seat_grace; /* in seconds */
    double empty_ttl;  /* likewise; 0 for never */
    size_t max_seats;  /* 0 for any number */
    bool is_locked;
    bool is_paused;

    /* A fork or an import, which is there to be looked at. room.match passes it over, and while it
     * is paused its seats do not expire. */
    bool is_copy;
} stage_options;

typedef enum {
    OPTIONS_OVERWRITE,
    OPTIONS_IF_ABSENT,
} options_merge;

/* `params` are those of room.create or room.configure, or NULL. */
ECS_NODISCARD bool stage_options_check(const cJSON *params, rpc_error *error);

/* These change the world. The first checks and sets the options among some params. */
ECS_NODISCARD bool stage_options_write(stage *self, rpc_call *call, const cJSON *params,
                                       options_merge merge);
ECS_NODISCARD bool stage_options_pause(stage *self, rpc_call *call, bool is_paused);
ECS_NODISCARD bool stage_options_ensure_seed(stage *self, rpc_call *call);
ECS_NODISCARD bool stage_options_remove(rpc_call *call);

/* Gives the call's world the options of another. */
ECS_NODISCARD bool stage_options_copy(rpc_call *call, const ecs_world *from);

/* Makes a world that is in no room fit to be a copy of one. `is_paused` may be NULL, to leave that
 * as it is. Gives false without memory. */
ECS_NODISCARD bool stage_options_mark_copy(ecs_world *world, const cJSON *is_paused);

/* The name that a fork's source had, and the tick of it that was copied. The first gives false
 * without memory, and the second NULL in a room that is no fork. */
ECS_NODISCARD bool stage_options_set_origin(ecs_world *world, const char *room_name, uint64_t tick);
const char *stage_origin(const stage *self, uint64_t *tick);

/* Brings the stage's copy, its seed and its dt up to date with the world. */
void stage_options_read(stage *self);

/* Of the frames to come: the present ones', unless this tick has changed the tick_rate. */
double stage_coming_rate(const stage *self);
double stage_coming_dt(const stage *self);

/* These never change once the room has been created, and give NULL for none. The labels are JSON.
 */
const char *stage_script_name(const stage *self);
const char *stage_labels(const stage *self);

#endif
