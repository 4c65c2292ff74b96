#include "server/store/store.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "server/base/clock.h"
#include "server/base/log.h"

enum {
    SNAPSHOT_CHUNK = 512 * 1024,
    RETRY_NS = 250 * NS_PER_MS,
    SLOW_TO_FREE = 1 << 20,
};

struct store {
    database *db;
    uv_thread_t thread;
    void (*on_health)(void *context);
    void *context;
    atomic_bool is_failing;

    uv_mutex_t lock;
    uv_cond_t has_work;
    list_node submitted;
    bool is_stopping;

    /* The thread's own. */
    uint64_t next_sweep_ns;
    list_node batches;
    list_node snapshots;
    store_counters counters;
};

static void send_receipt(store_receipt *receipt)
{
    mailbox_post(receipt->box, &receipt->task, receipt->run);
}

/* An update may concern a snapshot that is still waiting to be published. */
static void amend_jobs(const list_node *jobs, const stream_update *update)
{
    LIST_EACH (node, jobs) {
        snapshot_job *job = CONTAINER_OF(node, snapshot_job, node);
        if (job->stream != update->identity.id)
            continue;
        job->is_cancelled |= update->drops_stream;
        for (size_t i = 0; i < update->released_snapshots.count; i++) {
            if (update->released_snapshots.items[i] == job->info.id) {
                job->info.is_requested = false;
                job->info.label[0] = '\0';
            }
        }
    }
}

static void write_update(store *writer, const stream_update *update)
{
    uint64_t stream = update->identity.id;
    if (update->identity.name)
        database_create_stream(writer->db, &update->identity);
    database_append(writer->db, stream, update->position, update->tick, &update->appended);
    if (update->summary.size > 0 && update->summarised == update->position + update->appended.size)
        database_put_summary(writer->db, stream, update->summarised, &update->summary);
    for (size_t i = 0; i < update->released_snapshots.count; i++)
        database_release_snapshot(writer->db, stream, update->released_snapshots.items[i]);
    if (update->drops_stream)
        database_drop_stream(writer->db, stream);
    if (update->drops_stream || update->released_snapshots.count > 0)
        amend_jobs(&writer->snapshots, update);
}

static size_t write_batches(store *writer)
{
    size_t size = 0;
    LIST_EACH (node, &writer->batches) {
        store_batch *batch = CONTAINER_OF(node, store_batch, node);
        /* They share a commit with the updates, or follow it, and so are never ahead of them. */
        for (list_node *job; (job = list_shift(&batch->snapshots));)
            list_append(&writer->snapshots, job);
        LIST_EACH (update, &batch->updates)
            write_update(writer, CONTAINER_OF(update, stream_update, node));
        size += batch->size;
    }
    return size;
}

/* Writes about `allowance` bytes of the oldest snapshots, and publishes those that it completes. */
static void write_snapshots(store *writer, size_t allowance)
{
    size_t spent = 0;
    LIST_EACH (node, &writer->snapshots) {
        snapshot_job *job = CONTAINER_OF(node, snapshot_job, node);
        job->attempted = job->is_cancelled ? job->bytes.size : job->written;
        while (job->attempted < job->bytes.size && spent < allowance) {
            size_t size = size_min(job->bytes.size - job->attempted, SNAPSHOT_CHUNK);
            database_put_chunk(writer->db, job->stream, job->info.id, job->attempted,
                               job->bytes.data + job->attempted, size);
            job->attempted += size;
            spent += size;
        }
        if (job->attempted < job->bytes.size)
            return;
        if (!job->is_cancelled)
            database_publish(writer->db, job->stream, &job->info);
    }
}

/* The rest is left to the loop that allocated it. */
static void free_if_large(ecs_buffer *written)
{
    if (written->size >= SLOW_TO_FREE)
        ecs_buffer_clear(written);
}

static void send_receipts(store *writer, bool is_abandoning)
{
    for (list_node *node; (node = list_shift(&writer->batches));) {
        store_batch *batch = CONTAINER_OF(node, store_batch, node);
        LIST_EACH (update, &batch->updates)
            free_if_large(&CONTAINER_OF(update, stream_update, node)->appended);
        send_receipt(&batch->receipt);
    }
    LIST_EACH (node, &writer->snapshots) {
        snapshot_job *job = CONTAINER_OF(node, snapshot_job, node);
        job->written = job->attempted;
        if (job->written < job->bytes.size && !is_abandoning)
            return;
        list_remove(node);
        free_if_large(&job->bytes);
        send_receipt(&job->receipt);
    }
}

