#include "server/archive/draft.h"

#include <inttypes.h>

#include "ecs/base/codec.h"

bool draft_put_off(draft *self, backlog which)
{
    ecs_buffer *out = &self->backlogs[which];
    encode_number(out, self->line);
    encode_number(out, self->text.size);
    buffer_append(out, self->text.data, self->text.size);
    return !out->failed || rpc_fail_no_memory(&self->call.error);
}

static bool catch_up(draft *self, backlog which)
{
    decoder in = {.at = self->backlogs[which].data, .left = self->backlogs[which].size};
    while (in.left > 0) {
        uint64_t number = decode_number(&in, UINT64_MAX);
        size_t size = decode_count(&in);
        if (!draft_apply_line(self, number, (text_span){decode_raw(&in, size), size}))
            return false;
    }
    ecs_buffer_clear(&self->backlogs[which]);
    return true;
}

/* Copies the call's error out, with its line. Gives false. */
static bool report(const draft *self, rpc_error *error)
{
    const rpc_error *cause = &self->call.error;
    if (self->is_workspace_full)
        return rpc_fail(error, RPC_LIMIT,
                        "line %" PRIu64 ": more of the file would be held back than a room of %zu "
                        "bytes allows (--max-room-memory)",
                        self->line, self->stage.budget.limit);
    rpc_set_error(error, cause->kind, "line %" PRIu64 ": %s", self->line, cause->message);
    error->offset = cause->offset;
    return rpc_suggest(error, cause->suggestion);
}

bool draft_feed(draft *self, text_span bytes, rpc_error *error)
{
    for (text_span text; splitter_next(&self->lines, &bytes, &text, &self->call.error);) {
        self->objects++;
        if (!draft_apply_line(self, self->lines.line, text))
            return report(self, error);
    }
    self->line = self->lines.line;
    return !self->call.error.kind || report(self, error);
}

static bool check_is_whole(draft *self)
{
    rpc_error *error = &self->call.error;
    self->line = size_max(self->lines.line, 1);
    if (!splitter_end(&self->lines, error))
        return false;
    if (self->objects == 0)
        return rpc_fail(error, RPC_PARSE_ERROR, "the file is empty");
    if (self->export_line && !self->end_line)
        return rpc_fail(error, RPC_PARSE_ERROR, "the export is cut short: it has no \"end\" line");
    if (self->end_line && !self->export_line)
        return rpc_fail(error, RPC_PARSE_ERROR,
                        "the export has lost its start: it has no \"export\" line");
    return true;
}

static bool set_sequence(draft *self)
{
    self->line = self->handles_line ? self->handles_line : self->lines.line;
    self->sequence.waiting = self->free_handles.items;
    self->sequence.waiting_count = self->free_handles.count;
    return rpc_ok(&self->call, ecs_sequence_set(self->call.world, &self->sequence));
}

static void let_go_of_world(draft *self)
{
    stage_let_go(&self->stage);
    self->stage.world = NULL;
    if (self->contents)
        portable_world_attach(self->contents, NULL);
}

portable_world *draft_finish(draft *self, rpc_error *error)
{
    self->is_catching_up = true;
    self->call.allows_stale_queries = self->export_line > 0;
    if (!check_is_whole(self) || !catch_up(self, BACKLOG_ROWS) || !set_sequence(self) ||
        !catch_up(self, BACKLOG_BARE_ROWS) || !draft_add_edges(self) ||
        !catch_up(self, BACKLOG_QUERIES) || !stage_options_ensure_seed(&self->stage, &self->call)) {
        report(self, error);
        return NULL;
    }
    let_go_of_world(self);
    portable_world *finished = self->contents;
    self->contents = NULL;
    return finished;
}

static void *resize_in_workspace(void *context, void *block, size_t old_size, size_t new_size)
{
    draft *self = context;
    void *resized = NULL;
    if (new_size > self->workspace_left + old_size) {
        self->is_workspace_full = true;
        return NULL;
    }
    if (new_size == 0)
        memory_free(NULL, block, old_size);
    else if (!(resized = memory_resize(NULL, block, old_size, new_size)))
        return NULL;
    self->workspace_left += old_size - new_size;
    return resized;
}

bool draft_init(draft *self, const config *settings, rpc_error *error)
{
    *self = (draft){
        .facts.is_durable = true,
        .workspace = {resize_in_workspace, self},
        .workspace_left = 2 * (settings->max_room_memory + settings->max_message),
    };
    self->scratch.allocator = self->lines.held.allocator = &self->workspace;
    for (backlog which = 0; which < BACKLOG_COUNT; which++)
        self->backlogs[which].allocator = &self->workspace;
    stage_init(&self->stage, settings, "", &self->facts.frame, NULL);

    self->contents = portable_world_create();
    if (!self->contents)
        return rpc_fail_no_memory(error);
    portable_world_attach(self->contents, &self->stage.budget);
    ecs_world_options options = portable_world_options(self->contents, settings);
    if (ecs_world_create(&options, &self->contents->world) != ECS_OK)
        return rpc_fail_no_memory(error);
    self->stage.world = self->contents->world;
    self->stage.budget.is_enforced = true;
    stage_options_read(&self->stage);
    self->call = stage_call(&self->stage, &self->scratch);
    return true;
}

void draft_fini(draft *self)
{
    let_go_of_world(self);
    portable_world_destroy(self->contents);
    stage_fini(&self->stage);
    ecs_buffer_clear(&self->lines.held);
    arena_clear(&self->scratch);
    for (backlog which = 0; which < BACKLOG_COUNT; which++)
        ecs_buffer_clear(&self->backlogs[which]);
    ARRAY_CLEAR(&self->workspace, &self->free_handles);
}
