/* What a script declares while it loads: handlers, systems, views and defaults. */
#include <math.h>
#include <unistr.h>

#include "ecs/base/spelling.h"
#include "protocol/json_build.h"
#include "protocol/methods/methods.h"
#include "protocol/views.h"
#include "server/logic/actions.h"

enum {
    MOST_HANDLERS = 4096,
};

typedef struct {
    char text[ECS_MAX_NAME + 3]; /* a name that is cut is still too long to exist */
} handler_key;

static void write_key(handler_key *key, ecsd_trigger trigger, const char *name)
{
    key->text[0] = (char)('a' + trigger);
    size_t length = strnlen(name, ECS_MAX_NAME + 1);
    memcpy(key->text + 1, name, length);
    key->text[length + 1] = '\0';
}

const char *script_trigger_name(ecsd_trigger trigger)
{
    static const char *const names[] = {
        [ECSD_SYSTEM] = "system",
        [ECSD_TIMER] = "timer",
        [ECSD_ACTION] = "action",
        [ECSD_ON_ADD] = "on_add",
        [ECSD_ON_SET] = "on_set",
        [ECSD_ON_REMOVE] = "on_remove",
        [ECSD_ON_TARGET_REMOVED] = "on_target_removed",
        [ECSD_ON_CREATE] = "on_create",
        [ECSD_ON_JOIN] = "on_join",
        [ECSD_ON_DISCONNECT] = "on_disconnect",
        [ECSD_ON_RECONNECT] = "on_reconnect",
        [ECSD_ON_LEAVE] = "on_leave",
    };
    return names[trigger];
}

script_handler *script_find(const ecsd_room *script, ecsd_trigger trigger, const char *name)
{
    handler_key key;
    write_key(&key, trigger, name);
    char *found = script ? map_find_name(&script->by_key, key.text) : NULL;
    return found ? CONTAINER_OF(found, script_handler, key) : NULL;
}

script_handler *script_require(const ecsd_room *script, ecsd_trigger trigger, const char *name,
                               rpc_error *error)
{
    script_handler *found = script_find(script, trigger, name);
    if (found)
        return found;
    spelling search = spelling_begin(name);
    for (size_t i = 0; script && i < script->handlers.count; i++) {
        if (script->handlers.items[i]->spec.trigger == trigger)
            spelling_consider(&search, script->handlers.items[i]->spec.name);
    }
    rpc_set_error(error, RPC_NOT_FOUND, "no %s is named \"%.255s\"", script_trigger_name(trigger),
                  name);
    rpc_suggest(error, search.nearest);
    return NULL;
}

static bool check_hook(rpc_call *call, ecsd_trigger trigger, const char *name)
{
    const ecs_definition *hooked;
    return trigger == ECSD_ON_TARGET_REMOVED ? rpc_definition(call, ECS_RELATION, name, &hooked)
                                             : rpc_any_definition(call, name, &hooked);
}

static bool check_period(double seconds, rpc_error *error)
{
    return (seconds >= 0 && !isinf(seconds)) ||
           rpc_fail(error, RPC_SCRIPT, "a system cannot run every %g seconds", seconds);
}

static bool check_handler(ecsd_room *script, const ecsd_handler *spec)
{
    rpc_error *error = &script->call.error;
    const char *what = script_trigger_name(spec->trigger);
    if (script->handlers.count == MOST_HANDLERS)
        return rpc_fail(error, RPC_LIMIT, "a script's limit is %d handlers", MOST_HANDLERS);
    if (!check_period(spec->every, error))
        return false;
    if (spec->trigger >= ECSD_ON_CREATE)
        return true;
    if (spec->trigger >= ECSD_ON_ADD)
        return check_hook(&script->call, spec->trigger, spec->name);
    size_t length = strlen(spec->name);
    if (length == 0 || length > ECS_MAX_NAME || u8_check((const uint8_t *)spec->name, length))
        return rpc_fail(error, RPC_SCRIPT, "a name takes 1 to %d bytes of UTF-8", ECS_MAX_NAME);
    return !script_find(script, spec->trigger, spec->name) ||
           rpc_fail(error, RPC_SCRIPT, "the %s \"%s\" is declared twice", what, spec->name);
}

