/* From lines to a world's properties. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/context.h"
#include "protocol/json_build.h"
#include "protocol/methods/methods.h"
#include "protocol/value.h"
#include "server/archive/keys.h"
#include "server/archive/properties.h"

static bool check(rpc_call *call, const char *owner, const rpc_param *params)
{
    return rpc_check_params(owner, params, call->params, &call->error);
}

static bool store_number(rpc_call *call, const char *key, uint64_t number)
{
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, number);
    return rpc_ok(call, ecs_property_set(call->world, key, text));
}

/* Lines may come in any order, so a later one cannot overrule an earlier. */
static bool merge_context(rpc_call *call, const cJSON *values)
{
    for (const cJSON *value = values ? values->child : NULL; value; value = value->next) {
        const cJSON *held = rpc_context_value(call, value->string);
        if (held && !json_equal(held, value))
            return rpc_fail(&call->error, RPC_CONFLICT,
                            "the context already has another value for \"%.255s\"", value->string);
    }
    return rpc_merge_context(call, values);
}

bool properties_read_context(rpc_call *call)
{
    return merge_context(call, call->params);
}

static size_t count_params(const rpc_param *params)
{
    size_t count = 0;
    while (params[count].name)
        count++;
    return count;
}

/* Those of room.create, but for what says where the room goes; and what has happened since. */
static const rpc_param *room_params(rpc_call *call)
{
    const rpc_param *own = RPC_PARAMS({"paused", RPC_BOOL}, {"frame", RPC_COUNT},
                                      {"draws", RPC_COUNT}, {"had_systems", RPC_BOOL});
    size_t own_count = count_params(own) + 1;
    rpc_param *params =
        rpc_alloc(call, count_params(rpc_room_create.params) + own_count, sizeof *params);
    if (!params)
        return NULL;
    rpc_param *next = params;
    for (const rpc_param *param = rpc_room_create.params; param->name; param++) {
        if (strcmp(param->name, "name") != 0 && strcmp(param->name, "id_space") != 0)
            *next++ = *param;
    }
    memcpy(next, own, own_count * sizeof *own);
    return params;
}

bool properties_read_room(rpc_call *call, room_facts *facts)
{
    const rpc_param *params = room_params(call);
    if (!params || !check(call, "\"room\"", params))
        return false;
    *facts = (room_facts){rpc_arg_bool(call, "durable", true), rpc_arg_count(call, "frame", 0)};
    return stage_options_write(call->host, call, call->params, OPTIONS_OVERWRITE) &&
           merge_context(call, rpc_arg(call, "context")) &&
           (!rpc_arg(call, "draws") ||
            store_number(call, DRAWS_KEY, rpc_arg_count(call, "draws", 0))) &&
           (!rpc_arg_bool(call, "had_systems", false) ||
            rpc_ok(call, ecs_property_set(call->world, SYSTEMS_KEY, "[]")));
}

typedef struct {
    char text[sizeof TIMER_PREFIX + 20];
} timer_key;

static timer_key key_at(const rpc_call *call, uint64_t place)
{
    timer_key key;
    snprintf(key.text, sizeof key.text, TIMER_PREFIX "%" PRIu64,
             rpc_arg_count(call, "frame", 0) << TIMER_PLACE_BITS | place);
    return key;
}

/* Sees that the call's frame runs its timers as far as this place. */
static bool count_timers(rpc_call *call, uint64_t place)
{
    uint64_t last_frame = (uint64_t)JSON_EXACT_INTEGER >> TIMER_PLACE_BITS;
    if (rpc_arg_count(call, "frame", 0) > last_frame || place == 0 || place > LAST_TIMER_PLACE)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                        "timers have frames up to %" PRIu64 ", and places from 1 to %d", last_frame,
                        LAST_TIMER_PLACE);
    timer_key key = key_at(call, 0);
    const char *held = ecs_property_get(call->world, key.text);
    return (held && strtoull(held, NULL, 10) >= place) || store_number(call, key.text, place);
}

