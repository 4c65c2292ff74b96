#include "server/room/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/value.h"

static const char tick_rate_key[] = "room.tick_rate";
static const char seed_key[] = "room.seed";
static const char paused_key[] = "room.paused";

static const double nominal_rate = 60; /* for the dt of a room with no timer */
static const double slowest_rate = 0.001;
static const double fastest_rate = 1000; /* timers count milliseconds */

bool room_options_check(const cJSON *params, rpc_error *error)
{
    const cJSON *given = json_member(params, "tick_rate");
    double rate = given ? given->valuedouble : 0;
    return rate == 0 || (rate >= slowest_rate && rate <= fastest_rate) ||
           rpc_fail(error, RPC_INVALID_PARAMS, "\"tick_rate\" must be 0, or from %g to %g",
                    slowest_rate, fastest_rate);
}

static bool set(rpc_call *call, const char *key, const char *text)
{
    room *self = ecs_world_context(call->world);
    self->has_new_options = true;
    return rpc_ok(call, ecs_property_set(call->world, key, text));
}

static bool set_from_param(rpc_call *call, const char *key, const char *param)
{
    const cJSON *value = rpc_arg(call, param);
    const char *text = value ? rpc_json_as_text(call, value) : NULL;
    return !value || (text && set(call, key, text));
}

bool room_options_write(rpc_call *call)
{
    return set_from_param(call, tick_rate_key, "tick_rate") &&
           set_from_param(call, seed_key, "seed");
}

bool room_options_ensure_seed(rpc_call *call)
{
    if (rpc_arg(call, "seed"))
        return true;
    char text[16];
    snprintf(text, sizeof text, "%" PRIu32, arc4random());
    return set(call, seed_key, text);
}

bool room_options_pause(rpc_call *call, bool is_paused)
{
    return set(call, paused_key, is_paused ? "true" : NULL);
}

static double number_of(const room *self, const char *key)
{
    const char *text = ecs_property_get(self->stage.world, key);
    return text ? strtod(text, NULL) : 0;
}

bool room_options_read(room *self)
{
    self->has_new_options = false;
    double rate = number_of(self, tick_rate_key);
    bool is_paused = ecs_property_get(self->stage.world, paused_key) != NULL;
    self->stage.queries.seed = (uint64_t)number_of(self, seed_key);
    self->stage.queries.dt = 1 / (rate > 0 ? rate : nominal_rate);
    double old_rate = atomic_exchange(&self->tick_rate, rate);
    bool was_paused = atomic_exchange(&self->is_paused, is_paused);
    return rate != old_rate || is_paused != was_paused;
}
