/* JSON-RPC over a blocking socket, one message a line. */
#include "clients/ecsctl/session.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/json_write.h"

ctl_status session_open(ctl_session *session, int connected)
{
    session->incoming = fdopen(connected, "r");
    if (session->incoming)
        return CTL_OK;
    close(connected);
    return output_no_memory();
}

void session_close(ctl_session *session)
{
    if (session->incoming)
        fclose(session->incoming);
    free(session->line);
    arena_clear(&session->memory);
    *session = (ctl_session){0};
}

static ctl_status send_all(const ctl_session *session, const ecs_buffer *line)
{
    for (size_t done = 0; done < line->size;) {
        ssize_t sent =
            send(fileno(session->incoming), line->data + done, line->size - done, MSG_NOSIGNAL);
        if (sent < 0 && (errno == EPIPE || errno == ECONNRESET))
            break; /* the daemon may have said why it hung up, so go on to read */
        if (sent < 0)
            return output_failure(CTL_UNREACHABLE, "cannot send: %s", strerror(errno));
        done += (size_t)sent;
    }
    return CTL_OK;
}

/* Only one request is ever in flight, so they can all have the same id. */
static ctl_status send_request(const ctl_session *session, const char *method, const cJSON *params)
{
    ecs_buffer line = {0};
    buffer_append_text(&line, "{\"jsonrpc\":\"2.0\",\"id\":1");
    json_text_member(&line, "method", method);
    json_key(&line, "params");
    json_tree(&line, params);
    buffer_append_text(&line, "}\n");
    ctl_status status = line.failed ? output_no_memory() : send_all(session, &line);
    ecs_buffer_clear(&line);
    return status;
}

static ctl_status read_message(ctl_session *session, const cJSON **message)
{
    ssize_t length = getline(&session->line, &session->line_capacity, session->incoming);
    if (length <= 0 || session->line[length - 1] != '\n')
        return output_failure(CTL_UNREACHABLE, "lost the connection: %s",
                              feof(session->incoming) ? "the daemon closed it" : strerror(errno));

    arena_rewind(&session->memory, 0);
    rpc_error error = {.memory = &session->memory};
    *message = json_parse(session->line, (size_t)length, CJSON_NESTING_LIMIT, &error);
    if (error.kind != RPC_NO_ERROR || !json_member(*message, "jsonrpc"))
        return output_failure(CTL_UNREACHABLE, "what answered is not ecsd: it said \"%.*s\"",
                              (int)size_min(strcspn(session->line, "\r\n"), 80), session->line);
    return CTL_OK;
}

static const char *text_member(const cJSON *object, const char *key)
{
    const cJSON *member = json_member(object, key);
    return member && member->type == cJSON_String ? member->valuestring : "";
}

/* A warning is how the daemon gives an error that answers no request. */
static const cJSON *error_in(const cJSON *message)
{
    bool is_warning = strcmp(text_member(message, "method"), "warning") == 0;
    return json_member(message, is_warning ? "params" : "error");
}

/* Reads on until a message has this member or is an error. */
static ctl_status await_member(ctl_session *session, const char *key, const cJSON **member)
{
    for (*member = NULL; !*member;) {
        const cJSON *message;
        ctl_status status = read_message(session, &message);
        if (status != CTL_OK)
            return status;
        const cJSON *error = error_in(message);
        if (error)
            return output_failure(CTL_FAILED, "%s: %s",
                                  text_member(json_member(error, "data"), "kind"),
                                  text_member(error, "message"));
        *member = json_member(message, key);
    }
    return CTL_OK;
}

ctl_status session_call(ctl_session *session, const char *method, const cJSON *params,
                        const cJSON **result)
{
    ctl_status status = send_request(session, method, params);
    return status == CTL_OK ? await_member(session, "result", result) : status;
}

ctl_status session_await_push(ctl_session *session, const cJSON **params)
{
    return await_member(session, "params", params);
}
