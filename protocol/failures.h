/* The record of something that runs again and again, such as a system, and sometimes fails. It
 * decides which failures are news, so that one which keeps failing cannot flood the log. */
#ifndef PROTOCOL_FAILURES_H
#define PROTOCOL_FAILURES_H

#include "protocol/error.h"

/* Start from zero. */
typedef struct {
    uint64_t count;
    uint64_t quiet_until;
    bool is_failing;   /* its latest run failed */
    bool is_announced; /* its present run of failures */
    char *message;     /* of the latest failure, or NULL */
} rpc_failures;

static inline void rpc_failures_note_success(rpc_failures *record)
{
    record->is_failing = false;
    record->is_announced = false;
}

/* A failure is news once for each run of them, but not within `quiet` of the last that was. The
 * two times may be in any unit. */
bool rpc_failures_note(rpc_failures *record, const char *message, uint64_t now, uint64_t quiet);

/* Appends an item with the name, the count, and the message if it is still failing. */
void rpc_failures_describe(const rpc_failures *record, const char *name, ecs_buffer *out);

void rpc_failures_clear(rpc_failures *record);

#endif