static uint64_t ns_until_sweep(const store *writer)
{
    uint64_t now = uv_hrtime();
    return writer->next_sweep_ns > now ? writer->next_sweep_ns - now : 0;
}

static bool commit(store *writer)
{
    uint64_t start_ns = uv_hrtime();
    database_begin(writer->db);
    /* Snapshots keep pace with the journal, or they could pile up without end. */
    write_snapshots(writer, size_max(write_batches(writer), SNAPSHOT_CHUNK));
    if (ns_until_sweep(writer) == 0)
        writer->next_sweep_ns = uv_hrtime() + database_sweep_history(writer->db) * NS_PER_SECOND;
    bool succeeded = database_commit(writer->db);
    durations_note(&writer->counters.commits, uv_hrtime() - start_ns);
    figure_add(&writer->counters.failures, !succeeded);
    if (succeeded)
        send_receipts(writer, false);

    if (atomic_exchange(&writer->is_failing, !succeeded) == succeeded) {
        if (succeeded)
            log_line(LOG_INFO, "the database can be written again");
        else
            log_line(LOG_ERROR, "cannot write the database, and refusing writes meanwhile: %s",
                     database_error(writer->db));
        writer->on_health(writer->context);
    }
    return succeeded;
}

static bool is_idle(const store *writer)
{
    return list_is_empty(&writer->batches) && list_is_empty(&writer->snapshots) &&
           !store_is_failing(writer);
}

/* Takes in what has been submitted, and says whether the store is stopping. */
static bool await_work(store *writer)
{
    uv_mutex_lock(&writer->lock);
    if (store_is_failing(writer) && !writer->is_stopping)
        uv_cond_timedwait(&writer->has_work, &writer->lock, RETRY_NS);
    while (is_idle(writer) && list_is_empty(&writer->submitted) && !writer->is_stopping &&
           ns_until_sweep(writer) > 0)
        uv_cond_timedwait(&writer->has_work, &writer->lock, ns_until_sweep(writer));
    for (list_node *node; (node = list_shift(&writer->submitted));)
        list_append(&writer->batches, node);
    bool is_stopping = writer->is_stopping;
    uv_mutex_unlock(&writer->lock);
    return is_stopping;
}

static void run(void *context)
{
    store *writer = context;
    database_tidy(writer->db);
    for (;;) {
        bool is_stopping = await_work(writer);
        if (is_stopping && is_idle(writer))
            return;
        if (!commit(writer) && is_stopping)
            return;
    }
}

store *store_start(database *db, void (*on_health)(void *context), void *context)
{
    store *writer = malloc(sizeof *writer);
    if (!writer)
        return NULL;
    *writer = (store){.db = db, .on_health = on_health, .context = context};
    list_init(&writer->submitted);
    list_init(&writer->batches);
    list_init(&writer->snapshots);
    if (uv_mutex_init(&writer->lock) == 0) {
        if (uv_cond_init(&writer->has_work) == 0) {
            if (uv_thread_create(&writer->thread, run, writer) == 0)
                return writer;
            uv_cond_destroy(&writer->has_work);
        }
        uv_mutex_destroy(&writer->lock);
    }
    free(writer);
    return NULL;
}

bool store_stop(store *writer)
{
    uv_mutex_lock(&writer->lock);
    writer->is_stopping = true;
    uv_cond_signal(&writer->has_work);
    uv_mutex_unlock(&writer->lock);
    uv_thread_join(&writer->thread);

    bool is_saved = list_is_empty(&writer->batches);
    send_receipts(writer, true);
    database_close(writer->db);
    uv_cond_destroy(&writer->has_work);
    uv_mutex_destroy(&writer->lock);
    free(writer);
    return is_saved;
}

void store_submit(store *writer, store_batch *batch)
{
    uv_mutex_lock(&writer->lock);
    list_append(&writer->submitted, &batch->node);
    uv_mutex_unlock(&writer->lock);
    uv_cond_signal(&writer->has_work);
}

bool store_is_failing(const store *writer)
{
    return atomic_load(&writer->is_failing);
}

const store_counters *store_counters_of(const store *writer)
{
    return &writer->counters;
}
