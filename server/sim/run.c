#include "server/sim/run.h"

#include <inttypes.h>
#include <signal.h>
#include <uv.h>

#include "protocol/json_build.h"
#include "server/base/clock.h"
#include "server/base/log.h"
#include "server/logic/script.h"
#include "server/sim/provenance.h"
#include "server/sim/recorder.h"
#include "server/sim/text.h"

#define REPORT_INTERVAL (50 * NS_PER_MS)
#define LEAST_CHECKPOINT_INTERVAL NS_PER_SECOND

enum {
    CHECKPOINT_SHARE = 30, /* they take one part in this many of the time */
};

typedef struct {
    simulation *shared;
    const sim_plan *plan;
    size_t index;
    variant varied;
    arena memory;
    rpc_error error;   /* the first, which ends the run */
    uint64_t at_fault; /* the frame that failed, or 0 */

    stage stage;
    moment now;
    bool has_begun;
    recorder samples;
    kept_room room;
    uint64_t saved_frame;
    uint64_t next_checkpoint_ns;
    uint64_t reported_frame;
} run;

/* A room would go on without the handler that failed, and so give results that are wrong. */
static void on_failure(stage *failed, const rpc_error *error, bool is_news)
{
    (void)is_news;
    run *self = CONTAINER_OF(failed, run, stage);
    if (!self->error.kind)
        rpc_set_error(&self->error, error->kind, "%s", rpc_error_text(error, &(rpc_sentence){0}));
}

/* Ends a tick as a room does, except that after any failure none of it stands. */
static bool end_tick(run *self, ecs_transaction tick)
{
    stage *own = &self->stage;
    if (!self->error.kind && !stage_run_hooks(own))
        (void)rpc_fail_no_memory(&self->error);
    if (self->error.kind) {
        ecs_rollback(own->world, tick);
    } else {
        ecs_status status = ecs_commit(own->world, tick);
        ECS_ASSERT(status == ECS_OK); /* only hooks can fail a commit, and they have run */
    }
    buffer_truncate(&own->messages, 0);
    if (own->has_new_options)
        stage_options_read(own);
    return !self->error.kind;
}

static bool play_frame(run *self)
{
    moment before = self->now;
    self->now = (moment){before.tick + 1, before.frame + 1};
    ecs_transaction tick = ecs_begin(self->stage.world);
    stage_run_frame(&self->stage, self->stage.queries.dt);
    if (end_tick(self, tick))
        return true;
    self->at_fault = self->now.frame;
    self->now = before;
    return false;
}

static provenance origin_of(const run *self)
{
    return (provenance){self->plan, &self->varied, &self->samples.samples};
}

static bool checkpoint(run *self)
{
    if (!self->shared->stored || (self->room.is_stored && self->saved_frame == self->now.frame))
        return true;
    uint64_t start = uv_hrtime();
    arena scratch = {0};
    rpc_error error = {.memory = &scratch};
    ecs_world *world = self->stage.world;
    bool is_saved = provenance_stamp(origin_of(self), &self->stage, &error) &&
                    recorder_sync(&self->samples, &error) &&
                    checkpoints_save(self->shared->stored, &self->room, world, self->now, &error);
    if (is_saved)
        self->saved_frame = self->now.frame;
    else
        on_failure(&self->stage, &error, true);
    arena_clear(&scratch);
    self->next_checkpoint_ns =
        start + size_max(LEAST_CHECKPOINT_INTERVAL, (uv_hrtime() - start) * CHECKPOINT_SHARE);
    return is_saved;
}

static bool keep_samples(run *self, uint64_t frames_behind)
{
    return !self->shared->stored ||
           recorder_keep(&self->samples, checkpoints_directory(self->shared->stored), self->room.id,
                         frames_behind, &self->error);
}

/* Also after on_create has failed, which a mistyped value may explain. */
static void warn_of_typos(const run *self)
{
    if (self->index == 0 && self->stage.script)
        variants_warn_of_typos(self->plan, self->stage.script->context);
}

static bool prepare_samples(run *self)
{
    return recorder_prepare(&self->samples, &self->stage, &self->varied, &self->error);
}

static bool create(run *self)
{
    arena *memory = &self->memory;
    cJSON *params = json_new(memory, cJSON_Object);
    ecs_world_options options = stage_world_options(&self->stage);
    if (!json_add(params, "script", json_new_text(memory, self->plan->script)) ||
        !json_add(params, "seed", json_new_number(memory, (double)self->varied.seed)) ||
        !json_add(params, "context", self->varied.context) ||
        ecs_world_create(&options, &self->stage.world) != ECS_OK)
        return rpc_fail_no_memory(&self->error);

    rpc_error error = {.memory = memory};
    ecs_transaction setup = ecs_begin(self->stage.world);
    if (!stage_create(&self->stage, params, &error))
        on_failure(&self->stage, &error, true);
    warn_of_typos(self);
    return end_tick(self, setup) && prepare_samples(self) && keep_samples(self, 0) &&
           recorder_take(&self->samples, &self->stage, &self->error) && checkpoint(self);
}

