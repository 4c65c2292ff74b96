/* JSON-RPC, one message a line, and what a new connection needs to take the place of an old one. */
#include "clients/ecsctl/session.h"

#include <errno.h>
#include <stdlib.h>
#include <unistr.h>

#include "clients/ecsctl/dial.h"
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/notice.h"
#include "ecs/base/hash.h"
#include "protocol/json_write.h"

/* `room` may be NULL, or the present one. */
static ctl_status set_room(ctl_session *session, const char *room, bool is_joined)
{
    char *copy = room ? strdup(room) : NULL;
    bool has_failed = room && !copy;
    free(session->room);
    session->room = copy;
    session->is_joined = is_joined && copy;
    return has_failed ? output_no_memory() : CTL_OK;
}

ctl_status session_init(ctl_session *session, const ctl_options *options)
{
    *session = (ctl_session){
        options, {.socket = -1, .interrupts = -1}, .presents_token = options->address != NULL};
    return set_room(session, options->room ? options->room : options->default_room, false);
}

void session_hang_up(ctl_session *session)
{
    channel_close(&session->channel);
    session->is_joined = session->was_just_warned = false;
}

void session_clear(ctl_session *session)
{
    session_hang_up(session);
    free(session->room);
    arena_clear(&session->memory);
}

ctl_status session_break_off(ctl_session *session, ctl_status status)
{
    if (status == CTL_UNREACHABLE) {
        output_complaint("lost the connection: %s",
                         errno ? strerror(errno) : "the daemon closed it");
        session->was_lost = true;
    }
    session_hang_up(session);
    return status;
}

ctl_status session_parse(ctl_session *session, const char *line, size_t length,
                         const cJSON **message)
{
    session->refusal = NULL;
    arena_rewind(&session->memory, 0);
    rpc_error error = {.memory = &session->memory};
    *message = json_parse(line, length, CJSON_NESTING_LIMIT, &error);
    session->was_just_warned = strcmp(json_text_at(*message, "method"), "warning") == 0;
    if (error.kind == RPC_NO_ERROR && json_member(*message, "jsonrpc"))
        return CTL_OK;
    output_complaint("what answered is not ecsd: it said \"%.*s\"",
                     (int)size_min(strcspn(line, "\r\n"), 80), line);
    session_hang_up(session);
    return CTL_UNREACHABLE;
}

static ctl_status read_message(ctl_session *session, int64_t deadline, const cJSON **message)
{
    const char *line;
    size_t length;
    *message = NULL;
    ctl_status status = channel_read(&session->channel, deadline, &line, &length);
    if (status != CTL_OK)
        return session_break_off(session, status);
    return line ? session_parse(session, line, length, message) : CTL_OK;
}

static bool says_room_is_gone(const cJSON *notification)
{
    return json_member(json_member(json_member(notification, "params"), "data"), "deleted_room");
}

static ctl_status take_notice(ctl_session *session, const cJSON *notification)
{
    if (session->was_just_warned || session->options->origin == FROM_SHELL)
        notice_show(notification);
    bool is_gone = session->was_just_warned && says_room_is_gone(notification);
    return is_gone ? set_room(session, NULL, false) : CTL_OK;
}

/* Replies come in order, so requests can all have the same id. */
void session_begin_request(ecs_buffer *out, const char *method)
{
    buffer_append_text(out, "{\"jsonrpc\":\"2.0\",\"id\":1");
    json_text_member(out, "method", method);
    json_key(out, "params");
}

void session_end_request(ecs_buffer *out)
{
    buffer_append_text(out, "}\n");
}

static ctl_status send_request(ctl_session *session, const char *method, const ecs_buffer *params)
{
    if (session->channel.socket < 0)
        return output_failure(CTL_UNREACHABLE, "not connected");
    ecs_buffer line = {0};
    session_begin_request(&line, method);
    buffer_append(&line, params->data, params->size);
    session_end_request(&line);
    ctl_status status =
        line.failed || params->failed ? output_no_memory() : channel_send(&session->channel, &line);
    if (status != CTL_OK)
        status = session_break_off(session, status);
    ecs_buffer_clear(&line);
    return status;
}

static uint64_t hash_of_error(const cJSON *error)
{
    return hash_text(json_text_at(error, "message"), 0);
}

/* An action that fails warns everybody in its room, and so its caller too, just ahead of the reply.
 * `is_told` says whether the refusal has been shown in that way. */
static ctl_status await_reply(ctl_session *session, const cJSON **result, bool *is_told)
{
    for (uint64_t last_warning = 0;;) {
        const cJSON *message;
        ctl_status status = read_message(session, NO_DEADLINE, &message);
        if (status != CTL_OK)
            return status;
        session->refusal = json_member(message, "error");
        *result = json_member(message, "result");
        *is_told = session->refusal && hash_of_error(session->refusal) == last_warning;
        if (*result || session->refusal)
            return *result ? CTL_OK : CTL_FAILED;
        if (session->was_just_warned)
            last_warning = hash_of_error(json_member(message, "params"));
        status = take_notice(session, message);
        if (status != CTL_OK)
            return status;
    }
}

