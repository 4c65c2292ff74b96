/* How replies and notifications get into a connection's output, and in what order. */
#include <stdio.h>
#include <unistr.h>

#include "protocol/reply.h"
#include "server/live/subscription.h"
#include "server/net/footprint.h"
#include "server/net/transport.h"

void connection_seal(connection *self, uint64_t gate)
{
    worker *owner = self->owner;
    size_t runs = self->out.runs.count;
    outbox_seal(&self->out, gate);
    if (self->out.runs.count > runs)
        journal_await(&owner->log, gate);
    if (runs == 0 && outbox_is_holding(&self->out))
        journal_note_writer(&owner->log, gate, uv_now(&owner->loop) - self->session.answered_ms);
    connection_wake_output(self);
}

void connection_release_replies(connection *self)
{
    worker *owner = self->owner;
    if (owner->is_storage_failing && connection_is_joining(self))
        room_leave(self); /* it is about to be told that the join failed */
    if (owner->is_storage_failing && outbox_is_holding(&self->out))
        subscriptions_revoke(self);
    if (outbox_has_releasable(&self->out, owner->log.synced)) {
        subscriptions_precede_replies(self);
        self->session.answered_ms = uv_now(&owner->loop);
    }
    outbox_release(&self->out, owner->log.synced,
                   owner->is_storage_failing ? &storage_failure : NULL);
    if (outbox_is_holding(&self->out))
        list_append(&owner->waiting, &self->waiting);
}

static bool takes_pushes(const connection *self)
{
    return transport_of(self)->is_stream && self->state < CONNECTION_CLOSED &&
           !self->end.has_parted && self->end.cause != END_DISMISSED;
}

static void push(connection *self, push_kind kind, byte_span start, byte_span rest)
{
    if (!takes_pushes(self))
        return;
    size_t before = self->out.ready.size;
    transport_of(self)->push(self, kind, start, rest);
    self->out.largest = size_max(self->out.largest, self->out.ready.size - before);
    connection_wake_output(self);
    footprint_recount(self);
}

void connection_push(connection *self, push_kind kind, const ecs_buffer *start,
                     const ecs_buffer *rest)
{
    push(self, kind, span_of(start), span_of(rest));
}

void connection_push_lines(connection *self, const ecs_buffer *lines)
{
    self->out.ready.failed |= lines->failed;
    for (byte_span rest = span_of(lines); rest.size > 0 && !lines->failed;)
        push(self, PUSH_TEXT, span_take_line(&rest), span_of(NULL));
}

void connection_note_warning(connection *self, const char *message)
{
    snprintf(self->end.last_warning, sizeof self->end.last_warning, "%s", message);
    uint8_t *text = (uint8_t *)self->end.last_warning;
    const uint8_t *cut_character = u8_check(text, u8_strlen(text));
    if (cut_character)
        text[cut_character - text] = '\0';
}

void connection_warn(connection *self, const rpc_error *warning)
{
    if (!takes_pushes(self))
        return;
    rpc_error told = *warning;
    if (connection_gets_no_suggestions(self))
        told.suggestion = NULL;
    ecs_buffer line = {0};
    rpc_warning_write(&line, &told);
    connection_push_lines(self, &line);
    ecs_buffer_clear(&line);
    connection_note_warning(self, warning->message);
}
