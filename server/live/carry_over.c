#include "server/live/carry_over.h"

#include "server/live/followed_view.h"

struct suspended_subscription {
    suspended_subscription *next;
    connection *receiver;
    uint64_t id;
    delta_encoding encoding;
    const char *params;
};

suspended_subscription *subscriptions_suspend(room *self, arena *memory)
{
    suspended_subscription *first = NULL;
    suspended_subscription **end = &first;
    LIST_EACH (member, &self->members) {
        connection *receiver = CONTAINER_OF(member, connection, member);
        while (receiver->live && !list_is_empty(&receiver->live->subscriptions)) {
            subscription *held =
                CONTAINER_OF(receiver->live->subscriptions.next, subscription, in_connection);
            suspended_subscription kept = {
                NULL, receiver, held->id, held->encoding,
                arena_copy_text(memory, held->params, strlen(held->params))};
            if (kept.params && (*end = arena_copy(memory, &kept, sizeof kept)))
                end = &(*end)->next;
            else
                connection_close(receiver); /* it would wait in vain for a reset */
            subscription_destroy(held);
        }
    }
    feeds_close_if_idle(self);
    return first;
}

static bool tune(subscription *self, rpc_call *call)
{
    call->params =
        json_parse(self->params, strlen(self->params), CJSON_NESTING_LIMIT, &call->error);
    if (!call->params)
        return false;
    const char *view = rpc_arg_text(call, "view");
    if (view)
        return view_follow(self, call, view);
    ecs_query_options given;
    if (!rpc_query_options(call, call->params, &given))
        return false;
    subscription_tune(self, channel_acquire(self->receiver->room->feeds, call,
                                            rpc_arg_text(call, "query"), (ecs_arg *)given.args,
                                            given.arg_count));
    return self->source != NULL;
}

static void resume(room *self, const suspended_subscription *kept, rpc_call *call)
{
    subscription *revived = feeds_open(self, &call->error)
                                ? subscription_create(kept->receiver, kept->params, &call->error)
                                : NULL;
    if (!revived) {
        connection_close(kept->receiver);
        return;
    }
    revived->id = kept->id;
    revived->encoding = kept->encoding;
    if (tune(revived, call))
        subscription_fall_behind(revived);
    else
        subscription_abort(revived, &call->error);
}

void subscriptions_resume(room *self, const suspended_subscription *first, arena *memory)
{
    for (const suspended_subscription *kept = first; kept; kept = kept->next) {
        size_t mark = memory->used;
        rpc_call call = stage_call(&self->stage, memory);
        if (kept->receiver->room == self)
            resume(self, kept, &call);
        arena_rewind(memory, mark);
    }
    feeds_close_if_idle(self);
}
