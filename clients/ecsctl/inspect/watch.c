/* watch: a subscription of bounded size, as a live table or as it arrives. */
#include <inttypes.h>
#include <unistd.h>

#include "clients/ecsctl/ask.h"
#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/inspect/mirror.h"
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/show.h"
#include "protocol/json_build.h"

enum {
    FRAME_LINES = 4, /* of a screen that hold no row */
    LEAST_PAUSE_MS = 100,
    MOST_PAUSE_MS = 1000, /* which repairs the screen after a resize or a warning */
};

typedef struct {
    ctl_call *call;
    uint64_t most;
    bool is_live;
    mirror held; /* only if it is live */
    uint64_t count;
    double tick;
    int64_t drawn_at; /* or 0 */
} watcher;

static ctl_status refuse_size(const watcher *self)
{
    return output_failure(CTL_FAILED,
                          "the query matches more than %" PRIu64 " entities, and "
                          "watching so many could slow the room; narrow it, or raise --max",
                          self->most);
}

static ctl_status draw(watcher *self)
{
    page out = page_for(STDOUT_FILENO);
    u64_array handles = {0};
    out.text.failed = !mirror_list(&self->held, &handles);
    size_t shown = size_min(handles.count, size_max(out.height, FRAME_LINES) - FRAME_LINES);
    sheet table = {0};
    for (size_t i = 0; i < shown; i++)
        show_row(&table, mirror_row(&self->held, handles.items[i]), NULL);
    sheet_draw(&table, &out);
    page_line(&out, INK_FAINT, "%zu of %zu rows, at tick %.0f. Ctrl-C stops.", shown, handles.count,
              self->tick);
    ARRAY_CLEAR(NULL, &handles);

    bool is_first = self->drawn_at == 0;
    self->drawn_at = channel_now();
    return page_print_screen(&out, is_first);
}

/* `delta` may be the first rows. */
static ctl_status take(watcher *self, const cJSON *delta)
{
    if (cJSON_IsTrue(json_member(delta, "reset")))
        self->count = 0;
    self->count += json_length(json_member(delta, "rows")) +
                   json_length(json_member(delta, "enter")) -
                   json_length(json_member(delta, "leave"));
    self->tick = json_number_at(delta, "tick");
    if (self->count > self->most)
        return refuse_size(self);
    return !self->is_live || mirror_apply(&self->held, delta) ? CTL_OK : output_no_memory();
}

static ctl_status follow(watcher *self)
{
    ctl_status status = CTL_OK;
    for (int64_t due = self->is_live ? 0 : NO_DEADLINE; status == CTL_OK;) {
        const cJSON *notification;
        status = session_receive(self->call->session, due, &notification);
        if (status == CTL_OK && strcmp(json_text_at(notification, "method"), "delta") == 0) {
            status = take(self, json_member(notification, "params"));
            if (status == CTL_OK && !self->is_live)
                status = show_push(self->call, notification);
            if (self->is_live)
                due = self->drawn_at + LEAST_PAUSE_MS;
        }
        if (status == CTL_OK && channel_now() >= due) {
            status = draw(self);
            due = self->drawn_at + MOST_PAUSE_MS;
        }
    }
    return status;
}

static ctl_status show_first_rows(ctl_call *call, const cJSON *result)
{
    if (!call->options->is_readable)
        return output_json_line(result);
    ctl_call as_subscribe = *call;
    as_subscribe.about = rpc_method_named("subscribe");
    return show_result(&as_subscribe, result);
}

static ctl_status subscribe(watcher *self)
{
    ctl_call *call = self->call;
    cJSON *params = json_copy(call->memory, call->params);
    if (!params)
        return output_no_memory();
    cJSON_DetachItemFromObjectCaseSensitive(params, "max");
    const cJSON *result;
    ctl_status status = session_call(call->session, "subscribe", params, &result);
    if (status != CTL_OK)
        return status;
    status = take(self, result);
    if (status == CTL_OK && !self->is_live)
        status = show_first_rows(call, result);
    if (status == CTL_OK)
        status = follow(self);
    session_hang_up(call->session);
    return status;
}

static ctl_status run_watch(ctl_call *call)
{
    watcher self = {call, (uint64_t)command_number(call, "max", 1000),
                    call->options->is_readable && isatty(STDOUT_FILENO)};
    question asked = {command_text(call, "query"), json_member(call->params, "args"),
                      self.most + 1};
    uint64_t matches;
    ctl_status status = ask_count(call->session, asked, &matches);
    if (status == CTL_OK)
        status = matches > self.most ? refuse_size(&self) : subscribe(&self);
    mirror_clear(&self.held);
    return status;
}

const ctl_command ctl_watch = {
    .about = {"watch", "Show a query's rows as they change.",
              RPC_PARAMS({"query", RPC_STRING, "Terms joined by commas.", .required = true},
                         {"args", RPC_OBJECT, "Values for the query's variables."},
                         {"max", RPC_COUNT, "Stop if more than so many match; 1000 by default."})},
    .run = run_watch,
};
