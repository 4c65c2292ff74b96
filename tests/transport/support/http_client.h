/* HTTP requests to the daemon. JSON is in single quotes, as elsewhere in these tests. */
#ifndef TESTS_TRANSPORT_SUPPORT_HTTP_CLIENT_H
#define TESTS_TRANSPORT_SUPPORT_HTTP_CLIENT_H

#include "tests/transport/support/raw.h"

typedef struct {
    int status;
    const char *head;  /* the status line and headers, as they were sent */
    const cJSON *body; /* or NULL */
} http_response;

/* A whole Authorization header; or nothing, for a NULL token. */
const char *bearer(const char *token);

/* `line` is a method and a target, and `headers` are whole lines. */
void http_send(client *c, const char *line, const char *headers, const char *json);

/* The first leaves the body unread. */
http_response http_receive_head(client *c);
http_response http_receive(client *c);

/* A POST of one request, written as for call(), with the id 1. */
void http_post(client *c, const char *path, const char *token, const char *request);
http_response http_call(client *c, const char *path, const char *token, const char *request);

/* Gives the error's message. */
const char *assert_http_error(http_response response, int status, const char *kind);
const cJSON *assert_http_result(http_response response);

/* A request written as for call(), as JSON. */
const char *request_json(size_t id, const char *request);

/* What follows that head, or NULL if it gives no length. */
const char *http_receive_body(client *c, const char *head, size_t *size);

#endif
