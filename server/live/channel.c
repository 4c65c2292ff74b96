#include "server/live/channel.h"

#include <stdlib.h>

#include "protocol/value.h"

bool feeds_open(room *self, rpc_error *error)
{
    if (self->feeds)
        return true;
    const config *settings = self->owner->shared->settings;
    room_feeds *feeds = calloc(1, sizeof *feeds);
    if (!feeds || !feed_hub_init(&feeds->hub, self->stage.world, settings->max_room_memory,
                                 settings->max_reply)) {
        free(feeds);
        return rpc_fail_no_memory(error);
    }
    list_init(&feeds->channels);
    list_init(&feeds->views);
    self->feeds = feeds;
    return true;
}

void feeds_close_if_idle(room *self)
{
    room_feeds *feeds = self->feeds;
    if (!feeds || feeds->subscription_count > 0)
        return;
    map_clear(feeds_allocator(feeds), &feeds->channels_by_key);
    map_clear(feeds_allocator(feeds), &feeds->views_by_name);
    ecs_buffer_clear(&feeds->head);
    feed_hub_clear(&feeds->hub);
    free(feeds);
    self->feeds = NULL;
}

static int compare_args(const void *left, const void *right)
{
    return strcmp(((const ecs_arg *)left)->name, ((const ecs_arg *)right)->name);
}

static void write_key(ecs_buffer *key, const char *terms, ecs_arg *args, size_t arg_count)
{
    qsort(args, arg_count, sizeof *args, compare_args);
    json_text(key, terms);
    for (size_t i = 0; i < arg_count; i++) {
        json_text_key(key, args[i].name);
        buffer_append_byte(key, (char)('a' + args[i].value.type));
        rpc_scalar_write(key, args[i].value);
    }
    buffer_append_byte(key, '\0');
}

static bool has_text(const ecs_arg *arg)
{
    return arg->value.type == ECS_SCALAR_STRING || arg->value.type == ECS_SCALAR_JSON;
}

static const char *move_text(char **to, const char *text)
{
    char *copy = *to;
    *to = stpcpy(copy, text) + 1;
    return copy;
}

static bool copy_args(channel *self, const ecs_arg *args, size_t count)
{
    if (count == 0)
        return true;
    for (size_t i = 0; i < count; i++)
        self->args_size += sizeof *args + strlen(args[i].name) + 1 +
                           (has_text(&args[i]) ? strlen(args[i].value.text) + 1 : 0);
    self->args = memory_alloc(feeds_allocator(self->owner), self->args_size);
    if (!self->args)
        return false;
    char *texts = (char *)(self->args + count);
    for (size_t i = 0; i < count; i++) {
        self->args[i] = (ecs_arg){move_text(&texts, args[i].name), args[i].value};
        if (has_text(&args[i]))
            self->args[i].value.text = move_text(&texts, args[i].value.text);
    }
    self->arg_count = count;
    return true;
}

static channel *add(room_feeds *feeds, const char *key)
{
    const ecs_allocator *allocator = feeds_allocator(feeds);
    channel *self = map_reserve(allocator, &feeds->channels_by_key, 1)
                        ? memory_named(allocator, offsetof(channel, key), key)
                        : NULL;
    if (!self)
        return NULL;
    self->owner = feeds;
    self->users = 1;
    list_init(&self->siblings);
    list_init(&self->subscriptions);
    list_append(&feeds->channels, &self->siblings);
    map_insert_name(&feeds->channels_by_key, self->key);
    return self;
}

static channel *create(room_feeds *feeds, rpc_call *call, const char *key, const char *terms,
                       const ecs_arg *args, size_t arg_count)
{
    channel *self = add(feeds, key);
    if (!self) {
        feed_hub_refuse(&feeds->hub, &call->error);
        return NULL;
    }
    memset(feeds->hub.delta.wants, false, sizeof feeds->hub.delta.wants);
    if (feed_init(&self->rows, &feeds->hub, call, terms) &&
        (copy_args(self, args, arg_count) || feed_hub_refuse(&feeds->hub, &call->error)) &&
        channel_update(self, call))
        return self;
    channel_release(self);
    return NULL;
}

channel *channel_acquire(room_feeds *feeds, rpc_call *call, const char *terms, ecs_arg *args,
                         size_t arg_count)
{
    ecs_buffer key = {0};
    write_key(&key, terms, args, arg_count);
    char *found = key.failed ? NULL : map_find_name(&feeds->channels_by_key, key.data);
    channel *self = found ? CONTAINER_OF(found, channel, key) : NULL;
    if (self)
        self->users++;
    else if (key.failed)
        (void)rpc_fail_no_memory(&call->error);
    else
        self = create(feeds, call, key.data, terms, args, arg_count);
    ecs_buffer_clear(&key);
    return self;
}

void channel_release(channel *self)
{
    if (--self->users > 0)
        return;
    const ecs_allocator *allocator = feeds_allocator(self->owner);
    list_remove(&self->siblings);
    map_remove_name(&self->owner->channels_by_key, self->key);
    feed_clear(&self->rows);
    memory_free(allocator, self->args, self->args_size);
    memory_free_named(allocator, self, offsetof(channel, key));
}

void channel_prefetch_next(const channel *self)
{
    if (self->siblings.next == &self->owner->channels)
        return;
    const channel *next = CONTAINER_OF(self->siblings.next, channel, siblings);
    memory_prefetch(next->siblings.next, sizeof *next);
    prefetch_surely(next->subscriptions.next);
    prefetch_surely(next->args);
    prefetch_surely(next->rows.types.by_number.items);
    ecs_watch_prefetch(next->rows.watch);
}

bool channel_update(channel *self, rpc_call *call)
{
    ecs_query_options options;
    if (!rpc_query_options(call, NULL, &options))
        return false;
    options.args = self->args;
    options.arg_count = self->arg_count;
    options.strictness = ECS_REQUIRE_NOTHING;
    return feed_update(&self->rows, call, &options);
}
