/* ecsctl import. The daemon reads the file; this only sends its bytes. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/ecsctl/archive/progress.h"
#include "clients/ecsctl/archive/transfer.h"
#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/show/show.h"
#include "protocol/json_build.h"
#include "protocol/page.h"

typedef struct {
    const ctl_call *call;
    FILE *input;
    const char *shown; /* its name in messages */
    off_t size;        /* 0 if that is not known */
    progress progress;
    char *page;
    size_t page_size;
    ecs_buffer encoded;
} upload;

static ctl_status refuse_input(const upload *self)
{
    return output_failure(CTL_FAILED, "cannot read %s: %s", self->shown, strerror(errno));
}

static ctl_status send_page(upload *self, const cJSON **result)
{
    size_t size = fread(self->page, 1, self->page_size, self->input);
    if (ferror(self->input))
        return transfer_give_up(self->call, refuse_input(self));
    self->encoded.size = 0;
    page_encode(&self->encoded, self->page, size);
    if (self->encoded.failed)
        return transfer_give_up(self->call, output_no_memory());

    double sent = (double)(self->progress.bytes + size);
    progress_advance(&self->progress, size, self->size > 0 ? sent / (double)self->size : -1);
    if (feof(self->input))
        progress_announce(&self->progress, "creating the room");
    cJSON params = {.type = cJSON_Object};
    cJSON data = {.type = cJSON_String, .valuestring = self->encoded.data};
    cJSON last = {.type = feof(self->input) ? cJSON_True : cJSON_False};
    json_add(&params, "data", &data);
    json_add(&params, "last", &last);
    return session_call(self->call->session, "transfer.write", &params, result);
}

static ctl_status send_file(upload *self, const cJSON **result)
{
    ctl_status status = transfer_start(self->call, "room.import", result);
    if (status != CTL_OK)
        return status;
    const cJSON *offered = json_member(*result, "page_size");
    bool is_offered = offered && json_is_integer(offered, 1, (double)page_capacity(SIZE_MAX));
    self->page_size = is_offered ? (size_t)offered->valuedouble : page_capacity(SIZE_MAX);
    self->page = arena_alloc(self->call->memory, self->page_size);
    if (!self->page)
        return transfer_give_up(self->call, output_no_memory());
    /* Whoever typed "import FILE", and left out the name, would take the wait for a hang. */
    if (isatty(fileno(self->input)))
        output_complaint("reading the room \"%s\" from the terminal; Ctrl-D ends it",
                         command_text(self->call, "name"));
    do
        status = send_page(self, result);
    while (status == CTL_OK && !feof(self->input));
    return status;
}

static ctl_status run_import(ctl_call *call)
{
    const char *path = transfer_path(call);
    upload self = {call, path ? fopen(path, "rbe") : stdin, path ? path : "the input"};
    if (!self.input)
        return refuse_input(&self);
    struct stat file;
    self.size = fstat(fileno(self.input), &file) == 0 ? file.st_size : 0;
    self.progress = progress_begin(fileno(self.input));

    const cJSON *result;
    ctl_status status = send_file(&self, &result);
    progress_erase(&self.progress);
    ecs_buffer_clear(&self.encoded);
    if (path)
        fclose(self.input);
    else
        clearerr(stdin);
    return status == CTL_OK ? show_result(call, result) : status;
}

const ctl_command ctl_import = {
    .about = {"import", "Create a room from JSON Lines, exported or typed.",
              RPC_PARAMS({"name", RPC_STRING, "The new room's name.", .required = true},
                         {"file", RPC_STRING, "Where from; standard input if it is - or absent."},
                         {"paused", RPC_BOOL, "Whether it starts paused, whatever the file says."},
                         {"durable", RPC_BOOL, "Whether it is stored, whatever the file says."}),
              .is_roomless = true},
    .run = run_import,
};
