/* The interface between a room and its logic. A C module is written against it and ecs.h, and the
 * Lua binding is too. docs/scripting.md has an example.
 *
 * - A module defines ecsd_load(). Each room loads its own copy, so statics are the room's own. They
 *   are not saved: state belongs in the world and the context.
 * - Each call of a handler is atomic. If it gives false, all that it wrote and emitted is undone.
 * - A module runs inside the daemon, with no limit on time or memory, and a crash is the daemon's.
 * - These may be called only from ecsd_load() or a handler. Arguments are copied, and a text that
 *   is returned lasts until the next of these calls. */
#ifndef ECSD_MODULE_H
#define ECSD_MODULE_H

#include "ecs.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct ecsd_room ecsd_room;

/* Declares definitions, handlers, views and options. It runs when the room is created, at each
 * restart and on room.reload, so entities are for an ECSD_ON_CREATE handler to spawn. */
bool ecsd_load(ecsd_room *room, ecs_world *world);

typedef enum {
    ECSD_SYSTEM, /* runs every frame, in order of declaration */
    ECSD_TIMER,  /* runs when ecsd_after() has asked */
    ECSD_ACTION, /* runs on `call` */

    /* Hooks. The name is that of a component or relation. */
    ECSD_ON_ADD,
    ECSD_ON_SET,
    ECSD_ON_REMOVE,
    ECSD_ON_TARGET_REMOVED,

    /* These have no name. */
    ECSD_ON_CREATE,
    ECSD_ON_JOIN,
    ECSD_ON_DISCONNECT,
    ECSD_ON_RECONNECT,
    ECSD_ON_LEAVE,
} ecsd_trigger;

typedef struct {
    ecs_world *world;
    ecsd_trigger trigger;
    uint64_t frame;
    double dt;           /* of the frame, or of all the frames since a system with `every` ran */
    ecs_entity seat;     /* that acts, joins or leaves; or 0 */
    const char *subject; /* of that seat, or NULL */
    const ecs_change *change; /* for a hook */
} ecsd_event;

typedef struct {
    ecsd_trigger trigger;
    const char *name;
    bool (*run)(ecsd_room *room, const ecsd_event *event, void *context);
    void *context;
    double every;     /* a system may run only once in so many seconds */
    const char *args; /* of an action: JSON such as {"dx":"f32","target":"entity?"}, or NULL */
} ecsd_handler;

/* While loading: adds a handler. */
ECS_NODISCARD bool ecsd_on(ecsd_room *room, const ecsd_handler *handler);

/* Has `clean_up` called when the room closes, is reloaded, or fails to load. It may destroy queries
 * and free memory, and nothing else. A later call replaces an earlier one. */
void ecsd_on_unload(ecsd_room *room, void (*clean_up)(void *context), void *context);

/* Runs one of the protocol's reads or writes, or room.configure, with its params as JSON. Gives its
 * result as JSON, or NULL. While loading, system.define and view.define declare the script's own,
 * and room.configure and context.set give defaults. */
ECS_NODISCARD const char *ecsd_command(ecsd_room *room, const char *method, const char *params);

/* Makes a string of some JSON, as in ECSD_JSON({"tick_rate": 30}). */
#define ECSD_JSON(...) #__VA_ARGS__

/* The context's value at a path such as "rules.gravity". */
ecs_scalar ecsd_context(ecsd_room *room, const char *path);

/* The same for a number. It fails, saying why, unless there is one from `least` to `most`. */
ECS_NODISCARD bool ecsd_context_number(ecsd_room *room, const char *path, double least, double most,
                                       double *number);

/* Finds a component, and fails, saying why, unless its values take `size` bytes. A writer may have
 * deleted it or added fields to it since the last call, so ask before using it as an array. */
ECS_NODISCARD bool ecsd_component(ecsd_room *room, const char *name, size_t size, ecs_id *id);

/* An action's argument, or a member of a timer's data. NULL asks for the whole. */
ecs_scalar ecsd_arg(ecsd_room *room, const char *name);

/* Makes some JSON the `value` in an action's result. */
ECS_NODISCARD bool ecsd_reply(ecsd_room *room, const char *json);

/* From 0 up to 1, and decided by the room's seed. Unless that was given as a number, none of these
 * tells of another. */
double ecsd_random(ecsd_room *room);

/* Has a timer run after so many seconds of frames, with some JSON or NULL. That is stored with the
 * room. Gives an id for ecsd_cancel(), or 0 on failure. */
ECS_NODISCARD uint64_t ecsd_after(ecsd_room *room, double seconds, const char *timer,
                                  const char *data);

/* Does nothing to a timer that has run or been cancelled. */
ECS_NODISCARD bool ecsd_cancel(ecsd_room *room, uint64_t id);

/* These say why a handler is about to give false, and give false. A failure is a fault, for the
 * operator to hear of. A refusal is part of the game, and the player is told its reason. Without
 * either, the reason is that of the last call here, or to the world, that failed. */
__attribute__((format(printf, 2, 3))) bool ecsd_fail(ecsd_room *room, const char *format, ...);
bool ecsd_refuse(ecsd_room *room, const char *reason);

/* Writes a line to the daemon's log. */
void ecsd_log(ecsd_room *room, const char *text);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