static const cJSON *read_back(ctl_session *session, const ecs_buffer *params)
{
    rpc_error ignored = {.memory = &session->memory};
    return json_parse(params->data, params->size, CJSON_NESTING_LIMIT, &ignored);
}

static ctl_status exchange(ctl_session *session, const char *method, ecs_buffer *params,
                           bool is_quiet, const cJSON **result)
{
    session->refusal = *result = NULL;
    bool is_told = false;
    ctl_status status = send_request(session, method, params);
    if (status == CTL_OK)
        status = await_reply(session, result, &is_told);
    /* The daemon may be stuck, so nothing more is asked of it until the next command. */
    session->was_lost |= status == CTL_INTERRUPTED;
    if (session->refusal && !is_quiet && !is_told)
        notice_refusal(session->refusal, read_back(session, params));

    bool is_join = strcmp(method, "join") == 0;
    if (status == CTL_OK && is_join)
        status = set_room(session, json_text_at(read_back(session, params), "room"), true);
    else if (is_join ? session->refusal != NULL : *result && strcmp(method, "leave") == 0)
        (void)set_room(session, NULL, false);
    ecs_buffer_clear(params);
    return status;
}

static ecs_buffer text_of(const cJSON *params)
{
    ecs_buffer text = {0};
    json_tree(&text, params ? params : &(cJSON){.type = cJSON_Object});
    return text;
}

ctl_status session_request(ctl_session *session, const char *method, ecs_buffer *params,
                           const cJSON **result)
{
    return exchange(session, method, params, false, result);
}

ctl_status session_call(ctl_session *session, const char *method, const cJSON *params,
                        const cJSON **result)
{
    ecs_buffer text = text_of(params);
    return exchange(session, method, &text, false, result);
}

ctl_status session_try(ctl_session *session, const char *method, const cJSON *params,
                       const cJSON **result)
{
    ecs_buffer text = text_of(params);
    return exchange(session, method, &text, true, result);
}

bool session_was_refused_as(const ctl_session *session, const char *kind)
{
    return strcmp(json_text_at(json_member(session->refusal, "data"), "kind"), kind) == 0;
}

ctl_status session_receive(ctl_session *session, int64_t deadline, const cJSON **notification)
{
    for (;;) {
        bool is_explained = session->was_just_warned;
        ctl_status status = read_message(session, deadline, notification);
        if (status != CTL_OK || !*notification || !session->was_just_warned)
            return status == CTL_UNREACHABLE && is_explained ? CTL_FAILED : status;
        if (take_notice(session, *notification) != CTL_OK || !session->is_joined)
            return CTL_FAILED;
    }
}

ctl_status session_idle(ctl_session *session, int64_t deadline)
{
    for (;;) {
        const cJSON *message;
        ctl_status status = read_message(session, deadline, &message);
        if (status == CTL_OK && message)
            status = take_notice(session, message);
        if (status != CTL_OK || !message)
            return status;
    }
}

/* The text is never quoted in a complaint, as it may be a token. */
static ctl_status write_lone_param(ecs_buffer *params, const char *key, const char *text)
{
    if (u8_check((const uint8_t *)text, strlen(text)))
        return output_failure(CTL_MISUSED, "the %s is not valid UTF-8", key);
    buffer_append_byte(params, '{');
    json_text_member(params, key, text);
    json_close(params, '}');
    return CTL_OK;
}

static ctl_status write_token(ecs_buffer *params)
{
    char *token = NULL;
    ctl_status status = options_read_token(&token);
    if (status == CTL_OK)
        status = write_lone_param(params, "token", token);
    free(token);
    return status;
}

/* The token is read first, so that a mistake in it is found without a daemon. */
static ctl_status open_connection(ctl_session *session, const cJSON **result)
{
    const ctl_options *options = session->options;
    int *connected = &session->channel.socket;
    ecs_buffer token = {0};
    ctl_status status = session->presents_token ? write_token(&token) : CTL_OK;
    if (status == CTL_OK)
        status = options->address ? dial_tcp(options->address, connected)
                                  : dial_local(options->data, connected);
    if (status == CTL_OK && session->presents_token)
        status = session_request(session, "auth", &token, result);
    ecs_buffer_clear(&token);
    if (status != CTL_OK) {
        session_hang_up(session);
    } else if (session->was_lost) {
        output_complaint("connected again");
        session->was_lost = false;
    }
    return status;
}

ctl_status session_authenticate(ctl_session *session, const cJSON **result)
{
    bool did_present = session->presents_token;
    session_hang_up(session);
    session->presents_token = true;
    ctl_status status = open_connection(session, result);
    session->presents_token = did_present || status == CTL_OK;
    return status;
}

ctl_status session_prepare(ctl_session *session, bool joins)
{
    /* A daemon that went away since the last command is noticed here, before anything is sent. */
    if (session->channel.socket >= 0 && session_idle(session, 0) == CTL_INTERRUPTED)
        return CTL_INTERRUPTED;

    const cJSON *result;
    ctl_status status = session->channel.socket < 0 ? open_connection(session, &result) : CTL_OK;
    if (status != CTL_OK || !joins || !session->room || session->is_joined)
        return status;
    ecs_buffer room = {0};
    status = write_lone_param(&room, "room", session->room);
    return status == CTL_OK ? session_request(session, "join", &room, &result) : status;
}
