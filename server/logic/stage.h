/* A world together with all that acts on it: its options, queries, systems and script. A room puts
 * a stage on the network, and a simulation runs one alone.
 *
 * Whoever owns it creates or loads the world, counts the frames, and keeps a transaction open
 * around every call here that writes. */
#ifndef SERVER_LOGIC_STAGE_H
#define SERVER_LOGIC_STAGE_H

#include "protocol/query.h"
#include "protocol/systems.h"
#include "server/config.h"
#include "server/logic/ecsd_module.h"
#include "server/logic/options.h"

typedef struct stage stage;

/* Hears that a system, timer or handler has failed; see protocol/failures.h for what is news. */
typedef void (*stage_reporter)(stage *self, const rpc_error *error, bool is_news);

struct stage {
    ecs_world *world;
    memory_budget budget;
    rpc_queries queries;
    rpc_systems systems;
    const cJSON *declared; /* see rpc_call */
    ecs_buffer messages;   /* for the owner to empty after each tick */

    stage_options options;
    bool has_new_options; /* in the world; see stage_options_read() */

    ecsd_room *script;  /* NULL if it has none, or that would not load */
    char *script_error; /* why not */

    const config *settings;
    const char *name;
    const uint64_t *frame;
    stage_reporter report;
    bool is_simulated; /* so that frames come whatever its tick_rate */

    /* If set, hears that the deletions since it last heard are the work of a handler, or if that is
     * NULL of no handler. `heard` is the change that set off a hook, or NULL. */
    void (*blame)(stage *self, const char *handler, const ecs_change *heard);

    /* Likewise of all writes, if the script has hooks. */
    void (*credit)(stage *self, const char *handler);
};

/* The stage must not move afterwards, and borrows all that it is given. */
void stage_init(stage *self, const config *settings, const char *name, const uint64_t *frame,
                stage_reporter report);

/* Destroys the world too. */
void stage_fini(stage *self);

/* Drops the script, and all else that is bound to the world, so that another can take its place. */
void stage_let_go(stage *self);

/* Frees what is kept only to make the next tick quick. */
void stage_tidy(stage *self);

ecs_world_options stage_world_options(stage *self);

/* A call that has no params and no output. */
rpc_call stage_call(stage *self, arena *memory);

/* Gives a new world the options, context and script among the params of room.create, which may be
 * NULL, and runs on_create. After a failure the stage is only fit for stage_fini(). */
ECS_NODISCARD bool stage_create(stage *self, const cJSON *params, rpc_error *error);

/* Loads the script of a world that was stored, if it has one. If that fails, the stage is halted
 * until stage_reload() succeeds. */
ECS_NODISCARD bool stage_resume(stage *self, rpc_error *error);

/* Swaps in the script as it is now on disk, or fails and changes nothing. */
ECS_NODISCARD bool stage_reload(stage *self, rpc_call *call);

/* Whether it lacks its script, so that frames would go by without their timers and systems. */
static inline bool stage_is_halted(const stage *self)
{
    return self->script_error != NULL;
}

bool stage_has_hooks(const stage *self);

ECS_NODISCARD bool stage_require_script(const stage *self, rpc_error *error);

/* Runs the frame that the owner has just counted: the timers that are due, the script's systems,
 * and then those defined over the wire. */
void stage_run_frame(stage *self, double dt);

/* Ends a tick's writes by running the hooks. Gives false without memory: roll the tick back. */
ECS_NODISCARD bool stage_run_hooks(stage *self);

/* Runs the handlers of a seat's event as one write, and reports any failure. */
bool stage_announce(stage *self, rpc_call *call, ecsd_event event);

/* Appends the member "digest": a hash of the world, its context and its timers, in hexadecimal. It
 * leaves out the options, such as the seed and whether it is paused, and needs no transaction. */
ECS_NODISCARD bool stage_write_digest(stage *self, rpc_call *call);

/* Appends the members that room.info gives about the script and the systems. */
ECS_NODISCARD bool stage_describe(stage *self, rpc_call *call);

#endif
