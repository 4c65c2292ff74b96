#include "server/loop/worker.h"

#include "ecs/base/hash.h"
#include "server/net/backlog.h"
#include "server/net/session.h"
#include "server/room/pacing.h"
#include "server/room/persist.h"
#include "server/room/roll_call.h"
#include "server/room/saved_view.h"
#include "server/room/share.h"
#include "server/room/summary.h"
#include "server/room/tick.h"

enum {
    FLUSH_DELAY_MS = 500, /* leaves the disk the other half of the promised second */
};

static void do_nothing(uv_idle_t *handle)
{
    (void)handle;
}

void worker_request_turn(worker *self)
{
    uv_idle_start(&self->hurry, do_nothing);
}

void worker_schedule(worker *self, list_node *list, list_node *node)
{
    list_append(list, node);
    worker_request_turn(self);
}

static void advance_connections(worker *self)
{
    list_node lines[2];
    list_move(&lines[0], &self->passed_over);
    list_move(&lines[1], &self->runnable);
    shares_begin_turn(self);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        for (list_node *node; (node = list_shift(&lines[i]));) {
            session_advance(CONTAINER_OF(node, connection, runnable));
            shares_charge(self);
        }
    }
}

static void on_gathering_over(uv_timer_t *handle)
{
    worker *self = handle->loop->data;
    journal_stop_gathering(&self->log);
    worker_request_turn(self);
}

static void submit_if_due(worker *self)
{
    if (journal_is_due(&self->log))
        journal_submit(&self->log, self->shared->writer);
    if (!journal_is_gathering(&self->log))
        uv_timer_stop(&self->gathering_timer);
    else if (!uv_is_active((uv_handle_t *)&self->gathering_timer))
        uv_timer_start(&self->gathering_timer, on_gathering_over, PROMPT_MS, 0);
}

static void on_turn(uv_check_t *handle)
{
    worker *self = handle->loop->data;
    uint64_t start_ms = uv_now(&self->loop);
    if (!list_is_empty(&self->due_frames))
        held_inputs_collect(&self->held);
    held_inputs_end_turn(&self->held);

    advance_connections(self);
    rooms_run_due_frames(self);
    for (list_node *node; (node = list_shift(&self->due_rooms));)
        room_tick(CONTAINER_OF(node, room, due), TICK_COMMANDS);

    submit_if_due(self);
    figure_put(&self->counters.unsynced_bytes, self->log.unsynced_size);

    for (list_node *node; (node = list_shift(&self->writable));)
        connection_flush(CONTAINER_OF(node, connection, writable));
    backlogs_end_turn(self, start_ms);

    if (list_is_empty(&self->runnable) && list_is_empty(&self->passed_over) &&
        list_is_empty(&self->due_rooms) && list_is_empty(&self->due_frames))
        uv_idle_stop(&self->hurry);
}

static void on_mail(uv_async_t *handle)
{
    worker *self = handle->data;
    /* Read first: receipts sent before a failure are then sure to be in the mailbox. */
    bool was_failing = self->is_storage_failing;
    self->is_storage_failing = store_is_failing(self->shared->writer);
    if (was_failing && !self->is_storage_failing) {
        LIST_EACH (node, &self->rooms)
            room_drop_saved_view(CONTAINER_OF(node, room, siblings));
    }
    roll_call_receive(self);
    mailbox_drain(&self->box);
    errands_check(self);
    for (list_node *node; (node = list_shift(&self->waiting));)
        connection_wake(CONTAINER_OF(node, connection, waiting));
}

static void journal_drifting_rooms(worker *self)
{
    LIST_EACH (node, &self->drifting_rooms)
        room_journal_drift(CONTAINER_OF(node, room, drifting));
}

static void on_flush_time(uv_timer_t *handle)
{
    worker *self = handle->loop->data;
    if (self->is_storage_failing) {
        worker_flush_soon(self); /* until then, more records would only fill memory */
        return;
    }
    /* A disk that is behind would never catch up, and a later record can stand for this one. */
    if (journal_is_congested(&self->log))
        worker_flush_soon(self);
    else
        journal_drifting_rooms(self);
    journal_submit(&self->log, self->shared->writer);
}

