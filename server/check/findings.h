/* What a check has found: a line on standard output for each problem, and the counts. */
#ifndef SERVER_CHECK_FINDINGS_H
#define SERVER_CHECK_FINDINGS_H

#include "server/store/database.h"

typedef struct {
    bool are_logged;  /* instead */
    bool lacks_names; /* of some rooms, which are not counted */
    size_t problems;
    size_t rooms;
    size_t damaged_rooms; /* that a daemon would refuse to load */
    size_t snapshots;
    size_t entities;
} findings;

/* `subject` is NULL for the database as a whole. Gives false. */
PRINTF_LIKE(3)
bool findings_add(findings *self, const stream_identity *subject, const char *format, ...);

/* The same, as a problem_handler. */
void findings_add_problem(void *self, const char *problem);

void findings_summarise(const findings *self);

#endif
