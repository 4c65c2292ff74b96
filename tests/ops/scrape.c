#include "tests/ops/scrape.h"

#include <stdio.h>
#include <stdlib.h>

page page_receive(client *c)
{
    http_response response = http_receive_head(c);
    const char *text = http_receive_body(c, response.head, &(size_t){0});
    cr_assert_not_null(text, "%s", response.head);
    return (page){response.status, response.head, text};
}

page page_get(client *c, const char *path, const char *token)
{
    http_send(c, format("GET %s", path), bearer(token), "");
    return page_receive(c);
}

const char *scrape(void)
{
    client *c = connect_unix();
    page metrics = page_get(c, "/metrics", NULL);
    cr_assert_eq(metrics.status, 200, "%s", metrics.text);
    disconnect(c);
    return metrics.text;
}

double sample(const char *text, const char *series)
{
    char start[256];
    snprintf(start, sizeof start, "\necsd_%s ", series);
    for (char *quote = start; (quote = strchr(quote, '\''));)
        *quote = '"';
    const char *line = strstr(text, start);
    cr_assert_not_null(line, "there is no %s", series);
    return strtod(line + strlen(start), NULL);
}

void await_sample(const char *series, double value)
{
    for (patience waiting = {0}; sample(scrape(), series) != value;)
        keep_waiting(&waiting, format("%s to be %g", series, value));
}
