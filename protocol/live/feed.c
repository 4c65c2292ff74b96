#include "protocol/live/feed.h"

enum {
    PREFETCHED_ROWS = 256,
};

bool feed_hub_init(feed_hub *hub, ecs_world *world, size_t most_memory, size_t most_bytes)
{
    *hub = (feed_hub){.delta = {.world = world, .most_bytes = most_bytes}};
    budget_init(&hub->budget, most_memory);
    hub->budget.is_enforced = true;
    return ecs_watch_group_create(world, &hub->budget.allocator, &hub->watches) == ECS_OK;
}

void feed_hub_clear(feed_hub *hub)
{
    ecs_watch_group_destroy(hub->watches);
    delta_clear(&hub->delta);
    ECS_ASSERT(hub->budget.used == 0);
}

bool feed_hub_refuse(const feed_hub *hub, rpc_error *error)
{
    return rpc_fail(error, RPC_LIMIT,
                    "the room's subscriptions would pass their limit of %zu bytes of memory "
                    "(--max-room-memory)",
                    hub->budget.limit);
}

static const ecs_allocator *allocator_of(const feed *self)
{
    return &self->hub->budget.allocator;
}

static bool check(const feed *self, rpc_call *call, ecs_status status)
{
    return status == ECS_ERR_NO_MEMORY ? feed_hub_refuse(self->hub, &call->error)
                                       : rpc_ok(call, status);
}

bool feed_init(feed *self, feed_hub *hub, rpc_call *call, const char *terms)
{
    *self = (feed){.hub = hub, .types.allocator = &hub->budget.allocator};
    return check(self, call, ecs_watch_create(hub->watches, terms, &self->watch));
}

void feed_clear(feed *self)
{
    for (size_t place = 0; place < self->rows.count; place++)
        packed_clear(allocator_of(self), &self->rows.items[place]);
    ARRAY_CLEAR(allocator_of(self), &self->rows);
    types_clear(&self->types);
    ecs_watch_destroy(self->watch);
}

typedef struct {
    feed *subject;
    delta_writer *delta;
    bool lacks_memory;
    bool is_too_large;
} feed_pass;

static void on_leave(void *context, uint32_t place, ecs_entity entity)
{
    feed_pass *pass = context;
    feed *self = pass->subject;
    delta_leave(pass->delta, place, entity);
    self->bytes -= self->rows.items[place].size;
    packed_clear(allocator_of(self), &self->rows.items[place]);
    if (--self->row_count == 0)
        ARRAY_CLEAR(allocator_of(self), &self->rows);
}

static bool cover_place(feed *self, uint32_t place)
{
    while (self->rows.count <= place) {
        if (!ARRAY_PUSH(allocator_of(self), &self->rows, (packed_row){0}))
            return false;
    }
    return true;
}

static bool on_row(void *context, uint32_t place, ecs_entity entity, bool is_new)
{
    feed_pass *pass = context;
    feed *self = pass->subject;
    delta_writer *delta = pass->delta;
    ecs_buffer *parts = &delta->parts;
    parts->size = 0;
    pack_target target = {delta->world, &self->types, parts,
                          delta->wants[ENCODING_BINARY] ? &delta->bodies[ENCODING_BINARY] : NULL};
    pass->lacks_memory = !pack_row(&target, self->watch, entity) || !cover_place(self, place);
    pass->is_too_large = parts->failed;
    if (pass->lacks_memory || pass->is_too_large)
        return false;

    packed_row *row = &self->rows.items[place];
    if (row->size == parts->size && memcmp(packed_parts(row), parts->data, parts->size) == 0)
        return true;
    if (!is_new)
        delta_change(delta, place, row);
    self->bytes += parts->size - row->size;
    self->row_count += is_new;
    pass->is_too_large = self->bytes > delta->most_bytes;
    pass->lacks_memory = !packed_store(allocator_of(self), row, entity, parts);
    if (is_new && !pass->lacks_memory)
        delta_enter(delta, place, row);
    return !pass->lacks_memory && !pass->is_too_large;
}

static bool on_values(void *context, const ecs_definition *component, const uint32_t *places,
                      const void *const *values, size_t count)
{
    feed_pass *pass = context;
    feed *self = pass->subject;
    patch *latest = &pass->delta->latest;
    latest->type = types_intern(&self->types, component);
    pass->lacks_memory = !latest->type || !patch_apply(latest, &self->types, self->rows.items,
                                                       places, values, count);
    if (!pass->lacks_memory)
        delta_patch(pass->delta);
    return !pass->lacks_memory;
}

static void mark_used_types(feed *self)
{
    types_unmark(&self->types);
    for (size_t place = 0; place < self->rows.count; place++) {
        const char *cursor = packed_parts(&self->rows.items[place]);
        while (packed_next(&self->types, &cursor).type)
            continue;
    }
}

/* A feed that had work in one tick is likely to in the next. These arrive while its watch runs. */
static void prefetch_rows(const feed *self)
{
    types_prefetch(&self->types);
    memory_prefetch(self->rows.items,
                    size_min(self->rows.count, PREFETCHED_ROWS) * sizeof(packed_row));
}

bool feed_update(feed *self, rpc_call *call, const ecs_query_options *options)
{
    feed_pass pass = {self, &self->hub->delta};
    if (ecs_watch_steps(self->watch) > 0)
        prefetch_rows(self);
    self->types.era++;
    delta_begin(pass.delta, &self->types);
    ecs_status status = ecs_watch_update(self->watch, options,
                                         &(ecs_watch_visitor){on_leave, on_row, on_values, &pass});
    if (pass.is_too_large)
        return rpc_fail(&call->error, RPC_LIMIT,
                        "the rows are past the limit of %zu bytes (--max-reply)",
                        pass.delta->most_bytes);
    if (!check(self, call, pass.lacks_memory ? ECS_ERR_NO_MEMORY : status))
        return false;
    if (pass.delta->has_news)
        delta_end(pass.delta, self->rows.items);
    if (types_need_sweep(&self->types)) {
        mark_used_types(self);
        types_sweep(&self->types);
    }
    return true;
}

/* The newcomer hears only of the types in use, so any other must be announced again. */
static void announce_used_types(feed *self, ecs_buffer *out)
{
    types_withdraw(&self->types);
    mark_used_types(self);
    for (size_t i = 0; i < self->types.by_number.count; i++) {
        row_type *type = self->types.by_number.items[i];
        if (type && type->is_used)
            type_announce(type, out);
    }
}

void feed_write_reset(feed *self, feed_hub *hub, delta_encoding encoding)
{
    delta_writer *delta = &hub->delta;
    const ecs_buffer *body = &delta->bodies[encoding];
    delta->wants[ENCODING_JSON] = encoding == ENCODING_JSON;
    delta->wants[ENCODING_BINARY] = encoding == ENCODING_BINARY;
    delta_begin(delta, self ? &self->types : NULL);
    if (self && encoding == ENCODING_BINARY)
        announce_used_types(self, &delta->bodies[encoding]);
    for (uint32_t place = 0; self && place < self->rows.count && !body->failed; place++) {
        if (self->rows.items[place].entity)
            delta_enter(delta, place, &self->rows.items[place]);
    }
    delta_end(delta, NULL);
}

void feed_write_rows(feed *self, ecs_buffer *out)
{
    delta_writer *delta = &self->hub->delta;
    delta_begin(delta, &self->types);
    for (size_t place = 0; place < self->rows.count && !out->failed; place++) {
        if (self->rows.items[place].entity)
            delta_write_row(delta, out, &self->rows.items[place]);
    }
}
