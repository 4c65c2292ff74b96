/* Reading /healthz and /metrics. */
#ifndef TESTS_OPS_SCRAPE_H
#define TESTS_OPS_SCRAPE_H

#include "tests/e2e/harness/harness.h"
#include "tests/transport/support/http_client.h"
#include "tests/transport/support/tokens.h"

typedef struct {
    int status;
    const char *head;
    const char *text;
} page;

page page_receive(client *c);

/* The token may be NULL. */
page page_get(client *c, const char *path, const char *token);

/* The text of /metrics, by the Unix socket. */
const char *scrape(void);

/* `series` is a name without "ecsd_", and any labels in single quotes. It must be there. */
double sample(const char *text, const char *series);

/* Scrapes until the series has this value. */
void await_sample(const char *series, double value);

#endif