static bool load(run *self)
{
    ecs_world_options options = stage_world_options(&self->stage);
    self->stage.world =
        checkpoints_load(self->shared->stored, &self->room, &options, &self->now, &self->error);
    if (!self->stage.world)
        return false;
    stage_options_read(&self->stage);
    if (!self->plan->has_seed)
        self->varied.seed = self->stage.queries.seed.number;
    self->saved_frame = self->reported_frame = self->now.frame;
    self->next_checkpoint_ns = uv_hrtime() + LEAST_CHECKPOINT_INTERVAL;
    return true;
}

/* The room is checked before its script is loaded, and again once the script has offered samples.
 */
static bool resume(run *self)
{
    if (!load(self) ||
        !provenance_check((provenance){self->plan, &self->varied}, &self->stage, &self->error))
        return false;
    rpc_error error = {.memory = &self->memory};
    ecs_transaction tick = ecs_begin(self->stage.world);
    if (!stage_resume(&self->stage, &error))
        on_failure(&self->stage, &error, true);
    warn_of_typos(self);
    if (!end_tick(self, tick) || !prepare_samples(self) ||
        !provenance_check(origin_of(self), &self->stage, &self->error))
        return false;
    if (self->now.frame > self->plan->frames)
        return rpc_fail(&self->error, RPC_CONFLICT,
                        "it is already at frame %" PRIu64 ", and --frames is the total",
                        self->now.frame);
    self->shared->meter.resumed += self->now.frame;
    if (self->now.frame < self->plan->frames)
        log_line(LOG_INFO, "room \"%s\": resuming at frame %" PRIu64, self->varied.name,
                 self->now.frame);
    return keep_samples(self, self->now.frame + 1);
}

static void report(run *self)
{
    recorder_flush(&self->samples);
    self->shared->meter.played += self->now.frame - self->reported_frame;
    self->reported_frame = self->now.frame;
}

static bool goes_on(const run *self)
{
    return self->now.frame < self->plan->frames && !self->shared->signal &&
           !sequencer_is_over_for(self->shared->output, self->index);
}

/* The frame before a script's failure is stored, to be inspected. One that lacks its samples is
 * not.
 */
static void play(run *self)
{
    uint64_t next_report_ns = 0;
    while (goes_on(self) && play_frame(self)) {
        if (!recorder_take(&self->samples, &self->stage, &self->error)) {
            self->at_fault = self->now.frame;
            return;
        }
        uint64_t now_ns = uv_hrtime();
        if (now_ns < next_report_ns)
            continue;
        next_report_ns = now_ns + REPORT_INTERVAL;
        report(self);
        if (now_ns >= self->next_checkpoint_ns && !checkpoint(self))
            return;
    }
    checkpoint(self);
}

static void write_summary(run *self, run_outcome outcome, ecs_buffer *out)
{
    buffer_append_byte(out, '{');
    json_count_member(out, "seed", self->varied.seed);
    if (self->varied.context->child) {
        json_key(out, "set");
        json_tree(out, self->varied.context);
    }
    if (self->shared->stored)
        json_text_member(out, "room", self->varied.name);
    json_count_member(out, "frame", self->now.frame);
    json_count_member(out, "entities", ecs_entity_count(self->stage.world));
    rpc_call call = stage_call(&self->stage, &self->memory);
    call.out = out;
    if (!stage_write_digest(&self->stage, &call))
        out->failed = true;
    if (outcome == RUN_STOPPED)
        json_text_member(out, "stopped", self->shared->signal == SIGINT ? "SIGINT" : "SIGTERM");
    if (outcome == RUN_FAILED)
        json_repaired_member(out, "error", self->error.message);
    buffer_append_text(out, "}\n");
}

static void write_reason(run *self, ecs_buffer *out)
{
    rpc_error *scratch = &(rpc_error){.memory = &self->memory};
    const char *when =
        self->at_fault ? text_format(scratch, ", frame %" PRIu64, self->at_fault) : "";
    const char *reason =
        text_format(scratch, "room \"%s\"%s: %s", self->varied.name ? self->varied.name : "",
                    when ? when : "", rpc_error_text(&self->error, &(rpc_sentence){0}));
    if (reason)
        buffer_append(out, reason, strlen(reason) + 1);
    out->failed |= !reason;
}

static void finish(run *self)
{
    run_result result = {self->now.frame < self->plan->frames ? RUN_STOPPED : RUN_COMPLETE};
    if (self->error.kind) {
        result.outcome = RUN_FAILED;
        write_reason(self, &result.reason);
    }
    if (self->has_begun) {
        report(self);
        write_summary(self, result.outcome, &result.summary);
    }
    sequencer_finish(self->shared->output, self->index, &result);
}

void run_perform(simulation *shared, size_t index)
{
    run self = {shared, shared->plan, index, .error.memory = &self.memory,
                .samples = {shared->plan, shared->output, index}};
    bool is_known = variant_at(self.plan, index, &self.varied, &self.error);
    stage_init(&self.stage, &self.plan->settings, self.varied.name, &self.now.frame, on_failure);
    self.stage.is_simulated = true;
    if (is_known && shared->stored)
        self.room = checkpoints_find(shared->stored, self.varied.name);
    self.has_begun = is_known && (self.room.is_stored ? resume(&self) : create(&self));
    if (self.has_begun)
        play(&self);
    finish(&self);
    recorder_clear(&self.samples);
    stage_fini(&self.stage);
    arena_clear(&self.memory);
}
