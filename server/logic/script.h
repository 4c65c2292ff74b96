/* A loaded script or module: what it has declared, and the call of it that is in progress. It is
 * what ecsd_module.h calls a room. */
#ifndef SERVER_LOGIC_SCRIPT_H
#define SERVER_LOGIC_SCRIPT_H

#include "server/logic/stage.h"

typedef struct script_handler script_handler;
typedef struct action_parameter action_parameter;

struct script_handler {
    ecsd_handler spec;
    const cJSON *args;                  /* of an action: their types, by name */
    const action_parameter *parameters; /* the same, as they were read */
    rpc_system update;                  /* of a system that has no `run` */
    script_handler *next_alike;         /* with the same trigger and name */
    rpc_failures failures;
    uint64_t rest_until; /* see script_occasion */
    char key[];          /* its trigger, and then its name */
};

/* Why a handler is being run. */
typedef struct {
    ecsd_event event;  /* the world, the frame and any dt that is left 0 are filled in */
    const cJSON *data; /* an action's args or a timer's data, or NULL */

    /* Whoever runs away with the loop's time is then refused for ten times as long, so that its
     * neighbours keep theirs. This is that time, on the monotonic clock; NULL for the handler's. */
    uint64_t *rest_until;
} script_occasion;

struct ecsd_room {
    stage *stage;
    arena memory; /* holds all that is declared */
    ARRAY(script_handler *) handlers;
    hash_map by_key;
    cJSON *declared; /* see rpc_call */
    cJSON *options;  /* the defaults of each */
    cJSON *context;
    rpc_failures stray_failures; /* that are no one handler's */
    bool is_loading;
    bool has_hooks;
    bool has_warned_of_no_frames;
    uint64_t text_hash; /* of every Lua file that it has run */

    void (*clean_up)(void *context);
    void (*collect_garbage)(void *context); /* or NULL */
    void *clean_up_context;
    void *library; /* of a module */
    int library_file;
    const memory_budget *heap;                                     /* of a Lua script */
    void (*write_place)(const ecsd_room *script, ecs_buffer *out); /* " at FILE:LINE", or NULL */
    bool is_spent; /* that is too full to go on with */

    /* The call in progress. It has its own memory and output, so that a script's commands are
     * limited, and cannot spoil the reply that it is part of. */
    rpc_call call;
    memory_budget scratch_budget;
    arena scratch;
    ecs_buffer results;
    uint64_t entered_ns; /* on the monotonic clock */
    const script_handler *running;
    script_occasion occasion;
    ecs_buffer *reply;
    uint64_t random_state;
    bool has_drawn;
    bool has_misdrawn; /* for lack of memory, which fails the call */
    bool has_refused;
    bool has_run_away;
};

/* Finds the script under --scripts, and runs its declarations. NULL with an error. */
ecsd_room *script_load(stage *owner, const char *name, rpc_call *call);
void script_destroy(ecsd_room *script);
void script_tidy(ecsd_room *script);

/* Moves the handlers' records of failure over to a fresh copy of the script. */
void script_inherit_failures(ecsd_room *script, ecsd_room *old);

/* The first handler with this trigger and name, or NULL. The second fails, with a suggestion. */
script_handler *script_find(const ecsd_room *script, ecsd_trigger trigger, const char *name);
script_handler *script_require(const ecsd_room *script, ecsd_trigger trigger, const char *name,
                               rpc_error *error);

static inline bool trigger_is_hook(ecsd_trigger trigger)
{
    return trigger >= ECSD_ON_ADD && trigger <= ECSD_ON_TARGET_REMOVED;
}

/* "system", "on_join" and so on. */
const char *script_trigger_name(ecsd_trigger trigger);

/* While loading: takes the call's params as a declaration, if the method is one that declares. */
ECS_NODISCARD bool script_declare(ecsd_room *script, const rpc_method *method);

/* While loading: has a system that is declared run only once in so many seconds. */
ECS_NODISCARD bool script_set_period(ecsd_room *script, const char *system, double seconds);

/* Runs a handler as one write, and reports its failure. An action's value goes to the output. */
bool script_invoke(ecsd_room *script, script_handler *handler, rpc_call *call,
                   script_occasion occasion);

/* These bracket all code of the script's. The second gives the call whatever error it failed with.
 */
void script_enter(ecsd_room *script);
ECS_NODISCARD bool script_leave(ecsd_room *script, rpc_call *call, bool succeeded);

/* Frees the scratch block that one call leaves for the next. */
void script_end_tick(ecsd_room *script);

/* If the world's count of deletions is no longer this, tells the stage's owner whose work that is.
 */
void script_own_up(ecsd_room *script, size_t deletions_before);

/* Tells the stage's `credit`, if it is to hear. The script may be NULL. */
void script_credit(const ecsd_room *script, const char *handler);

/* Counts a failure, and tells the stage's owner. */
void script_report(ecsd_room *script, rpc_failures *record, const rpc_error *error);

void script_run_systems(ecsd_room *script, rpc_call *call);

/* How many frames of this length take so many seconds: at least one. */
uint64_t script_frames_in(double seconds, double dt);

/* The script's own call, cleared of what its last command left. */
rpc_call *script_fresh_call(ecsd_room *script);

/* As ecsd_command(), with its params in that call's memory. The result is left in `results`. */
ECS_NODISCARD bool script_command(ecsd_room *script, const rpc_method *method, const cJSON *params);

/* As ecsd_reply(). */
void script_reply(ecsd_room *script, const cJSON *value);

/* All 64 bits of what ecsd_random() gives. */
uint64_t script_random_bits(ecsd_room *script);

/* These append members of room.info, and items of its "systems". */
void script_describe(const ecsd_room *script, ecs_buffer *out);
void script_describe_systems(const ecsd_room *script, ecs_buffer *out);

#endif
