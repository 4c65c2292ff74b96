/* transfer.read. */
#include "protocol/page.h"
#include "server/archive/transfer.h"

static bool is_all_sent(const download *source)
{
    return source->made == source->total && source->sent == source->ready.size;
}

static bool make_ready(download *source, size_t wanted, rpc_error *error)
{
    if (source->ready.size - source->sent >= wanted)
        return true;
    if (source->sent > 0)
        buffer_drop_front(&source->ready, source->sent);
    source->sent = 0;
    while (source->ready.size < wanted && source->made < source->total) {
        if (!source->make(source, error))
            return false;
        if (source->ready.failed)
            return rpc_fail_no_memory(error);
    }
    return true;
}

static void write_page(errand *self)
{
    download *source = self->job;
    size_t capacity = page_capacity(source->common.settings->max_reply);
    if (!make_ready(source, capacity, &self->error))
        return;
    size_t size = size_min(source->ready.size - source->sent, capacity);
    ecs_buffer result = {0};
    json_open_member(&result, "data", '"');
    page_encode(&result, source->ready.data + source->sent, size);
    json_close(&result, '"');
    source->sent += size;
    json_key(&result, "progress");
    json_float(&result, (float)source->made / (float)source->total);
    json_bool_member(&result, "last", is_all_sent(source));
    errand_keep_result(self, &result);
}

static void end_if_over(errand *self)
{
    if (self->error.kind || is_all_sent(self->job))
        transfer_end(self);
}

void archive_read(errand *self)
{
    download *source = transfer_of(self, TRANSFER_DOWNLOAD);
    if (source)
        errand_continue_aside(self, source, write_page, end_if_over);
}
