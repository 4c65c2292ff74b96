/* A command is a short list of requests. All are made ready before the first is sent, so a mistake
 * in the command line never reaches the daemon. */
#include "clients/ecsctl/command.h"

#include <stdlib.h>
#include <unistr.h>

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
                            const ctl_command *command)
{
    const rpc_method *method = command->method;
    const char *room = options->room || method->is_roomless ? options->room : options->default_room;
    if (room)
        return plan_request(plan, &plan->join, &rpc_join, (const char *[]){"--room", room, NULL});
    if (method->is_roomless)
        return CTL_OK;
    return output_failure(CTL_MISUSED, "%s needs a room: put -r ROOM before it, or set ECSD_ROOM",
                          command->name);
}

static ctl_status plan_command(request_plan *plan, const ctl_options *options,
                               const ctl_command *command, const char *const *words)
{
    const rpc_method *method = command->method;
    if (method == &rpc_auth && words[0])
        return output_failure(CTL_MISUSED, "auth takes its token from ECSD_TOKEN or "
                                           "ECSD_TOKEN_FILE, as every user can see arguments");
    if (method == &rpc_auth)
        return plan_auth(plan);

    ctl_status status = plan_request(plan, &plan->call, method, words);
    if (status == CTL_OK)
        status = plan_join(plan, options, command);
    return status == CTL_OK && options->address ? plan_auth(plan) : status;
}

static ctl_status open_session(ctl_session *session, const ctl_options *options)
{
    int connected;
    ctl_status status = options->address ? dial_tcp(options->address, &connected)
                                         : dial_local(options->data, &connected);
    return status == CTL_OK ? session_open(session, connected) : status;
}

/* Only a signal or a failure ends this. */
static ctl_status print_pushes(ctl_session *session)
{
    ctl_status status = CTL_OK;
    while (status == CTL_OK) {
        const cJSON *params;
        status = session_await_push(session, &params);
        if (status == CTL_OK)
            status = output_json(params);
    }
    return status;
}

/* Each request waits for the one before, so that none is sent after a refused auth or join. */
static ctl_status carry_out(ctl_session *session, const request_plan *plan,
                            const ctl_command *command)
{
    const cJSON *result = NULL;
    const request requests[] = {plan->auth, plan->join, plan->call};
    for (const request *next = requests; next < requests + COUNT_OF(requests); next++) {
        if (!next->method)
            continue;
        ctl_status status = session_call(session, next->method->name, next->params, &result);
        if (status != CTL_OK)
            return status;
    }
    ctl_status status = command->print(result);
    return status == CTL_OK && json_member(result, "subscription") ? print_pushes(session) : status;
}

ctl_status command_run(const ctl_options *options, const ctl_command *command,
                       const char *const *words)
{
    request_plan plan = {0};
    ctl_session session = {0};
    ctl_status status = plan_command(&plan, options, command, words);
    if (status == CTL_OK)
        status = open_session(&session, options);
    if (status == CTL_OK)
        status = carry_out(&session, &plan, command);
    session_close(&session);
    arena_clear(&plan.memory);
    return status;
}
