/* A command is a short list of requests. All are made ready before the first is sent, so a mistake
 * in the command line never reaches the daemon. */
#include "clients/ecsctl/command.h"

#include <stdlib.h>
#include <unistr.h>

#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/dial.h"
#include "clients/ecsctl/params.h"
#include "clients/ecsctl/session.h"
#include "protocol/methods/methods.h"

typedef struct {
    const rpc_method *method; /* NULL if it is not needed */
    const cJSON *params;
} request;

typedef struct {
    request auth;
    request join;
    request call;
    arena memory;
} request_plan;

static ctl_status plan_request(request_plan *plan, request *planned, const rpc_method *method,
                               const char *const *words)
{
    rpc_error error = {.memory = &plan->memory};
    *planned = (request){method, params_from_words(method, words, &error)};
    return planned->params ? CTL_OK : output_misuse(&error);
}

static ctl_status plan_auth(request_plan *plan)
{
    char *token = NULL;
    ctl_status status = options_read_token(&token);
    /* Checked here, because the usual complaint about a word would quote it. */
    if (status == CTL_OK && u8_check((const uint8_t *)token, strlen(token)))
        status = output_failure(CTL_MISUSED, "the token is not valid UTF-8");
    if (status == CTL_OK)
        status =
            plan_request(plan, &plan->auth, &rpc_auth, (const char *[]){"--token", token, NULL});
    free(token);
    return status;
}

/* ECSD_ROOM is not joined for a roomless method, or that room could never be created. */
static ctl_status plan_join(request_plan *plan, const ctl_options *options,
                            const rpc_method *method)
{
    const char *room = options->room || method->is_roomless ? options->room : options->default_room;
    if (room)
        return plan_request(plan, &plan->join, &rpc_join, (const char *[]){"--room", room, NULL});
    if (method->is_roomless)
        return CTL_OK;
    return output_failure(CTL_MISUSED, "%s needs a room: put -r ROOM before it, or set ECSD_ROOM",
                          method->name);
}

static ctl_status plan_command(request_plan *plan, const ctl_options *options,
                               const rpc_method *method, const char *const *words)
{
    if (method == &rpc_auth && words[0])
        return output_failure(CTL_MISUSED, "auth takes its token from ECSD_TOKEN or "
                                           "ECSD_TOKEN_FILE, as every user can see arguments");
    if (method == &rpc_auth)
        return plan_auth(plan);

    ctl_status status = plan_request(plan, &plan->call, method, words);
    if (status == CTL_OK)
        status = plan_join(plan, options, method);
    return status == CTL_OK && options->address ? plan_auth(plan) : status;
}

static ctl_status open_session(ctl_session *session, const ctl_options *options)
{
    int connected;
    ctl_status status = options->address ? dial_tcp(options->address, &connected)
                                         : dial_local(options->data, &connected);
    return status == CTL_OK ? session_open(session, connected) : status;
}

/* Only a signal or a failure ends a subscription. */
static ctl_status call_method(ctl_call *call)
{
    const cJSON *result;
    ctl_status status = session_call(call->session, call->about->name, call->params, &result);
    bool goes_on = status == CTL_OK && json_member(result, "subscription");
    if (status == CTL_OK)
        status = output_json(result);
    while (status == CTL_OK && goes_on) {
        status = session_await_push(call->session, &result);
        if (status == CTL_OK)
            status = output_json(result);
    }
    return status;
}

#define CTL_COMMAND_ADDRESS(command) &(command),
const ctl_command *const ctl_commands[] = {CTL_COMMANDS(CTL_COMMAND_ADDRESS) NULL};

bool command_find(const char *name, ctl_command *found, rpc_error *error)
{
    for (const ctl_command *const *own = ctl_commands; *own; own++) {
        if (strcmp((*own)->about.name, name) == 0) {
            *found = **own;
            return true;
        }
    }
    const rpc_method *method = rpc_method_find(name, error);
    if (method)
        *found = (ctl_command){*method, call_method};
    return method != NULL;
}

ctl_status command_run(ctl_session *session, const ctl_options *options, const char *const *words)
{
    request_plan plan = {0};
    rpc_error error = {.memory = &plan.memory};
    ctl_command command = {0};
    const cJSON *result = NULL;
    bool is_auth = strcmp(words[0], "auth") == 0;
    ctl_status status =
        command_find(words[0], &command, &error)
            ? plan_command(&plan, options, is_auth ? &rpc_auth : &command.about, words + 1)
            : output_misuse(&error);
    if (status == CTL_OK && !command.is_offline)
        status = open_session(session, options);
    if (status == CTL_OK && !command.is_offline && plan.auth.method)
        status = session_call(session, "auth", plan.auth.params, &result);
    if (status == CTL_OK && !command.is_offline && plan.join.method)
        status = session_call(session, "join", plan.join.params, &result);
    ctl_call call = {&command.about, plan.call.params, options, session, &plan.memory};
    if (status == CTL_OK && command.run)
        status = is_auth ? output_json(result) : command.run(&call);
    session_close(session);
    arena_clear(&plan.memory);
    return status;
}

const char *command_text(const ctl_call *call, const char *param)
{
    return cJSON_GetStringValue(json_member(call->params, param));
}

double command_number(const ctl_call *call, const char *param, double otherwise)
{
    const cJSON *given = json_member(call->params, param);
    return given ? given->valuedouble : otherwise;
}

bool command_flag(const ctl_call *call, const char *param)
{
    return cJSON_IsTrue(json_member(call->params, param));
}
