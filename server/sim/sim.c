/* The runs go on threads of their own, while this one hears signals and draws the progress. */
#include "server/sim/sim.h"

#include <signal.h>
#include <stdlib.h>
#include <uv.h>

#include "server/base/log.h"
#include "server/sim/run.h"

enum {
    EXIT_SIGNALLED = 128,
    DRAW_INTERVAL_MS = 200,
    /* Wrappers such as timeout(1) deliver one signal twice, and that is not insisting. */
    INSIST_AFTER_MS = 1000,
};

static const int stop_signals[] = {SIGINT, SIGTERM};

typedef struct {
    simulation shared;
    uv_loop_t loop;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    uint64_t signalled_at;
    uv_timer_t clock;
    uv_async_t job_ended;
    atomic_size_t working;
} supervisor;

static void work(void *context)
{
    supervisor *self = context;
    for (size_t index; sequencer_claim(self->shared.output, &index);)
        run_perform(&self->shared, index);
    self->working--;
    uv_async_send(&self->job_ended);
}

static void on_job_ended(uv_async_t *handle)
{
    const supervisor *self = handle->loop->data;
    if (self->working == 0)
        uv_stop(handle->loop);
}

static void on_clock(uv_timer_t *handle)
{
    const supervisor *self = handle->loop->data;
    progress_draw(&self->shared.meter);
}

/* The first lets each run end its frame. A later one is for a frame that is taking too long. */
static void on_signal(uv_signal_t *handle, int number)
{
    supervisor *self = handle->loop->data;
    if (!self->shared.signal) {
        self->shared.signal = number;
        self->signalled_at = uv_now(&self->loop);
    } else if (uv_now(&self->loop) - self->signalled_at >= INSIST_AFTER_MS) {
        uv_signal_stop(handle);
        raise(number);
    }
}

static bool start_handles(supervisor *self)
{
    bool is_started =
        uv_async_init(&self->loop, &self->job_ended, on_job_ended) == 0 &&
        uv_timer_init(&self->loop, &self->clock) == 0 &&
        uv_timer_start(&self->clock, on_clock, DRAW_INTERVAL_MS, DRAW_INTERVAL_MS) == 0;
    for (size_t i = 0; is_started && i < COUNT_OF(stop_signals); i++)
        is_started = uv_signal_init(&self->loop, &self->signals[i]) == 0 &&
                     uv_signal_start(&self->signals[i], on_signal, stop_signals[i]) == 0;
    return is_started || log_failure("cannot start the event loop");
}

/* Fewer threads than were asked for give the same output. */
static bool run_jobs(supervisor *self)
{
    size_t jobs = self->shared.plan->jobs;
    uv_thread_t *threads = calloc(jobs, sizeof *threads);
    size_t started = 0;
    progress_init(&self->shared.meter, self->shared.plan);
    while (threads && started < jobs && uv_thread_create(&threads[started], work, self) == 0)
        started++;
    self->working += started;
    if (started > 0)
        uv_run(&self->loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < started; i++)
        uv_thread_join(&threads[i]);
    progress_erase(&self->shared.meter);
    free(threads);
    return started > 0 || log_failure("cannot start a thread");
}

static int simulate(supervisor *self)
{
    simulation *shared = &self->shared;
    const char *data = shared->plan->data;
    bool has_run = start_handles(self) && (!data || (shared->stored = checkpoints_open(data))) &&
                   (shared->output = sequencer_create(shared->plan)) && run_jobs(self);
    run_outcome outcome = shared->output ? sequencer_destroy(shared->output) : RUN_FAILED;
    checkpoints_close(shared->stored);
    if (!has_run || outcome == RUN_FAILED)
        return EXIT_FAILURE;
    return outcome == RUN_STOPPED ? EXIT_SIGNALLED + shared->signal : EXIT_SUCCESS;
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    uv_close(handle, NULL);
}

static int supervise(const sim_plan *plan)
{
    supervisor self = {.shared.plan = plan};
    if (uv_loop_init(&self.loop) != 0) {
        log_line(LOG_ERROR, "cannot start the event loop");
        return EXIT_FAILURE;
    }
    self.loop.data = &self;
    int status = simulate(&self);
    uv_walk(&self.loop, close_handle, NULL);
    uv_run(&self.loop, UV_RUN_DEFAULT);
    uv_loop_close(&self.loop);
    return status;
}

int sim_main(int argc, char **argv)
{
    sim_plan plan;
    config_outcome outcome = plan_read(&plan, argc, argv);
    int status = outcome == CONFIG_ANSWERED ? EXIT_SUCCESS : EXIT_USAGE;
    if (outcome == CONFIG_RUN)
        status = supervise(&plan);
    plan_clear(&plan);
    return status;
}
