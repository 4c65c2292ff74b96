#include "tests/live/viewer.h"

#include <stdlib.h>

const cJSON *viewer_ask(viewer *self, const char *request, ...)
{
    ws_post(self->ws, "%s", FORMATTED(request));
    const cJSON *response = ws_reply(self->ws);
    buffer_append_text(&self->heard, printed(response));
    return response;
}

static viewer *viewer_create(const char *token, bool is_binary)
{
    viewer *self = arena_copy(test_memory(), &(viewer){.is_binary = is_binary}, sizeof *self);
    cr_assert_not_null(self);
    self->ws = ws_open(connect_tcp(), "/");
    at(viewer_ask(self, "auth {'token':'%s'}", token), "result");
    const cJSON *joined = at(viewer_ask(self, "join {'room':'arena'}"), "result");
    self->seat = find(joined, "seat") ? number_at(joined, "seat") : 0;
    return self;
}

viewer *viewer_as_admin(bool is_binary)
{
    return viewer_create(daemon_token(), is_binary);
}

viewer *viewer_as_player(client *admin, const char *subject, bool is_binary)
{
    const cJSON *made =
        call(admin, "token.create {'role':'player','room':'arena','subject':'%s'}", subject);
    return viewer_create(text_at(made, "token"), is_binary);
}

static const cJSON *decode(viewer *self, ws_frame frame)
{
    uint64_t subscription = binary_subscription(frame.payload, frame.size);
    cr_assert(self->is_binary && subscription < MOST_VIEWED);
    char *text = binary_decode(&self->decoders[subscription], frame.payload, frame.size);
    const cJSON *delta = parsed(text, strlen(text));
    free(text);
    return delta;
}

static void take_notice(viewer *self, const char *method, const cJSON *params)
{
    if (strcmp(method, "warning") == 0) {
        self->last_warning = params;
        if (find(params, "data.subscription"))
            self->has_ended[number_at(params, "data.subscription")] = true;
    } else if (strcmp(method, "restored") == 0) {
        self->seat = find(params, "seat") ? number_at(params, "seat") : 0;
    } else {
        cr_assert_str_eq(method, "message");
    }
}

void viewer_take(viewer *self)
{
    ws_frame frame = ws_push(self->ws);
    cr_assert_geq(frame.opcode, 0, "the connection has ended");
    buffer_append(&self->heard, frame.payload, frame.size);
    const cJSON *message = frame.opcode == WS_TEXT ? parsed(frame.payload, frame.size) : NULL;
    if (message && strcmp(text_at(message, "method"), "delta") != 0) {
        take_notice(self, text_at(message, "method"), at(message, "params"));
        return;
    }
    cr_assert(!message || !self->is_binary, "a binary subscription was sent text");
    self->last_delta = message ? at(message, "params") : decode(self, frame);
    mirror_apply(&self->mirrors[number_at(self->last_delta, "subscription")], self->last_delta);
}

static void take_set_aside(viewer *self)
{
    while (self->ws->noticed < self->ws->pushes.count)
        viewer_take(self);
}

size_t viewer_try_subscribe(viewer *self, const char *members, ...)
{
    const cJSON *response = viewer_ask(self, "subscribe {%s,'encoding':'%s'}", FORMATTED(members),
                                       self->is_binary ? "binary" : "json");
    const cJSON *first = find(response, "result");
    if (!first)
        return 0;
    size_t subscription = (size_t)number_at(first, "subscription");
    cr_assert_lt(subscription, MOST_VIEWED);
    take_set_aside(self);
    cr_assert_eq(self->mirrors[subscription].deltas, 0, "a delta has overtaken the reply");
    cr_assert_eq(find(first, "rows") == NULL, self->is_binary);
    mirror_load(&self->mirrors[subscription], find(first, "rows"));
    while (self->is_binary && self->mirrors[subscription].deltas == 0)
        viewer_take(self);
    cr_assert_eq(self->mirrors[subscription].resets, self->is_binary);
    self->mirrors[subscription].deltas = self->mirrors[subscription].resets = 0;
    return subscription;
}

size_t viewer_subscribe(viewer *self, const char *members, ...)
{
    const char *asked = FORMATTED(members);
    size_t subscription = viewer_try_subscribe(self, "%s", asked);
    cr_assert_neq(subscription, 0, "it could not subscribe with %s", asked);
    return subscription;
}

void viewer_sync(viewer *self)
{
    while (self->ws->answered < self->ws->asked)
        ws_reply(self->ws);
    at(viewer_ask(self, "ping"), "result");
    take_set_aside(self);
}

void viewer_assert_shows(viewer *self, size_t subscription, client *admin, const char *params, ...)
{
    const char *asked = FORMATTED(params);
    viewer_sync(self);
    self->mirrors[subscription].label = asked;
    mirror_assert_equals(&self->mirrors[subscription],
                         at(call(admin, "query {%s}", asked), "rows"));
}

size_t viewer_count(viewer *self, size_t subscription)
{
    viewer_sync(self);
    return self->mirrors[subscription].rows.count;
}
