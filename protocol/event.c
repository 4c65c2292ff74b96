#include "protocol/event.h"

#include "protocol/reply.h"
#include "protocol/value.h"

void rpc_event_write(ecs_buffer *out, const ecs_change *change)
{
    static const char *const openings[] = {
        [ECS_CHANGE_SPAWN] = "{\"event\":\"spawn\"",
        [ECS_CHANGE_DELETE] = "{\"event\":\"delete\"",
        [ECS_CHANGE_ADD] = "{\"event\":\"add\"",
        [ECS_CHANGE_SET] = "{\"event\":\"set\"",
        [ECS_CHANGE_REMOVE] = "{\"event\":\"remove\"",
    };
    buffer_append_text(out, openings[change->kind]);
    json_count_member(out, "entity", change->entity);
    const ecs_definition *type = change->definition;
    if (type) {
        json_text_member(out, change->target ? "relation" : "component", type->name);
        if (change->target)
            json_count_member(out, "target", change->target);
        json_key(out, "value");
        rpc_value_write(out, type, change->after ? change->after : change->before);
    }
    if (change->target_deleted)
        json_text_member(out, "cause", "target_deleted");
    json_close(out, '}');
}

void rpc_events_begin(ecs_buffer *out, uint64_t subscription, uint64_t tick)
{
    rpc_notification_begin(out, "events");
    buffer_append_byte(out, '{');
    json_count_member(out, "subscription", subscription);
    json_count_member(out, "tick", tick);
    json_open_member(out, "events", '[');
}

void rpc_events_end(ecs_buffer *out)
{
    buffer_append_text(out, "]}");
    rpc_notification_end(out);
}
