/* Running a script's handlers: each as one write, with random numbers of its own. */
#include <math.h>
#include <uv.h>

#include "ecs/base/hash.h"
#include "server/base/clock.h"
#include "server/logic/script.h"

#define QUIET_NS (10 * NS_PER_SECOND)

enum {
    REST_FACTOR = 10,
};

void script_enter(ecsd_room *script)
{
    script->call = stage_call(script->stage, &script->scratch);
    script->entered_ns = uv_hrtime();
    script->call.is_write = true;
    script->call.out = &script->results;
    script->has_drawn = script->has_misdrawn = script->has_refused = script->has_run_away = false;
}

static void explain_failure(const ecsd_room *script, rpc_error *error)
{
    const rpc_error *cause = &script->call.error;
    const ecs_error *in_world = ecs_last_error(script->stage->world);
    const char *message = in_world->status == ECS_OK ? "it gave no reason" : in_world->message;
    const char *nearest = cause->kind ? cause->suggestion : NULL;
    if (cause->kind)
        message = cause->message;

    const ecsd_handler *spec = script->running ? &script->running->spec : NULL;
    if (script->has_refused || !spec)
        rpc_set_error(error, script->has_refused ? RPC_CONFLICT : RPC_SCRIPT, "%s", message);
    else if (*spec->name)
        rpc_set_error(error, RPC_SCRIPT, "%s \"%s\": %s", script_trigger_name(spec->trigger),
                      spec->name, message);
    else
        rpc_set_error(error, RPC_SCRIPT, "%s: %s", script_trigger_name(spec->trigger), message);
    rpc_suggest(error, nearest);
}

bool script_leave(ecsd_room *script, rpc_call *call, bool succeeded)
{
    if (script->has_misdrawn)
        succeeded = rpc_fail_no_memory(&script->call.error);
    if (!succeeded)
        explain_failure(script, &call->error);
    arena_rewind(&script->scratch, 0);
    ecs_buffer_clear(&script->results);
    script->running = NULL;
    script->reply = NULL;
    script->occasion = (script_occasion){0};
    return succeeded;
}

void script_end_tick(ecsd_room *script)
{
    arena_clear(&script->scratch);
}

void script_report(ecsd_room *script, rpc_failures *record, const rpc_error *error)
{
    bool is_news = rpc_failures_note(record, error->message, uv_hrtime(), QUIET_NS);
    script->stage->report(script->stage, error, is_news);
}

static void write_title(const script_handler *handler, ecs_buffer *out)
{
    buffer_append_text(out, script_trigger_name(handler->spec.trigger));
    if (*handler->spec.name) {
        buffer_append_byte(out, ' ');
        json_text(out, handler->spec.name);
    }
}

static void blame(const ecsd_room *script, const script_handler *handler, const ecs_change *heard,
                  size_t deletions_before)
{
    stage *owner = script->stage;
    if (!handler || !owner->blame || ecs_deletion_count(owner->world) == deletions_before)
        return;
    ecs_buffer text = {0};
    write_title(handler, &text);
    if (script->running && script->write_place)
        script->write_place(script, &text);
    buffer_append_byte(&text, '\0');
    owner->blame(owner, text.failed ? NULL : text.data, heard);
    ecs_buffer_clear(&text);
}

void script_own_up(ecsd_room *script, size_t deletions_before)
{
    blame(script, script->running, script->occasion.event.change, deletions_before);
}

void script_credit(const ecsd_room *script, const char *handler)
{
    if (script && script->has_hooks && script->stage->credit)
        script->stage->credit(script->stage, handler);
}

static void credit(const ecsd_room *script, const script_handler *handler, size_t writes_before)
{
    if (!script->has_hooks || ecs_write_count(script->stage->world) == writes_before)
        return;
    ecs_buffer text = {0};
    write_title(handler, &text);
    buffer_append_byte(&text, '\0');
    script_credit(script, text.failed ? NULL : text.data);
    ecs_buffer_clear(&text);
}

/* A system's numbers follow from the frame, so that drawing them writes nothing. */
static bool spends_draws(const ecsd_room *script)
{
    return script->running && script->running->spec.trigger != ECSD_SYSTEM;
}

