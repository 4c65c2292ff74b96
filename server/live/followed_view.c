#include "server/live/followed_view.h"

#include "protocol/views.h"

struct followed_view {
    room_feeds *owner;
    list_node siblings;
    list_node subscriptions;
    size_t users;
    char *terms; /* NULL while there is no such view */
    bool uses_seat;
    char name[];
};

static void release(followed_view *view)
{
    if (--view->users > 0)
        return;
    const ecs_allocator *allocator = feeds_allocator(view->owner);
    list_remove(&view->siblings);
    map_remove_name(&view->owner->views_by_name, view->name);
    memory_free_named(allocator, view->terms, 0);
    memory_free_named(allocator, view, offsetof(followed_view, name));
}

/* After a failure the view counts as missing. */
static bool set_terms(followed_view *view, rpc_call *call, const char *terms)
{
    const ecs_allocator *allocator = feeds_allocator(view->owner);
    memory_free_named(allocator, view->terms, 0);
    view->terms = NULL;
    view->uses_seat = false;
    ecs_query *query;
    if (!terms || !rpc_query_parse(call, terms, NULL, &query))
        return !terms;
    view->uses_seat = ecs_query_has_variable(query, VIEW_SEAT_VARIABLE);
    ecs_query_destroy(query);
    view->terms = memory_named(allocator, 0, terms);
    return view->terms || feed_hub_refuse(&view->owner->hub, &call->error);
}

static followed_view *acquire(room_feeds *feeds, const char *name)
{
    char *found = map_find_name(&feeds->views_by_name, name);
    followed_view *view = found ? CONTAINER_OF(found, followed_view, name) : NULL;
    if (!view) {
        const ecs_allocator *allocator = feeds_allocator(feeds);
        if (!map_reserve(allocator, &feeds->views_by_name, 1) ||
            !(view = memory_named(allocator, offsetof(followed_view, name), name)))
            return NULL;
        view->owner = feeds;
        list_init(&view->siblings);
        list_init(&view->subscriptions);
        list_append(&feeds->views, &view->siblings);
        map_insert_name(&feeds->views_by_name, view->name);
    }
    view->users++;
    return view;
}

static ecs_entity living_seat(const subscription *self)
{
    const connection *receiver = self->receiver;
    return ecs_is_alive(receiver->room->stage.world, receiver->seat) ? receiver->seat : 0;
}

static bool names_seat(const ecs_query_options *given)
{
    for (size_t i = 0; i < given->arg_count; i++) {
        if (strcmp(given->args[i].name, VIEW_SEAT_VARIABLE) == 0)
            return true;
    }
    return false;
}

/* Gives the channel that the subscription should be on, which may be none. */
static bool choose_channel(subscription *self, rpc_call *call, const cJSON *params,
                           channel **chosen)
{
    const followed_view *view = self->view;
    ecs_query_options given;
    if (!rpc_query_options(call, params, &given))
        return false;
    self->seat = living_seat(self);
    *chosen = NULL;
    bool needs_seat = view->uses_seat && !names_seat(&given);
    if (!view->terms || (needs_seat && !self->seat))
        return true;
    ecs_arg *args = rpc_alloc(call, given.arg_count + 1, sizeof *args);
    if (!args)
        return false;
    memcpy(args, given.args, given.arg_count * sizeof *args);
    args[given.arg_count] =
        (ecs_arg){VIEW_SEAT_VARIABLE, {ECS_SCALAR_ENTITY, .entity = self->seat}};
    *chosen = channel_acquire(view->owner, call, view->terms, args, given.arg_count + needs_seat);
    return *chosen != NULL;
}

bool view_follow(subscription *self, rpc_call *call, const char *name)
{
    room_feeds *feeds = self->receiver->room->feeds;
    const char *terms = rpc_view_query(call->world, call->declared, name);
    self->view = acquire(feeds, name);
    if (!self->view)
        return feed_hub_refuse(&feeds->hub, &call->error);
    list_append(&self->view->subscriptions, &self->in_view);
    channel *source;
    if ((self->view->users == 1 && !set_terms(self->view, call, terms)) ||
        !choose_channel(self, call, call->params, &source))
        return false;
    subscription_tune(self, source);
    return true;
}

void view_unfollow(subscription *self)
{
    list_remove(&self->in_view);
    if (self->view)
        release(self->view);
    self->view = NULL;
}

static bool has_rows(const channel *source)
{
    return source && source->rows.row_count > 0;
}

static bool retune(subscription *self, rpc_call *call)
{
    const cJSON *params =
        json_parse(self->params, strlen(self->params), CJSON_NESTING_LIMIT, &call->error);
    channel *source;
    if (!params || !choose_channel(self, call, params, &source))
        return false;
    if (source != self->source && (has_rows(source) || has_rows(self->source)))
        subscription_fall_behind(self);
    else if (source != self->source && source)
        types_withdraw(&source->rows.types); /* it needs no reset, but knows none of them */
    subscription_tune(self, source);
    return true;
}

static void retune_all(followed_view *view, rpc_call *call)
{
    const char *terms = rpc_view_query(call->world, call->declared, view->name);
    bool is_same = terms && view->terms ? strcmp(terms, view->terms) == 0 : terms == view->terms;
    if (is_same && !view->uses_seat)
        return;
    bool is_sound = is_same || set_terms(view, call, terms);
    LIST_EACH (node, &view->subscriptions) {
        subscription *next = CONTAINER_OF(node, subscription, in_view);
        bool must_move = !is_same || next->seat != living_seat(next);
        if (!is_sound || (must_move && !retune(next, call)))
            subscription_abort(next, &call->error);
    }
}

void views_retune(room *self, rpc_call *call)
{
    LIST_EACH (node, &self->feeds->views) {
        followed_view *view = CONTAINER_OF(node, followed_view, siblings);
        view->users++; /* it outlasts the loop over its subscriptions */
        retune_all(view, call);
        release(view);
    }
}
