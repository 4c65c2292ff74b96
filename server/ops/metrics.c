#include "server/ops/metrics.h"

#include "server/ops/exposition.h"
#include "server/room/roll_call.h"
#include "server/room/room.h"

/* The sum over all loops of the figure that `first` is on the first. */
static double across_loops(const server *shared, const figure *first)
{
    size_t offset = (size_t)((const char *)first - (const char *)shared->workers);
    uint64_t sum = 0;
    for (size_t i = 0; i < shared->worker_count; i++)
        sum += figure_get((const figure *)((const char *)&shared->workers[i] + offset));
    return (double)sum;
}

static void write_connections(const server *shared, ecs_buffer *out)
{
    static const char *const names[TRANSPORT_KINDS] = {
        [TRANSPORT_LINES] = "lines",
        [TRANSPORT_WEBSOCKET] = "websocket",
        [TRANSPORT_HTTP] = "http",
        [TRANSPORT_UNDECIDED] = "undecided",
    };
    const loop_counters *first = &shared->workers->counters;
    metric open = metric_gauge(out, "connections", "Open connections, by transport.");
    for (size_t i = 0; i < TRANSPORT_KINDS; i++)
        metric_labelled(open, "transport", names[i], across_loops(shared, &first->connections[i]));
    metric_sample(metric_counter(out, "connections_accepted_total", "Connections accepted."),
                  across_loops(shared, &first->accepted));
    metric_sample(metric_gauge(out, "subscriptions", "Subscriptions to queries and views."),
                  across_loops(shared, &first->subscriptions));
    metric_sample(metric_gauge(out, "observers", "Subscriptions to events."),
                  across_loops(shared, &first->observers));
    metric_sample(metric_counter(out, "received_bytes_total", "Bytes read from clients."),
                  across_loops(shared, &first->received_bytes));
    metric_sample(metric_counter(out, "sent_bytes_total", "Bytes written to clients."),
                  across_loops(shared, &first->sent_bytes));
}

static void write_requests(const server *shared, ecs_buffer *out)
{
    const loop_counters *first = &shared->workers->counters;
    metric requests = metric_counter(out, "requests_total", "Requests, failed or not, by method.");
    for (size_t i = 0; i <= RPC_METHOD_COUNT; i++)
        metric_labelled(requests, "method", rpc_methods[i] ? rpc_methods[i]->name : "unknown",
                        across_loops(shared, &first->requests[i]));
    metric errors = metric_counter(out, "errors_total", "Requests that failed, by kind of error.");
    for (rpc_error_kind kind = RPC_NO_ERROR + 1; (int)kind < RPC_ERROR_KIND_COUNT; kind++)
        metric_labelled(errors, "kind", rpc_error_name(kind),
                        across_loops(shared, &first->errors[kind]));
}

typedef struct {
    uint64_t rooms;
    uint64_t paused;
    uint64_t asleep;
    uint64_t halted;
    uint64_t damaged;
    uint64_t entities;
    uint64_t memory;
    uint64_t largest_memory;
    uint64_t seats;
} census;

static void count_room(void *context, const room *counted)
{
    census *all = context;
    uint64_t memory = figure_get(&counted->vitals.memory);
    all->rooms++;
    all->paused += atomic_load(&counted->is_paused);
    all->asleep += atomic_load(&counted->is_asleep);
    all->halted += figure_get(&counted->vitals.is_halted);
    all->damaged += counted->damage != NULL;
    all->entities += figure_get(&counted->vitals.entities);
    all->memory += memory;
    all->largest_memory = size_max(all->largest_memory, memory);
    all->seats += counted->seats.by_subject.count;
}

static void write_rooms(server *shared, ecs_buffer *out)
{
    census all = {0};
    roll_call_run(shared->roll);
    directory_visit(&shared->rooms, count_room, &all);
    const struct {
        const char *name;
        const char *help;
        uint64_t value;
    } gauges[] = {
        {"rooms", "Rooms, in any state.", all.rooms},
        {"rooms_paused", "Rooms that are paused.", all.paused},
        {"rooms_asleep", "Rooms that are only on disk.", all.asleep},
        {"rooms_halted", "Rooms whose script would not load.", all.halted},
        {"rooms_damaged", "Rooms whose stored data cannot be read.", all.damaged},
        {"entities", "Living entities in all rooms.", all.entities},
        {"room_memory_bytes", "Memory of all rooms' worlds.", all.memory},
        {"largest_room_memory_bytes", "Memory of the largest room's world.", all.largest_memory},
        {"seats", "Players' seats, occupied or kept.", all.seats},
    };
    for (size_t i = 0; i < COUNT_OF(gauges); i++)
        metric_sample(metric_gauge(out, gauges[i].name, gauges[i].help), (double)gauges[i].value);
}

static void write_ticks(const server *shared, ecs_buffer *out)
{
    const loop_counters *first = &shared->workers->counters;
    durations ticks = {0};
    for (size_t i = 0; i < shared->worker_count; i++)
        durations_merge(&ticks, &shared->workers[i].counters.ticks);
    metric_histogram(out, "tick_duration_seconds", "How long ticks took.", &ticks);
    metric_sample(metric_counter(out, "dropped_frames_total", "Frames that were due but not run."),
                  across_loops(shared, &first->dropped_frames));
    metric_sample(metric_counter(out, "script_failures_total",
                                 "Failed runs of systems, timers, hooks and other handlers."),
                  across_loops(shared, &first->script_failures));
}

static void write_storage(const server *shared, ecs_buffer *out)
{
    const store_counters *disk = store_counters_of(shared->writer);
    metric_histogram(out, "commit_duration_seconds", "How long commits took, failed or not.",
                     &disk->commits);
    metric_sample(metric_counter(out, "commit_failures_total", "Commits that the disk refused."),
                  (double)figure_get(&disk->failures));
    metric_sample(metric_gauge(out, "unsynced_bytes", "Journal that is not yet on disk."),
                  across_loops(shared, &shared->workers->counters.unsynced_bytes));
    metric_sample(metric_gauge(out, "storage_failing", "1 while the disk refuses writes."),
                  store_is_failing(shared->writer));
}

void metrics_write(server *shared, ecs_buffer *out)
{
    metric_labelled(metric_gauge(out, "build_info", "Always 1, with the version as a label."),
                    "version", ECSD_VERSION, 1);
    write_connections(shared, out);
    write_requests(shared, out);
    write_rooms(shared, out);
    write_ticks(shared, out);
    write_storage(shared, out);
    metrics_write_process(shared, out);
}