/* The hash is SplitMix64's. */
uint64_t script_random_bits(ecsd_room *script)
{
    if (!script->has_drawn) {
        const char *name = script->running ? script->running->key : "";
        script->random_state = spends_draws(script)
                                   ? hash_text(name, rpc_draw_seed(&script->call))
                                   : rpc_system_seed(&script->call, name, *script->stage->frame);
        script->has_drawn = true;
    }
    uint64_t bits = script->random_state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    bits ^= bits >> 31;
    script->has_misdrawn |= !rpc_seed_conceal(&script->stage->queries.seed, &bits, 1);
    return script->has_misdrawn ? 0 : bits;
}

double ecsd_random(ecsd_room *room)
{
    return (double)(script_random_bits(room) >> 11) * 0x1p-53;
}

static bool run(ecsd_room *script, script_handler *handler)
{
    const ecsd_event *event = &script->occasion.event;
    if (!handler->spec.run)
        return rpc_system_run(&handler->update, &script->call, event->frame, event->dt);
    return handler->spec.run(script, event, handler->spec.context) &&
           (!script->has_drawn || !spends_draws(script) || rpc_draw_spend(&script->call));
}

static bool run_unless_resting(ecsd_room *script, script_handler *handler, uint64_t *rest_until)
{
    uint64_t start = script->entered_ns;
    if (start < *rest_until)
        return ecsd_fail(script, "a call has run away, so it is not run for another %.1f s",
                         (double)(*rest_until - start) / NS_PER_SECOND);
    bool succeeded = run(script, handler);
    if (script->has_run_away)
        *rest_until = start + (uv_hrtime() - start) * (REST_FACTOR + 1);
    return succeeded;
}

bool script_invoke(ecsd_room *script, script_handler *handler, rpc_call *call,
                   script_occasion occasion)
{
    stage *owner = script->stage;
    uint64_t *rest_until = occasion.rest_until ? occasion.rest_until : &handler->rest_until;
    bool is_resting = *rest_until && uv_hrtime() < *rest_until;
    occasion.event.world = owner->world;
    occasion.event.trigger = handler->spec.trigger;
    occasion.event.frame = *owner->frame;
    if (occasion.event.dt == 0)
        occasion.event.dt = owner->queries.dt;

    size_t deletions = ecs_deletion_count(owner->world);
    size_t writes = ecs_write_count(owner->world);
    if (owner->blame)
        owner->blame(owner, NULL, NULL);
    script_credit(script, NULL);
    rpc_write write = rpc_write_begin(call, true);
    script_enter(script);
    script->running = handler;
    script->occasion = occasion;
    script->reply = handler->spec.trigger == ECSD_ACTION ? call->out : NULL;
    bool succeeded = script_leave(script, call, run_unless_resting(script, handler, rest_until));
    succeeded = rpc_write_end(call, write, succeeded);
    if (succeeded) {
        blame(script, handler, occasion.event.change, deletions);
        credit(script, handler, writes);
    }

    if (succeeded || script->has_refused)
        rpc_failures_note_success(&handler->failures);
    else if (is_resting)
        handler->failures.count++; /* and its message stays that of the call which ran away */
    else
        script_report(script, &handler->failures, &call->error);
    return succeeded;
}

uint64_t script_frames_in(double seconds, double dt)
{
    /* So that 0.3 s at 10 Hz is three frames, however the division rounds. */
    double frames = ceil(seconds / dt - 1e-6);
    return frames < 1 ? 1 : (uint64_t)fmin(frames, JSON_EXACT_INTEGER);
}

void script_run_systems(ecsd_room *script, rpc_call *call)
{
    for (size_t i = 0; i < script->handlers.count; i++) {
        script_handler *system = script->handlers.items[i];
        if (system->spec.trigger != ECSD_SYSTEM)
            continue;
        uint64_t period = script_frames_in(system->spec.every, script->stage->queries.dt);
        if (*script->stage->frame % period != 0)
            continue;
        size_t mark = call->error.memory->used;
        script_invoke(script, system, call,
                      (script_occasion){.event.dt = (double)period * script->stage->queries.dt});
        arena_rewind(call->error.memory, mark);
    }
}
