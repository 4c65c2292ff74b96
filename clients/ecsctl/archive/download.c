/* ecsctl export and ecsctl backup. */
#include <unistd.h>

#include "clients/ecsctl/archive/destination.h"
#include "clients/ecsctl/archive/progress.h"
#include "clients/ecsctl/archive/transfer.h"
#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/terminal.h"
#include "protocol/page.h"

typedef struct {
    const ctl_call *call;
    destination target;
    bool is_terminal;
    progress progress;
    ecs_buffer bytes; /* that have come, and are not yet written */
} download;

/* Takes whole lines only, as a page may end inside a control character. */
static ctl_status show_lines(download *self)
{
    ecs_buffer shown = {0};
    size_t done = 0;
    for (char *end; (end = memchr(self->bytes.data + done, '\n', self->bytes.size - done));) {
        terminal_escape(&shown, self->bytes.data + done, (size_t)(end - self->bytes.data) - done);
        buffer_append_byte(&shown, '\n');
        done = (size_t)(end + 1 - self->bytes.data);
    }
    buffer_drop_front(&self->bytes, done);
    return output_escaped(&shown);
}

static ctl_status store_page(download *self, const cJSON *page)
{
    rpc_error error = {.memory = self->call->memory};
    if (!page_read(page, &self->bytes, &error))
        return output_failure(CTL_FAILED, "%s", error.message);
    progress_advance(&self->progress, self->bytes.size,
                     cJSON_GetNumberValue(json_member(page, "progress")));
    if (self->is_terminal)
        return show_lines(self);
    ctl_status status = destination_write(&self->target, &self->bytes);
    self->bytes.size = 0;
    return status;
}

static ctl_status receive(download *self, const char *method)
{
    const cJSON *result;
    progress_announce(&self->progress, "copying");
    ctl_status status = transfer_start(self->call, method, &result);
    for (bool is_last = false; status == CTL_OK && !is_last;) {
        status = session_call(self->call->session, "transfer.read", &(cJSON){.type = cJSON_Object},
                              &result);
        if (status != CTL_OK)
            return status;
        is_last = cJSON_IsTrue(json_member(result, "last"));
        if ((status = store_page(self, result)) != CTL_OK)
            return transfer_give_up(self->call, status);
    }
    return status == CTL_OK ? destination_keep(&self->target) : status;
}

/* SQLite keeps this file beside a database that is open, or whose program has crashed. */
static bool is_database_in_use(const destination *target)
{
    char log[sizeof target->path + sizeof "-wal"];
    stpcpy(stpcpy(log, target->path), "-wal");
    return *target->path && access(log, F_OK) == 0;
}

static ctl_status run_download(const ctl_call *call, const char *method, bool is_text)
{
    download self = {.call = call};
    ctl_status status = destination_open(&self.target, transfer_path(call));
    self.is_terminal = isatty(self.target.file);
    self.progress = progress_begin(self.target.file);
    if (status == CTL_OK && self.is_terminal && !is_text)
        status = output_failure(CTL_MISUSED, "a backup is not text: give it a file or a pipe");
    if (status == CTL_OK && is_database_in_use(&self.target))
        status =
            output_failure(CTL_MISUSED, "%s is a database in use: it has a -wal file beside it",
                           self.target.shown);
    if (status == CTL_OK)
        status = receive(&self, method);
    progress_erase(&self.progress);
    destination_close(&self.target);
    ecs_buffer_clear(&self.bytes);
    return status;
}

static ctl_status run_export(ctl_call *call)
{
    return run_download(call, "room.export", true);
}

const ctl_command ctl_export = {
    .about = {"export", "Write the whole room as JSON Lines.",
              RPC_PARAMS({"file", RPC_STRING, "Where to; standard output if it is - or absent."},
                         {"snapshot", RPC_REF, "As in the snapshot with this id or label."},
                         {"tick", RPC_COUNT, "As at this tick of its history."})},
    .run = run_export,
};

static ctl_status run_backup(ctl_call *call)
{
    return run_download(call, "database.backup", false);
}

const ctl_command ctl_backup = {
    .about = {"backup", "Copy the database, with every write that has been answered.",
              RPC_PARAMS(
                  {"file", RPC_STRING, "Where to; - for standard output.", .required = true}),
              .is_roomless = true},
    .run = run_backup,
};
