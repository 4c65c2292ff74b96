/* The queries that ecsctl makes on its own account. Each has a limit, and is so cheap that the room
 * goes on ticking. */
#ifndef ECSCTL_ASK_H
#define ECSCTL_ASK_H

#include "clients/ecsctl/session.h"

enum {
    QUICK_SCAN = 50000, /* so many entities can be tested in a small part of a frame */
};

typedef struct {
    const char *terms;
    const cJSON *args; /* or NULL */
    uint64_t limit;
    bool may_be_dead; /* if it names a dead entity, that is no error, and gives NULL or 0 */
} question;

/* `select` is up to four expressions, and ends with NULL. Gives the array of each match's values.
 */
ECS_NODISCARD ctl_status ask_values(ctl_session *session, question asked, const char *const *select,
                                    const cJSON **values);

/* Counts no further than the limit. */
ECS_NODISCARD ctl_status ask_count(ctl_session *session, question asked, uint64_t *count);

/* Gives CTL_MISUSED unless the name can be written into a query as a definition's. */
ECS_NODISCARD ctl_status ask_check_identifier(const char *name);

#endif
