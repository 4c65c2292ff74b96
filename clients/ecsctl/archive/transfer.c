#include "clients/ecsctl/archive/transfer.h"

#include "protocol/json_build.h"

const char *transfer_path(const ctl_call *call)
{
    const char *path = command_text(call, "file");
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

ctl_status transfer_start(const ctl_call *call, const char *method, const cJSON **result)
{
    cJSON params = {.type = cJSON_Object};
    for (const cJSON *given = call->params->child; given; given = given->next) {
        if (!json_key_is(given, "file") &&
            !json_add(&params, given->string, json_copy(call->memory, given)))
            return output_no_memory();
    }
    return session_call(call->session, method, &params, result);
}

ctl_status transfer_give_up(const ctl_call *call, ctl_status failure)
{
    const cJSON *result;
    ctl_status status =
        session_call(call->session, "transfer.cancel", &(cJSON){.type = cJSON_Object}, &result);
    return status == CTL_OK ? failure : status;
}