bool properties_read_timers(rpc_call *call)
{
    return check(call, "\"timers\"",
                 RPC_PARAMS({"frame", RPC_COUNT, .required = true},
                            {"count", RPC_COUNT, .required = true})) &&
           count_timers(call, rpc_arg_count(call, "count", 0));
}

static const char *timer_text(rpc_call *call)
{
    const cJSON *data = rpc_arg(call, "data");
    cJSON timer = {.type = cJSON_Object};
    cJSON members[] = {*rpc_arg(call, "name"), data ? *data : (cJSON){0}};
    json_add(&timer, "name", &members[0]);
    json_add(&timer, "data", data ? &members[1] : NULL);
    return rpc_json_as_text(call, &timer);
}

bool properties_read_timer(rpc_call *call)
{
    if (!check(call, "\"timer\"",
               RPC_PARAMS({"frame", RPC_COUNT, .required = true},
                          {"place", RPC_COUNT, .required = true},
                          {"name", RPC_STRING, .required = true},
                          {"data", RPC_OBJECT, .takes_any = true})) ||
        !count_timers(call, rpc_arg_count(call, "place", 0)))
        return false;
    timer_key key = key_at(call, rpc_arg_count(call, "place", 0));
    if (ecs_property_get(call->world, key.text))
        return rpc_fail(&call->error, RPC_CONFLICT, "another timer has this frame and place");
    const char *text = timer_text(call);
    return text && rpc_ok(call, ecs_property_set(call->world, key.text, text));
}

/* A write of a property that another line may repeat, but not overrule. */
typedef struct {
    rpc_write write;
    bool was_held;
} sole_write;

static sole_write begin_sole_write(rpc_call *call, const char *key)
{
    return (sole_write){rpc_write_begin(call, true), ecs_property_get(call->world, key) != NULL};
}

static bool end_sole_write(rpc_call *call, sole_write begun, bool is_stored, const char *kind,
                           const char *name)
{
    if (is_stored && begun.was_held && ecs_has_written(call->world, begun.write.transaction))
        is_stored = rpc_fail(&call->error, RPC_CONFLICT,
                             "the %s \"%.255s\" is also given differently", kind, name);
    return rpc_write_end(call, begun.write, is_stored);
}

bool properties_read_seat(rpc_call *call)
{
    if (!check(call, "\"seat\"",
               RPC_PARAMS({"subject", RPC_STRING, .required = true},
                          {"state", RPC_CHOICE, .required = true, .choices = seat_state_names},
                          {"entity", RPC_COUNT})))
        return false;
    const char *subject = rpc_arg_text(call, "subject");
    seat_state state = seat_states[rpc_arg_choice(call, "state", seat_state_names)];
    ecs_entity entity = rpc_arg_count(call, "entity", 0);
    if ((state == SEAT_RESERVED) != (entity == 0))
        return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                        "a seat has an \"entity\" unless it is reserved");
    if (!*subject || strlen(subject) > ECS_MAX_NAME)
        return rpc_fail(&call->error, RPC_INVALID_PARAMS, "a subject takes 1 to %d bytes",
                        ECS_MAX_NAME);
    char key[sizeof SEAT_PREFIX + ECS_MAX_NAME];
    snprintf(key, sizeof key, SEAT_PREFIX "%s", subject);
    sole_write write = begin_sole_write(call, key);
    return end_sole_write(call, write, seat_store(call, subject, state, entity), "seat", subject);
}

bool properties_read_other(rpc_call *call)
{
    if (!check(call, "\"property\"",
               RPC_PARAMS({"key", RPC_STRING, .required = true},
                          {"text", RPC_STRING, .required = true})))
        return false;
    const char *key = rpc_arg_text(call, "key");
    if (key_is_the_daemons(key))
        return rpc_fail(&call->error, RPC_INVALID_PARAMS,
                        "the property \"%.255s\" is the daemon's own, and has another kind of line",
                        key);
    sole_write write = begin_sole_write(call, key);
    bool is_stored = rpc_ok(call, ecs_property_set(call->world, key, rpc_arg_text(call, "text")));
    return end_sole_write(call, write, is_stored, "property", key);
}
