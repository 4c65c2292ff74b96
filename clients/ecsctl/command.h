/* What ecsctl can be told to do: call a method, or run a command of its own. Both are described by
 * an rpc_method, so the same code reads their words, prints their help and completes them. */
#ifndef ECSCTL_COMMAND_H
#define ECSCTL_COMMAND_H

#include "clients/ecsctl/options.h"
#include "clients/ecsctl/session.h"
#include "protocol/method.h"

typedef struct {
    const rpc_method *about;
    const cJSON *params; /* they have passed the checks of `about` */
    const ctl_options *options;
    ctl_session *session; /* connected, and in a room unless the command is roomless */
    arena *memory;        /* cleared when the command ends */
} ctl_call;

typedef struct {
    rpc_method about; /* its name, summary, params and is_roomless; the usage is made from them */
    ctl_status (*run)(ctl_call *call);
    bool is_offline; /* the session is not connected for it */
} ctl_command;

/* ecsctl's own commands, ending with NULL. */
extern const ctl_command *const ctl_commands[];

/* `words` are a name and what follows it, and end with NULL. */
ECS_NODISCARD ctl_status command_run(ctl_session *session, const ctl_options *options,
                                     const char *const *words);

/* Finds an own command, or else a method. The error suggests the nearest name. */
ECS_NODISCARD bool command_find(const char *name, ctl_command *found, rpc_error *error);

/* A param's value, or NULL or `otherwise` if it was not given. */
const char *command_text(const ctl_call *call, const char *param);
double command_number(const ctl_call *call, const char *param, double otherwise);
bool command_flag(const ctl_call *call, const char *param);

#endif
