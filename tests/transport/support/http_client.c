#include "tests/transport/support/http_client.h"

#include <stdlib.h>

const char *bearer(const char *token)
{
    return token ? format("Authorization: Bearer %s\r\n", token) : "";
}

void http_send(client *c, const char *line, const char *headers, const char *json)
{
    send_text(c, format("%s HTTP/1.1\r\nHost: ecsd\r\n%sContent-Length: %zu\r\n\r\n%s", line,
                        headers, strlen(json), requote(json)));
}

http_response http_receive_head(client *c)
{
    ecs_buffer head = {0};
    while (head.size < 4 || memcmp(head.data + head.size - 4, "\r\n\r\n", 4) != 0) {
        const char *byte = receive_bytes(c, 1);
        cr_assert_not_null(byte, "the connection ended before a response");
        buffer_append_byte(&head, *byte);
    }
    const char *text = text_take(&head);
    cr_assert_eq(strncmp(text, "HTTP/1.1 ", strlen("HTTP/1.1 ")), 0, "%s", text);
    return (http_response){(int)strtol(text + strlen("HTTP/1.1 "), NULL, 10), text};
}

const char *http_receive_body(client *c, const char *head, size_t *size)
{
    static const char name[] = "\r\nContent-Length: ";
    const char *header = strstr(head, name);
    if (!header)
        return NULL;
    *size = strtoul(header + strlen(name), NULL, 10);
    const char *body = receive_bytes(c, *size);
    cr_assert_not_null(body, "the connection ended within a response");
    return body;
}

http_response http_receive(client *c)
{
    http_response response = http_receive_head(c);
    size_t size = 0;
    const char *body = http_receive_body(c, response.head, &size);
    if (body) {
        response.body = parsed(body, size);
        assert_mentions(response.head, "\r\nContent-Type: application/json\r\n");
    }
    return response;
}

const char *request_json(size_t id, const char *request)
{
    int length = (int)strcspn(request, " ");
    return format("{'id':%zu,'method':'%.*s','params':%s}", id, length, request,
                  request[length] ? request + length : "{}");
}

void http_post(client *c, const char *path, const char *token, const char *request)
{
    http_send(c, format("POST %s", path), bearer(token), request_json(1, request));
}

http_response http_call(client *c, const char *path, const char *token, const char *request)
{
    http_post(c, path, token, request);
    return http_receive(c);
}

const char *assert_http_error(http_response response, int status, const char *kind)
{
    cr_assert_eq(response.status, status, "%s%s", response.head, printed(response.body));
    assert_has(response.body, "{'jsonrpc':'2.0','error':{'data':{'kind':'%s'}}}", kind);
    return text_at(response.body, "error.message");
}

const cJSON *assert_http_result(http_response response)
{
    cr_assert_eq(response.status, 200, "%s%s", response.head, printed(response.body));
    return at(response.body, "result");
}
