/* Requests are numbered from 1 and remembered, so that a failure can show the one it is about. */
#include "tests/e2e/harness/client.h"

#include "tests/e2e/harness/daemon.h"

client *connect_admin(void)
{
    client *c = connect_tcp();
    call(c, "auth {'token':'%s'}", daemon_token());
    return c;
}

client *connect_room(const char *room)
{
    client *c = connect_admin();
    call(c, "join {'room':'%s','create':true}", room);
    return c;
}

static const char *members_of(const char *request)
{
    const char *space = strchr(request, ' ');
    if (!space)
        return format("'method':'%s'", request);
    return format("'method':'%.*s','params':%s", (int)(space - request), request, space + 1);
}

static const char *numbered(client *c, const char *request)
{
    ECS_ASSERT(ARRAY_PUSH(NULL, &c->requests, request));
    return format("{'id':%zu,%s}", c->requests.count, members_of(request));
}

void post(client *c, const char *request, ...)
{
    send_line(c, "%s", numbered(c, FORMATTED(request)));
}

void post_batch(client *c, const char *const *requests)
{
    const char *items = numbered(c, *requests);
    while (*++requests)
        items = format("%s,%s", items, numbered(c, *requests));
    send_line(c, "[%s]", items);
}

void tell(client *c, const char *request, ...)
{
    send_line(c, "{%s}", members_of(FORMATTED(request)));
}

void hand_over(client *c, const char *request)
{
    post(c, "ping");
    post(c, "%s", request);
    result(c);
}

static void count_answer(client *c, const cJSON *response)
{
    cr_assert_lt(c->answered, c->requests.count, "a reply came unasked");
    assert_has(response, "{'id':%zu}", ++c->answered);
}

const cJSON *reply(client *c)
{
    const cJSON *message;
    while ((message = receive(c)) && json_member(message, "method"))
        ECS_ASSERT(ARRAY_PUSH(NULL, &c->notifications, message));
    if (message && message->type == cJSON_Array) {
        for (const cJSON *response = message->child; response; response = response->next)
            count_answer(c, response);
    } else if (message) {
        count_answer(c, message);
    }
    return message;
}

/* Fails the test unless the next reply has this part, and it is this text if one is given. */
static const cJSON *reply_with(client *c, const char *path, const char *text)
{
    ECS_ASSERT(c->answered < c->requests.count);
    const char *request = c->requests.items[c->answered];
    const cJSON *response = reply(c);
    const cJSON *part = find(response, path);
    if (!part || (text && strcmp(part->valuestring, text) != 0))
        cr_assert_fail("%.1000s\n should give %s but gave %.2000s", request,
                       text ? text : "a result", printed(response));
    return response;
}

const cJSON *result(client *c)
{
    return at(reply_with(c, "result", NULL), "result");
}

const cJSON *last_result(client *c)
{
    while (c->answered + 1 < c->requests.count)
        result(c);
    return result(c);
}

const char *refusal(client *c, const char *kind)
{
    return text_at(reply_with(c, "error.data.kind", kind), "error.message");
}

const cJSON *call(client *c, const char *request, ...)
{
    post(c, "%s", FORMATTED(request));
    return result(c);
}

const char *refused(client *c, const char *kind, const char *request, ...)
{
    post(c, "%s", FORMATTED(request));
    return refusal(c, kind);
}

const cJSON *notification(client *c, const char *method)
{
    bool is_set_aside = c->noticed < c->notifications.count;
    const cJSON *message = is_set_aside ? c->notifications.items[c->noticed++] : receive(c);
    assert_has(message, "{'method':'%s'}", method);
    return at(message, "params");
}

void assert_quiet(client *c)
{
    call(c, "ping");
    if (c->noticed < c->notifications.count)
        cr_assert_fail("unexpected %.2000s", printed(c->notifications.items[c->noticed]));
}

long long spawn_named(client *c, const char *name)
{
    return number_at(call(c, "spawn {'name':'%s'}", name), "entity");
}

long long count_of(client *c, const char *query)
{
    return number_at(call(c, "query {'query':'%s','return':'count'}", query), "count");
}

void await_members(client *c, long long count)
{
    for (patience waiting = {0}; number_at(call(c, "room.info"), "connections") != count;)
        keep_waiting(&waiting, format("%lld connections", count));
}
