/* token: token.create, printing the token alone, for a file or for $(...). */
#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/page.h"
#include "protocol/json_build.h"
#include "protocol/role.h"

static ctl_status run_token(ctl_call *call)
{
    const char *room = call->session->room;
    cJSON *params = json_copy(call->memory, call->params);
    if (!command_text(call, "room")) {
        if (!room)
            return output_failure(CTL_MISUSED, "token needs a room, or '*' for all");
        if (!json_add(params, "room", json_new_text(call->memory, room)))
            params = NULL;
    }
    if (!params)
        return output_no_memory();

    const cJSON *result;
    ctl_status status = session_call(call->session, "token.create", params, &result);
    if (status != CTL_OK)
        return status;
    page out = {0};
    page_line(&out, INK_PLAIN, "%s", json_text_at(result, "token"));
    return page_print(&out);
}

const ctl_command ctl_token = {
    .about = {"token", "Issue a token, and print it alone.",
              RPC_PARAMS(
                  {"role", RPC_CHOICE, "What it allows.", .required = true,
                   .choices = rpc_role_names},
                  {"room", RPC_STRING, "Its room, or \"*\" for all; by default, the present one."},
                  {"subject", RPC_STRING, "Whose it is. A player's token needs one."},
                  {"ttl", RPC_COUNT, "How many seconds it lasts; 3600 by default."}),
              .is_roomless = true},
    .run = run_token,
};
