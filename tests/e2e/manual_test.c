/* The examples in docs/ are run as they stand, each page on one connection.
 *
 * Within a fenced block, "> " starts what is sent and "< " what must come next, and an indented
 * line continues the one before. A message is either whole JSON, or is shortened:
 *
 *     > METHOD [PARAMS]
 *     < RESULT, less its tick
 *     < error ERROR
 *     < NOTIFICATION PARAMS
 *
 * TOKEN stands for the admin token, and "..." matches any value. */
#include <ctype.h>
#include <glob.h>

#include "protocol/method.h"
#include "tests/e2e/harness/harness.h"

typedef struct {
    const char *page;
    client *c;
    const char *request; /* the latest */
    bool is_shortened;
    size_t replies;
} reading;

static const char *page_text(const char *page)
{
    return file_read(format("%s/%s", DOCS_DIRECTORY, page));
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// NOLINTNEXTLINE(misc-no-recursion): the reader bounds the nesting
static bool is_as_shown(const cJSON *value, const cJSON *shown)
{
    if (!value)
        return false;
    if (cJSON_IsString(shown) && strcmp(shown->valuestring, "...") == 0)
        return true;
    if (!shown->child)
        return json_equal(value, shown);
    if (value->type != shown->type || json_length(value) != json_length(shown))
        return false;
    const cJSON *item = value->child;
    for (const cJSON *part = shown->child; part; part = part->next, item = item->next) {
        if (!is_as_shown(cJSON_IsObject(shown) ? json_member(value, part->string) : item, part))
            return false;
    }
    return true;
}

static const cJSON *without_tick(const cJSON *result)
{
    const char *members = "";
    for (const cJSON *member = result->child; member; member = member->next) {
        if (strcmp(member->string, "tick") != 0)
            members = format("%s%s\"%s\":%s", members, *members ? "," : "", member->string,
                             printed(member));
    }
    const char *text = format("{%s}", members);
    return parsed(text, strlen(text));
}

static void send_example(reading *self, const char *request)
{
    const char *token = strstr(request, "TOKEN");
    if (token)
        request = format("%.*s%s%s", (int)(token - request), request, daemon_token(),
                         token + strlen("TOKEN"));
    self->request = request;
    self->is_shortened = isalpha((unsigned char)*request);
    int length = (int)strcspn(request, " ");
    if (self->is_shortened)
        request = format("{\"id\":0,\"method\":\"%.*s\",\"params\":%s}", length, request,
                         request[length] ? request + length : "{}");
    send_bytes(self->c, request, strlen(request));
    send_bytes(self->c, "\n", 1);
}

/* The part of a message that a shortened example shows after this word, or NULL. */
static const cJSON *shortened(const cJSON *message, const char *word)
{
    if (!*word)
        return find(message, "result") ? without_tick(at(message, "result")) : NULL;
    if (strcmp(word, "error") == 0)
        return find(message, "error");
    bool is_named = find(message, "method") && strcmp(text_at(message, "method"), word) == 0;
    return is_named ? at(message, "params") : NULL;
}

static void expect_example(reading *self, const char *expected)
{
    const cJSON *message = receive(self->c);
    const char *word = format("%.*s", (int)strcspn(expected, " {["), expected);
    const char *json = expected + strlen(word);
    cr_assert(is_as_shown(self->is_shortened ? shortened(message, word) : message,
                          parsed(json, strlen(json))),
              "%s: %s\n should give %s\n but gave %s", self->page, self->request, expected,
              printed(message));
    self->replies++;
}

/* Takes one line, and those that continue it. */
static const char *take_example(char **rest)
{
    const char *example = strsep(rest, "\n");
    while (*rest && **rest == ' ')
        example = format("%s%s", example, strsep(rest, "\n"));
    return example;
}

static void run_examples(const char *page, client *c)
{
    reading self = {.page = page, .c = c};
    bool is_fenced = false;
    for (char *rest = format("%s", page_text(page)); rest;) {
        if (is_fenced && starts_with(rest, "> "))
            send_example(&self, take_example(&rest) + 2);
        else if (is_fenced && starts_with(rest, "< "))
            expect_example(&self, take_example(&rest) + 2);
        else if (starts_with(strsep(&rest, "\n"), "```"))
            is_fenced = !is_fenced;
    }
    cr_assert_gt(self.replies, 0, "%s has no examples", page);
    assert_quiet(c); /* the page has shown all that was sent */
}

E2E_TEST(manual, the_examples_of_queries_are_true)
{
    daemon_start("");
    run_examples("queries.md", connect_unix());
}

E2E_TEST(manual, the_examples_of_the_protocol_are_true)
{
    daemon_start("");
    run_examples("protocol.md", connect_tcp());
}

E2E_TEST(manual, the_examples_of_access_are_true)
{
    daemon_start("");
    run_examples("access.md", connect_tcp());
}

E2E_TEST(manual, the_examples_of_subscriptions_are_true)
{
    daemon_start("");
    run_examples("subscriptions.md", connect_unix());
}

E2E_TEST(manual, the_examples_of_seats_are_true)
{
    daemon_start("");
    run_examples("seats.md", connect_unix());
}

E2E_TEST(manual, the_examples_of_history_are_true)
{
    daemon_start("");
    run_examples("history.md", connect_unix());
}

static void assert_documented(const char *pages, const char *name)
{
    cr_expect(strstr(pages, format("`%s`", name)) || strstr(pages, format("`%s?`", name)),
              "the manual does not mention `%s`", name);
}

Test(manual, every_method_and_param_is_mentioned)
{
    glob_t found;
    cr_assert_eq(glob(DOCS_DIRECTORY "/*.md", 0, NULL, &found), 0);
    const char *pages = "";
    for (size_t i = 0; i < found.gl_pathc; i++)
        pages = format("%s%s", pages, file_read(found.gl_pathv[i]));
    globfree(&found);
    for (const rpc_method *const *method = rpc_methods; *method; method++) {
        assert_documented(pages, (*method)->name);
        for (const rpc_param *param = (*method)->params; param->name; param++)
            assert_documented(pages, param->name);
    }
}
