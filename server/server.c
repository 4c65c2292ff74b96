#include "server/server.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "server/base/log.h"
#include "server/check/rescue.h"
#include "server/loop/worker.h"
#include "server/methods/methods.h"
#include "server/net/listener.h"
#include "server/room/recovery.h"
#include "server/room/roll_call.h"

static const int stop_signals[] = {SIGTERM, SIGINT};

/* The main thread's own. */
typedef struct {
    server shared;
    uv_loop_t loop;
    listeners sockets;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    uv_work_t first_work;
    bool is_stopping;
} daemon_state;

static void stop_if_drained(uv_async_t *handle)
{
    daemon_state *state = handle->loop->data;
    if (state->is_stopping && atomic_load(&state->shared.connections) == 0)
        uv_stop(&state->loop);
}

static void on_signal(uv_signal_t *handle, int number)
{
    daemon_state *state = handle->loop->data;
    if (state->is_stopping)
        return;
    state->is_stopping = true;
    log_line(LOG_INFO, "stopping on SIG%s", sigabbrev_np(number));
    listeners_close(&state->sockets);
    for (size_t i = 0; i < state->shared.worker_count; i++)
        worker_drain(&state->shared.workers[i]);
    stop_if_drained(&state->shared.on_last_connection);
}

static void on_store_health(void *context)
{
    server *shared = context;
    for (size_t i = 0; i < shared->worker_count; i++)
        mailbox_ring(&shared->workers[i].box);
}

static bool create_workers(server *shared)
{
    size_t wanted = shared->settings->threads;
    shared->workers = aligned_alloc(_Alignof(worker), wanted * sizeof(worker));
    while (shared->workers && shared->worker_count < wanted &&
           worker_init(&shared->workers[shared->worker_count], shared))
        shared->worker_count++;
    return shared->worker_count == wanted || log_failure("cannot create %zu event loops", wanted);
}

static bool open_store(server *shared, const char *data_path)
{
    database *db = rescue_database(data_path) ? database_open(data_path) : NULL;
    if (db && recover_rooms(shared, db)) {
        const config *settings = shared->settings;
        database_limit_history(db, (history_limits){settings->history, settings->history_size});
        shared->writer = store_start(db, on_store_health, shared);
        if (shared->writer)
            return true;
        log_line(LOG_ERROR, "cannot start the thread that writes the database");
    }
    database_close(db);
    return false;
}

static void call_the_roll(uv_work_t *request)
{
    roll_call_run(CONTAINER_OF(request, daemon_state, first_work)->shared.roll);
}

static bool start_threads(daemon_state *state)
{
    /* libuv starts its pool at the first work, and aborts if there is no memory for it by then. */
    bool is_started = uv_queue_work(&state->loop, &state->first_work, call_the_roll, NULL) == 0;
    for (size_t i = 0; is_started && i < COUNT_OF(stop_signals); i++)
        is_started = uv_signal_init(&state->loop, &state->signals[i]) == 0 &&
                     uv_signal_start(&state->signals[i], on_signal, stop_signals[i]) == 0;
    for (size_t i = 0; is_started && i < state->shared.worker_count; i++)
        is_started = worker_start(&state->shared.workers[i]);
    return is_started || log_failure("cannot start the event loops");
}

/* Once the workers' threads have ended, this thread does their last work for them. */
static bool save_and_free(server *shared)
{
    for (size_t i = 0; i < shared->worker_count; i++)
        worker_stop(&shared->workers[i]);
    roll_call_stop(shared->roll);
    for (size_t i = 0; shared->writer && i < shared->worker_count; i++)
        worker_flush(&shared->workers[i]);
    bool is_saved = !shared->writer || store_stop(shared->writer);
    for (size_t i = 0; i < shared->worker_count; i++)
        worker_fini(&shared->workers[i]);
    free(shared->workers);
    return is_saved || log_failure("stopped without saving the writes that the disk refused");
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static bool serve(daemon_state *state, const char *data_path)
{
    server *shared = &state->shared;
    bool is_serving =
        uv_async_init(&state->loop, &shared->on_last_connection, stop_if_drained) == 0 &&
        create_workers(shared) && open_store(shared, data_path) && start_threads(state) &&
        listeners_open(&state->sockets, &state->loop, shared, data_path);
    if (is_serving)
        uv_run(&state->loop, UV_RUN_DEFAULT);
    listeners_close(&state->sockets);
    return save_and_free(shared) && is_serving;
}

bool server_run(const config *settings, const char *token, const char *data_path)
{
    /* Counting on from the clock's microseconds keeps each start's epochs apart from the last's. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    daemon_state state = {
        .shared = {.settings = settings, .token = token, .methods = &hosted_methods}};
    state.shared.first_epoch = (uint64_t)(now.tv_sec * 1000000 + now.tv_nsec / 1000);
    atomic_store(&state.shared.last_epoch, state.shared.first_epoch);

    if (!directory_init(&state.shared.rooms))
        return log_failure("cannot create a lock");
    int status = uv_loop_init(&state.loop);
    state.loop.data = &state;
    bool succeeded = status == 0 ? serve(&state, data_path)
                                 : log_failure("cannot start: %s", uv_strerror(status));
    if (status == 0) {
        uv_walk(&state.loop, close_handle, NULL);
        uv_run(&state.loop, UV_RUN_DEFAULT);
        uv_loop_close(&state.loop);
    }
    roll_call_destroy(state.shared.roll);
    directory_fini(&state.shared.rooms);
    if (succeeded)
        log_line(LOG_INFO, "stopped, with everything saved");
    return succeeded;
}
