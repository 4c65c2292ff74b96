/* What the daemon says beside its results. It all goes to stderr. */
#ifndef ECSCTL_SHOW_NOTICE_H
#define ECSCTL_SHOW_NOTICE_H

#include <cJSON.h>

/* An error, with a caret if it is a fault in a query among the request's params. */
void notice_refusal(const cJSON *error, const cJSON *params);

/* A warning, a message, or any other notification. */
void notice_show(const cJSON *notification);

#endif