static script_handler *add_handler(ecsd_room *script, ecsd_handler spec)
{
    if (!spec.name || spec.trigger >= ECSD_ON_CREATE)
        spec.name = "";
    if (!check_handler(script, &spec))
        return NULL;
    handler_key key;
    write_key(&key, spec.trigger, spec.name);
    script_handler *added = arena_alloc(&script->memory, sizeof *added + strlen(key.text) + 1);
    if (!added || !ARRAY_RESERVE(NULL, &script->handlers, 1) ||
        !map_reserve(NULL, &script->by_key, 1)) {
        (void)rpc_fail_no_memory(&script->call.error);
        return NULL;
    }
    *added = (script_handler){.spec = spec};
    memcpy(added->key, key.text, strlen(key.text) + 1);
    added->spec.name = added->key + 1;
    added->spec.args = NULL;
    ARRAY_APPEND(&script->handlers, added);
    script->has_hooks |= trigger_is_hook(spec.trigger);

    script_handler *last = script_find(script, spec.trigger, spec.name);
    while (last && last->next_alike)
        last = last->next_alike;
    if (last)
        last->next_alike = added;
    else
        map_insert_name(&script->by_key, added->key);
    return added;
}

static cJSON *declared_part(const ecsd_room *script, const char *name)
{
    return (cJSON *)json_member(script->declared, name);
}

static bool add_action(ecsd_room *script, const ecsd_handler *spec)
{
    arena *memory = &script->memory;
    const action_parameter *parameters = NULL;
    cJSON *args = actions_read_types(script, spec->args ? spec->args : "{}", &parameters);
    script_handler *added = args ? add_handler(script, *spec) : NULL;
    if (!added)
        return false;
    added->args = args;
    added->parameters = parameters;
    cJSON *listed = json_new(memory, cJSON_Object);
    return (json_add(listed, "name", json_new_text(memory, added->spec.name)) &&
            json_add(listed, "args", args) &&
            json_add(declared_part(script, "actions"), added->spec.name, listed)) ||
           rpc_fail_no_memory(&script->call.error);
}

bool ecsd_on(ecsd_room *room, const ecsd_handler *handler)
{
    if (!handler->run || handler->trigger > ECSD_ON_LEAVE)
        return ecsd_fail(room, "a handler needs a known trigger and a function to run");
    if (!room->is_loading)
        return ecsd_fail(room, "%s is a declaration, for while the script loads",
                         script_trigger_name(handler->trigger));
    return handler->trigger == ECSD_ACTION ? add_action(room, handler)
                                           : add_handler(room, *handler) != NULL;
}

static bool declare_system(ecsd_room *script, const cJSON *params)
{
    ecsd_handler spec = {ECSD_SYSTEM, json_member(params, "name")->valuestring};
    script_handler *added = rpc_system_check(&script->call) ? add_handler(script, spec) : NULL;
    if (added)
        added->update.params = params;
    return added != NULL;
}

bool script_set_period(ecsd_room *script, const char *system, double seconds)
{
    if (!check_period(seconds, &script->call.error))
        return false;
    script_find(script, ECSD_SYSTEM, system)->spec.every = seconds;
    return true;
}

static bool declare_view(ecsd_room *script, const cJSON *params)
{
    const char *name = json_member(params, "name")->valuestring;
    cJSON *views = declared_part(script, "views");
    if (json_member(views, name))
        return rpc_fail(&script->call.error, RPC_SCRIPT, "the view \"%s\" is declared twice", name);
    return rpc_view_check(&script->call) &&
           json_add(views, name, (cJSON *)json_member(params, "query"));
}

/* Moves the members over. The first default for a key is the one that counts. */
static void take_members(cJSON *into, const cJSON *from)
{
    for (cJSON *member = from->child, *next; member; member = next) {
        next = member->next;
        json_add(into, member->string, member);
    }
}

bool script_declare(ecsd_room *script, const rpc_method *method)
{
    rpc_call *call = &script->call;
    const cJSON *params = call->params ? json_copy(&script->memory, call->params)
                                       : json_new(&script->memory, cJSON_Object);
    if (!params)
        return rpc_fail_no_memory(&call->error);
    if (method == &rpc_system_define)
        return declare_system(script, params);
    if (method == &rpc_view_define)
        return declare_view(script, params);
    if (method == &rpc_context_set) {
        take_members(script->context, json_member(params, "values"));
        return true;
    }
    if (method != &rpc_room_configure)
        return rpc_fail(&call->error, RPC_SCRIPT,
                        "%s is not a declaration: the top level of a script runs again at every "
                        "restart, so this belongs in on_create or another handler",
                        method->name);
    if (!stage_options_check(params, &call->error))
        return false;
    take_members(script->options, params);
    return true;
}
