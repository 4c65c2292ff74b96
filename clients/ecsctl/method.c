/* Most methods are called and their result printed. A few need more than that. */
#include "clients/ecsctl/method.h"

#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/show.h"
#include "protocol/json_build.h"
#include "protocol/methods/methods.h"

/* A person who names an entity that has gone is pointed to what took it. The hosted methods that
 * take an entity are about the past, and do not mind. */
static void mention_deletion(ctl_call *call)
{
    const cJSON *entity = json_member(call->params, "entity");
    if (!call->options->is_readable || !entity || call->about->hosted ||
        !session_was_refused_as(call->session, "not_found"))
        return;
    cJSON *params = json_new(call->memory, cJSON_Object);
    const cJSON *fate;
    if (!json_add(params, "entity", json_copy(call->memory, entity)) ||
        session_try(call->session, "why", params, &fate) != CTL_OK || !json_member(fate, "deleted"))
        return;
    output_complaint("it was deleted at tick %.0f; \"why %.0f\" says by what",
                     json_number_at(json_member(fate, "deleted"), "tick"),
                     json_number_at(fate, "entity"));
}

static ctl_status run_plain(ctl_call *call)
{
    const cJSON *result;
    ctl_status status = session_call(call->session, call->about->name, call->params, &result);
    if (status == CTL_OK)
        return show_result(call, result);
    bool was_cut_off = status == CTL_UNREACHABLE || status == CTL_INTERRUPTED;
    if (was_cut_off && call->about->role >= RPC_WRITER && call->about->effect != RPC_READ)
        output_complaint("%s may or may not have been applied", call->about->name);
    mention_deletion(call);
    return status;
}

static ctl_status run_auth(ctl_call *call)
{
    const cJSON *result;
    ctl_status status = session_authenticate(call->session, &result);
    return status == CTL_OK ? show_result(call, result) : status;
}

/* A person who gives no limit does not want a million rows, nor the room to stall over them. */
static ctl_status run_query(ctl_call *call)
{
    if (!call->options->is_readable || json_member(call->params, "limit") ||
        strcmp(json_text_at(call->params, "return"), "count") == 0)
        return run_plain(call);

    cJSON *bounded = json_copy(call->memory, call->params);
    if (!json_add(bounded, "limit", json_new_number(call->memory, USUAL_ROWS + 1)))
        return output_no_memory();
    const cJSON *result;
    ctl_status status = session_call(call->session, "query", bounded, &result);
    return status == CTL_OK ? show_result(call, result) : status;
}

/* Only an interrupt or a failure ends this. */
static ctl_status run_stream(ctl_call *call)
{
    ctl_status status = run_plain(call);
    if (status != CTL_OK)
        return status;
    while (status == CTL_OK) {
        const cJSON *notification;
        status = session_receive(call->session, NO_DEADLINE, &notification);
        if (status == CTL_OK)
            status = show_push(call, notification);
    }
    session_hang_up(call->session);
    return status;
}

ctl_command method_as_command(const rpc_method *method)
{
    ctl_command command = {*method, run_plain};
    if (method == &rpc_query) {
        command.run = run_query;
    } else if (method == &rpc_subscribe || method == &rpc_observe) {
        command.run = run_stream;
    } else if (method == &rpc_auth) {
        static const rpc_param none[] = {{0}};
        command.about.params = none;
        command.run = run_auth;
        command.is_offline = true;
    }
    return command;
}
