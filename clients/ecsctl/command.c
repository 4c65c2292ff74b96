/* A command's words are checked before anything is sent, so a mistake never reaches the daemon. */
#include "clients/ecsctl/command.h"

#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/method.h"
#include "clients/ecsctl/params.h"
#include "ecs/base/spelling.h"

#define CTL_COMMAND_ADDRESS(command) &(command),
const ctl_command *const ctl_commands[] = {CTL_COMMANDS(CTL_COMMAND_ADDRESS) NULL};

/* For "fork", room.fork: too many edits away to count as a misspelling. */
static const char *method_ending_in(const char *name)
{
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        const char *dot = strchr((*method)->name, '.');
        if (dot && strcmp(dot + 1, name) == 0)
            return (*method)->name;
    }
    return NULL;
}

bool command_find(const char *name, ctl_command *found, rpc_error *error)
{
    spelling search = spelling_begin(name);
    for (const ctl_command *const *own = ctl_commands; *own; own++) {
        *found = **own;
        if (strcmp(found->about.name, name) == 0)
            return true;
        spelling_consider(&search, found->about.name);
    }
    const rpc_method *method = rpc_method_find(name, error);
    if (method) {
        *found = method_as_command(method);
        return true;
    }
    if (error->suggestion)
        spelling_consider(&search, error->suggestion);
    const char *whole = method_ending_in(name);
    rpc_suggest(error, whole ? whole : search.nearest);
    return false;
}

/* Only -r on the same command line is joined for a roomless command. Were ECSD_ROOM joined too,
 * that room could never be created. */
static ctl_status connect_for(const ctl_call *call)
{
    const ctl_options *options = call->options;
    if (call->about->is_roomless)
        return session_prepare(call->session, options->room && options->origin == FROM_ARGUMENTS);
    if (call->session->room)
        return session_prepare(call->session, true);
    return output_failure(CTL_MISUSED, "%s needs a room: %s", call->about->name,
                          options->origin == FROM_ARGUMENTS
                              ? "put -r ROOM before it, or set ECSD_ROOM"
                              : "join one first");
}

static ctl_status run_words(ctl_call *call, ctl_command *command, const char *const *words)
{
    rpc_error error = {.memory = call->memory};
    if (!command_find(words[0], command, &error))
        return output_misuse(&error);
    if (command->about.hosted == RPC_HOST_AUTH && words[1])
        return output_failure(CTL_MISUSED, "auth takes its token from ECSD_TOKEN or "
                                           "ECSD_TOKEN_FILE, as every user can see arguments");
    call->params = params_from_words(call->about, words + 1, &error);
    if (!call->params)
        return output_misuse(&error);
    ctl_status status = command->is_offline ? CTL_OK : connect_for(call);
    return status == CTL_OK ? command->run(call) : status;
}

ctl_status command_run(ctl_session *session, const ctl_options *options, const char *const *words)
{
    const char *const help_words[] = {"help", "--", words[0], NULL};
    bool wants_help = words[1] && (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0);
    arena memory = {0};
    ctl_command command;
    ctl_call call = {&command.about, NULL, options, session, &memory};
    ctl_status status = run_words(&call, &command, wants_help ? help_words : words);
    arena_clear(&memory);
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
