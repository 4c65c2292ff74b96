#include "server/loop/errand.h"

const rpc_error storage_failure = {
    .kind = RPC_STORAGE,
    .message = "the server cannot write to its disk, so this may or may not take effect",
};

static void on_return(task *work)
{
    errand *self = CONTAINER_OF(work, errand, task);
    self->on_return(self);
}

static void on_arrival(task *work)
{
    errand *self = CONTAINER_OF(work, errand, task);
    self->work(self);
    list_append(&self->site->errands, &self->task.node);
}

void errand_send(errand *self)
{
    mailbox_post(&self->site->box, &self->task, on_arrival);
}

void errand_await(errand *self, const uint64_t *counter, uint64_t awaited)
{
    self->counter = counter;
    self->awaited = awaited;
}

void errands_check(worker *site)
{
    LIST_EACH (node, &site->errands) {
        errand *self = CONTAINER_OF(node, errand, task.node);
        bool is_waiting = self->counter && *self->counter < self->awaited;
        if (is_waiting && !site->is_storage_failing)
            continue;
        if (is_waiting)
            self->error = storage_failure;
        list_remove(node);
        mailbox_post(&self->home->box, &self->task, on_return);
    }
}
