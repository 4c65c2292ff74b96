#include "protocol/failures.h"

#include <stdlib.h>

#include "protocol/json_write.h"

bool rpc_failures_note(rpc_failures *record, const char *message, uint64_t now, uint64_t quiet)
{
    record->count++;
    record->is_failing = true;
    free(record->message);
    record->message = strdup(message);
    if (record->is_announced || now < record->quiet_until)
        return false;
    record->is_announced = true;
    record->quiet_until = now + quiet;
    return true;
}

void rpc_failures_describe(const rpc_failures *record, const char *name, ecs_buffer *out)
{
    json_open_item(out, '{');
    json_text_member(out, "name", name);
    json_count_member(out, "failures", record->count);
    if (record->message && record->is_failing)
        json_repaired_member(out, "error", record->message);
    json_close(out, '}');
}

void rpc_failures_clear(rpc_failures *record)
{
    free(record->message);
    *record = (rpc_failures){0};
}
