#include "tests/live/audience.h"

#include <stdlib.h>

#include "tests/protocol/support/pattern.h"

theatre *theatre_create(ecs_world *world)
{
    theatre *self = calloc(1, sizeof *self);
    cr_assert_not_null(self);
    self->world = world;
    list_init(&self->audiences);
    budget_init(&self->unlimited, SIZE_MAX);
    self->call =
        (rpc_call){.error.memory = &self->memory, .world = world, .budget = &self->unlimited};
    cr_assert(feed_hub_init(&self->hub, world, SIZE_MAX, 64 << 20));
    return self;
}

void theatre_destroy(theatre *self)
{
    for (list_node *node; (node = list_shift(&self->audiences));)
        audience_destroy(CONTAINER_OF(node, audience, siblings));
    feed_hub_clear(&self->hub);
    arena_clear(&self->memory);
    free(self);
}

static delta_encoding encoding_of(size_t which)
{
    return which == 0 ? ENCODING_JSON : ENCODING_BINARY;
}

static void deliver(audience *self, size_t which, bool is_reset)
{
    listener *to = &self->listeners[which];
    const ecs_buffer *body = &self->house->hub.delta.bodies[encoding_of(which)];
    to->message.size = 0;
    delta_write_head(&to->message, encoding_of(which), &(delta_head){1, .is_reset = is_reset});
    buffer_append(&to->message, body->data, body->size);
    char *decoded = encoding_of(which) == ENCODING_BINARY
                        ? binary_decode(&to->decoder, to->message.data, to->message.size)
                        : NULL;
    size_t mark = test_memory()->used;
    const cJSON *tree =
        decoded ? parsed(decoded, strlen(decoded)) : parsed(to->message.data, to->message.size);
    mirror_apply(&to->copy, decoded ? tree : json_member(tree, "params"));
    arena_rewind(test_memory(), mark);
    free(decoded);
}

void audience_admit(audience *self, size_t which)
{
    feed_write_reset(&self->rows, &self->house->hub, encoding_of(which));
    self->listeners[which].is_present = true;
    deliver(self, which, true);
}

bool audience_try_update(audience *self)
{
    delta_writer *delta = &self->house->hub.delta;
    memset(delta->wants, false, sizeof delta->wants);
    for (size_t i = 0; i < LISTENERS; i++)
        delta->wants[encoding_of(i)] |= self->listeners[i].is_present;
    if (!feed_update(&self->rows, &self->house->call, &self->options))
        return false;
    for (size_t i = 0; i < LISTENERS && delta->has_news; i++) {
        if (self->listeners[i].is_present)
            deliver(self, i, false);
    }
    return true;
}

typedef struct {
    const audience *asker;
    ecs_buffer out;
} fresh_rows;

static bool write_rows(void *context, const ecs_entity *entities, size_t count)
{
    fresh_rows *fresh = context;
    for (size_t i = 0; i < count; i++) {
        row_writer row;
        json_open_item(&fresh->out, '{');
        row_begin(&row, &fresh->out, fresh->asker->house->world, entities[i]);
        ecs_query_row(fresh->asker->query, entities[i], &row.visitor);
        row_end(&row);
        json_close(&fresh->out, '}');
    }
    return true;
}

static void compare_with_fresh_query(const audience *self)
{
    fresh_rows fresh = {self};
    buffer_append_byte(&fresh.out, '[');
    if (ecs_query_each(self->query, &self->options, write_rows, &fresh) != ECS_OK)
        cr_assert_fail("%s", ecs_last_error(self->house->world)->message);
    json_close(&fresh.out, ']');
    size_t mark = test_memory()->used;
    const cJSON *rows = parsed(fresh.out.data, fresh.out.size);
    for (size_t i = 0; i < LISTENERS; i++) {
        if (self->listeners[i].is_present)
            mirror_assert_equals(&self->listeners[i].copy, rows);
    }
    arena_rewind(test_memory(), mark);
    ecs_buffer_clear(&fresh.out);
}

bool audience_update(audience *self)
{
    if (!audience_try_update(self))
        cr_assert_fail("%s\n%s", self->house->call.error.message, self->listeners[0].copy.label);
    bool has_news = self->house->hub.delta.has_news;
    compare_with_fresh_query(self);
    return has_news;
}

audience *audience_create(theatre *house, const char *terms, const ecs_query_options *options)
{
    audience *self = calloc(1, sizeof *self);
    cr_assert_not_null(self);
    self->house = house;
    list_init(&self->siblings);
    list_append(&house->audiences, &self->siblings);
    self->options = options ? *options : (ecs_query_options){0};
    self->options.strictness = ECS_REQUIRE_NOTHING;
    ASSERT_OK(ecs_query_create(house->world, terms, &self->query));
    cr_assert(feed_init(&self->rows, &house->hub, &house->call, terms));
    for (size_t i = 0; i < LISTENERS; i++)
        self->listeners[i].copy.label = terms;
    audience_update(self);
    for (size_t i = 0; i < LISTENERS; i++)
        audience_admit(self, i);
    compare_with_fresh_query(self);
    return self;
}

void audience_destroy(audience *self)
{
    for (size_t i = 0; i < LISTENERS; i++) {
        mirror_clear(&self->listeners[i].copy);
        binary_clear(&self->listeners[i].decoder);
        ecs_buffer_clear(&self->listeners[i].message);
    }
    list_remove(&self->siblings);
    feed_clear(&self->rows);
    ecs_query_destroy(self->query);
    free(self);
}
