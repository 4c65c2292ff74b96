#include "server/logic/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/property_keys.h"
#include "protocol/value.h"
#include "server/logic/stage.h"

typedef enum {
    TICK_RATE,
    SEAT_GRACE,
    EMPTY_TTL,
    MAX_SEATS,
    LOCKED,
    SEED,
    SCRIPT,
    LABELS,
    PAUSED,
    COPY,
    ORIGIN,
    OPTION_COUNT,
} option;

#define YEAR (366.0 * 24 * 60 * 60)

/* A param has its key's name. A number with a range may also be 0. */
static const struct {
    const char *key;
    double least;
    double most;
    double fallback;
} known[OPTION_COUNT] = {
    [TICK_RATE] = {OPTION_PREFIX "tick_rate", 0.001, 1000}, /* timers count milliseconds */
    [SEAT_GRACE] = {OPTION_PREFIX "seat_grace", 0.001, YEAR, .fallback = 30},
    [EMPTY_TTL] = {OPTION_PREFIX "empty_ttl", 0.001, YEAR},
    [MAX_SEATS] = {OPTION_PREFIX "max_seats"},
    [LOCKED] = {OPTION_PREFIX "locked"},
    [SEED] = {OPTION_PREFIX "seed"},
    [SCRIPT] = {OPTION_PREFIX "script"},
    [LABELS] = {OPTION_PREFIX "labels"},
    [PAUSED] = {OPTION_PREFIX "paused"},
    [COPY] = {OPTION_PREFIX "copy"},
    [ORIGIN] = {OPTION_PREFIX "origin"},
};

static const double nominal_rate = 60; /* for the dt of a room with no timer */

static const cJSON *param_of(const cJSON *params, option which)
{
    return json_member(params, known[which].key + strlen(OPTION_PREFIX));
}

bool stage_options_check(const cJSON *params, rpc_error *error)
{
    for (option which = 0; which < OPTION_COUNT; which++) {
        const cJSON *given = known[which].most > 0 ? param_of(params, which) : NULL;
        if (!given)
            continue;
        double number = given->valuedouble;
        if (number != 0 && (number < known[which].least || number > known[which].most))
            return rpc_fail(error, RPC_INVALID_PARAMS, "\"%s\" must be 0, or from %g to %.0f",
                            given->string, known[which].least, known[which].most);
    }
    const cJSON *labels = param_of(params, LABELS);
    for (const cJSON *label = labels ? labels->child : NULL; label; label = label->next) {
        if (!rpc_is_ref(label) && !json_is_bool(label))
            return rpc_fail(error, RPC_INVALID_PARAMS,
                            "the label \"%.255s\" must be a string, a number or a boolean, not %s",
                            label->string, json_type_phrase(label));
    }
    return true;
}

static const char *stored(const stage *self, option which)
{
    return ecs_property_get(self->world, known[which].key);
}

static bool store(stage *self, rpc_call *call, option which, const char *text)
{
    self->has_new_options = true;
    return rpc_ok(call, ecs_property_set(self->world, known[which].key, text));
}

bool stage_options_write(stage *self, rpc_call *call, const cJSON *params, options_merge merge)
{
    if (!stage_options_check(params, &call->error))
        return false;
    for (option which = 0; which < OPTION_COUNT; which++) {
        const cJSON *given = param_of(params, which);
        if (!given || (merge == OPTIONS_IF_ABSENT && stored(self, which)))
            continue;
        const char *text = which == SCRIPT ? given->valuestring : rpc_json_as_text(call, given);
        if (!text || !store(self, call, which, text))
            return false;
    }
    return true;
}

bool stage_options_pause(stage *self, rpc_call *call, bool is_paused)
{
    return store(self, call, PAUSED, is_paused ? "true" : NULL);
}

bool stage_options_ensure_seed(stage *self, rpc_call *call)
{
    return stored(self, SEED) || store(self, call, SEED, rpc_seed_pick().json);
}

bool stage_options_copy(rpc_call *call, const ecs_world *from)
{
    for (option which = 0; which < OPTION_COUNT; which++) {
        const char *key = known[which].key;
        if (!rpc_ok(call,
                    ecs_property_set(call->world, key, from ? ecs_property_get(from, key) : NULL)))
            return false;
    }
    return true;
}

bool stage_options_remove(rpc_call *call)
{
    return stage_options_copy(call, NULL);
}

/* A copy starts empty, and must not be deleted before anybody has looked at it. */
bool stage_options_mark_copy(ecs_world *world, const cJSON *is_paused)
{
    return ecs_property_set(world, known[COPY].key, "true") == ECS_OK &&
           (!ecs_property_get(world, known[EMPTY_TTL].key) ||
            ecs_property_set(world, known[EMPTY_TTL].key, "0") == ECS_OK) &&
           (!is_paused || ecs_property_set(world, known[PAUSED].key,
                                           cJSON_IsTrue(is_paused) ? "true" : NULL) == ECS_OK);
}

bool stage_options_set_origin(ecs_world *world, const char *room_name, uint64_t tick)
{
    char text[sizeof "18446744073709551615 " + ECS_MAX_NAME];
    snprintf(text, sizeof text, "%" PRIu64 " %s", tick, room_name);
    return ecs_property_set(world, known[ORIGIN].key, text) == ECS_OK;
}

const char *stage_origin(const stage *self, uint64_t *tick)
{
    const char *text = stored(self, ORIGIN);
    char *end = NULL;
    *tick = text ? strtoull(text, &end, 10) : 0;
    return end && *end == ' ' ? end + 1 : NULL;
}

static double number_of(const stage *self, option which)
{
    const char *text = stored(self, which);
    return text ? strtod(text, NULL) : known[which].fallback;
}

static bool is_true(const stage *self, option which)
{
    const char *text = stored(self, which);
    return text && strcmp(text, "true") == 0;
}

static double dt_at(double tick_rate)
{
    return 1 / (tick_rate > 0 ? tick_rate : nominal_rate);
}

double stage_coming_rate(const stage *self)
{
    return self->has_new_options ? number_of(self, TICK_RATE) : self->options.tick_rate;
}

double stage_coming_dt(const stage *self)
{
    double rate = stage_coming_rate(self);
    return rate == self->options.tick_rate ? self->queries.dt : dt_at(rate);
}

void stage_options_read(stage *self)
{
    self->has_new_options = false;
    self->options = (stage_options){
        .tick_rate = number_of(self, TICK_RATE),
        .seat_grace = number_of(self, SEAT_GRACE),
        .empty_ttl = number_of(self, EMPTY_TTL),
        .max_seats = (size_t)number_of(self, MAX_SEATS),
        .is_locked = is_true(self, LOCKED),
        .is_paused = is_true(self, PAUSED),
        .is_copy = is_true(self, COPY),
    };
    rpc_seed_read(&self->queries.seed, stored(self, SEED));
    self->queries.dt = dt_at(self->options.tick_rate);
}

const char *stage_script_name(const stage *self)
{
    return stored(self, SCRIPT);
}

const char *stage_labels(const stage *self)
{
    return stored(self, LABELS);
}