void worker_flush_soon(worker *self)
{
    if (!uv_is_active((uv_handle_t *)&self->flush_timer))
        uv_timer_start(&self->flush_timer, on_flush_time, FLUSH_DELAY_MS, 0);
}

worker *worker_for_room(server *shared, const char *id_space)
{
    if (id_space)
        return &shared->workers[hash_text(id_space, 0) % shared->worker_count];
    worker *emptiest = shared->workers;
    for (worker *other = emptiest; other < shared->workers + shared->worker_count; other++) {
        if (atomic_load(&other->room_count) < atomic_load(&emptiest->room_count))
            emptiest = other;
    }
    return emptiest;
}

bool worker_init(worker *self, server *shared)
{
    *self = (worker){.shared = shared, .log.box = &self->box};
    list_node *const lists[] = {
        &self->rooms,      &self->due_rooms,   &self->drifting_rooms, &self->connections,
        &self->runnable,   &self->writable,    &self->waiting,        &self->errands,
        &self->due_frames, &self->passed_over, &self->arrivals,
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        list_init(lists[i]);
    if (uv_loop_init(&self->loop) != 0)
        return false;
    self->loop.data = self;
    if (!held_inputs_open(&self->held) || !mailbox_open(&self->box, &self->loop, on_mail, self)) {
        held_inputs_close(&self->held);
        uv_loop_close(&self->loop);
        return false;
    }
    uv_idle_init(&self->loop, &self->hurry);
    uv_timer_init(&self->loop, &self->flush_timer);
    uv_timer_init(&self->loop, &self->gathering_timer);
    trimmer_open(&self->trimmer, &self->loop);
    uv_check_init(&self->loop, &self->turn);
    uv_check_start(&self->turn, on_turn);
    return true;
}

static void run(void *context)
{
    worker *self = context;
    uv_run(&self->loop, UV_RUN_DEFAULT);
}

bool worker_start(worker *self)
{
    self->is_running = true;
    if (uv_thread_create(&self->thread, run, self) != 0)
        self->is_running = false;
    return self->is_running;
}

static void on_drain_order(task *order)
{
    worker *self = CONTAINER_OF(order, worker, drain_order);
    self->is_draining = true;
    LIST_EACH (node, &self->rooms)
        room_reschedule(CONTAINER_OF(node, room, siblings));
    LIST_EACH (node, &self->connections)
        connection_drain(CONTAINER_OF(node, connection, siblings));
}

void worker_drain(worker *self)
{
    mailbox_post(&self->box, &self->drain_order, on_drain_order);
}

void worker_stop_if_told(worker *self)
{
    if (self->is_told_to_stop && self->chores == 0)
        uv_stop(&self->loop);
}

static void on_stop_order(task *order)
{
    worker *self = CONTAINER_OF(order, worker, stop_order);
    self->is_told_to_stop = true;
    worker_stop_if_told(self);
}

void worker_stop(worker *self)
{
    if (!self->is_running)
        return;
    mailbox_post(&self->box, &self->stop_order, on_stop_order);
    uv_thread_join(&self->thread);
    self->is_running = false;
}

void worker_flush(worker *self)
{
    journal_drifting_rooms(self);
    LIST_EACH (node, &self->rooms)
        room_store_summary(CONTAINER_OF(node, room, siblings));
    journal_submit(&self->log, self->shared->writer);
}

void worker_fini(worker *self)
{
    self->is_draining = true;
    roll_call_receive(self);
    mailbox_drain(&self->box);
    LIST_EACH (node, &self->rooms)
        room_close(CONTAINER_OF(node, room, siblings));
    shared_spaces_clear(self);

    mailbox_close(&self->box);
    held_inputs_close(&self->held);
    trimmer_close(&self->trimmer);
    uv_close((uv_handle_t *)&self->turn, NULL);
    uv_close((uv_handle_t *)&self->hurry, NULL);
    uv_close((uv_handle_t *)&self->flush_timer, NULL);
    uv_close((uv_handle_t *)&self->gathering_timer, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
}
