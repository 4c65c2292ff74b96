#include "protocol/event.h"

#include "protocol/reply.h"
#include "protocol/value.h"

const char *rpc_event_name(ecs_change_kind kind)
{
    static const char *const names[] = {
        [ECS_CHANGE_SPAWN] = "spawn", [ECS_CHANGE_DELETE] = "delete", [ECS_CHANGE_ADD] = "add",
        [ECS_CHANGE_SET] = "set",     [ECS_CHANGE_REMOVE] = "remove",
    };
    return names[kind];
}

void rpc_event_begin(ecs_buffer *out, const ecs_change *change)
{
    buffer_append_text(out, "{\"event\":");
    json_text(out, rpc_event_name(change->kind));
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
}

void rpc_event_write(ecs_buffer *out, const ecs_change *change)
{
    rpc_event_begin(out, change);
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

void rpc_events_end(ecs_buffer *out, bool is_reset)
{
    buffer_append_text(out, is_reset ? "],\"reset\":true}" : "]}");
    rpc_notification_end(out);
}
