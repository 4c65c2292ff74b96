/* room.export. It reads a copy of the room, so the whole file is of one tick. The rows come in the
 * order of iteration, which an import then keeps. */
#include "server/archive/lines.h"
#include "server/archive/preamble.h"
#include "server/archive/transfer.h"

typedef struct {
    download pages; /* it makes each row, and then the last line */
    past_point point;
    bool is_durable;
    portable_world *copy;
    u64_array entities;
} export_job;

static void clear(transfer *common)
{
    export_job *self = (export_job *)common;
    portable_world_destroy(self->copy);
    past_clear(&self->point);
    ARRAY_CLEAR(NULL, &self->entities);
    ecs_buffer_clear(&self->pages.ready);
}

static bool make_line(download *pages, rpc_error *error)
{
    export_job *self = (export_job *)pages;
    size_t next = pages->made++;
    if (next < self->entities.count)
        return line_write_row(self->copy->world, self->entities.items[next], &pages->ready, error);
    line_write_last(&pages->ready);
    return true;
}

static bool list_entities(void *context, const ecs_entity *entities, size_t count)
{
    u64_array *listed = context;
    for (size_t i = 0; i < count; i++)
        ARRAY_APPEND(listed, entities[i]);
    return true;
}

static void open_copy(errand *self)
{
    export_job *job = self->job;
    moment reached;
    job->copy = past_rebuild(&job->point, &reached, &self->error);
    past_clear(&job->point);
    if (!job->copy || !line_check_properties(job->copy->world, &self->error))
        return;
    ecs_world *world = job->copy->world;
    if (!ARRAY_RESERVE(NULL, &job->entities, ecs_entity_count(world)) ||
        !preamble_write(world, (room_facts){job->is_durable, reached.frame}, &job->pages.ready)) {
        (void)rpc_fail_no_memory(&self->error);
        return;
    }
    ecs_entities_visit(world, list_entities, &job->entities);
    job->pages.total = job->entities.count + 1;

    ecs_buffer result = {0};
    json_count_member(&result, "entities", job->entities.count);
    json_open_member(&result, "from", '{');
    json_count_member(&result, "tick", reached.tick);
    json_count_member(&result, "frame", reached.frame);
    json_close(&result, '}');
    errand_keep_result(self, &result);
}

/* If the room has gone meanwhile, the reply is `no_room`. */
static void retry_or_answer(errand *self)
{
    const export_job *job = self->job;
    if (past_try_again(self, &job->point) && self->aside)
        return; /* a new transfer has taken this one's place */
    if (self->error.kind || !errand_room(self))
        transfer_end(self);
}

void archive_export(errand *self)
{
    room *source = errand_room(self);
    export_job *job = source ? transfer_begin(self, sizeof *job,
                                              (transfer){TRANSFER_DOWNLOAD, clear}, source->name)
                             : NULL;
    if (!job)
        return;
    job->pages.make = make_line;
    job->is_durable = source->is_durable;
    if (past_locate(source, json_member(self->params, "snapshot"),
                    json_member(self->params, "tick"), &job->point, &self->error))
        past_await(self);
    errand_continue_aside(self, job, open_copy, retry_or_answer);
}
