/* Creating, deleting and describing rooms. The first two run on the room's own worker. */
#include "server/live/channel.h"
#include "server/methods/methods.h"
#include "server/room/roll_call.h"
#include "server/room/sleep.h"
#include "server/room/summary.h"

static void create_and_await(errand *self, const char *name, const cJSON *params)
{
    const room *created = room_create(self->site, name, params, &self->error);
    if (!created)
        return;
    journal_await(&self->site->log, created->gate);
    errand_await(self, &self->site->log.synced, created->gate);
}

static void create_room(errand *self)
{
    create_and_await(self, json_member(self->params, "name")->valuestring, self->params);
}

void create_room_to_join(errand *self)
{
    create_and_await(self, json_member(self->params, "room")->valuestring, NULL);
}

control_outcome prepare_create(connection *caller, const cJSON *params, const rpc_error **refusal)
{
    const cJSON *id_space = json_member(params, "id_space");
    worker *site = worker_for_room(caller->owner->shared, id_space ? id_space->valuestring : NULL);
    return run_errand(caller, site, create_room, params, refusal);
}

static room_address find_named(worker *asker, const cJSON *params, rpc_error *error)
{
    const char *name = json_member(params, "name")->valuestring;
    if (!roll_call_for(asker, name, error))
        return (room_address){0};
    room_address found = directory_find(&asker->shared->rooms, name);
    if (!found.owner)
        directory_explain_absence(&asker->shared->rooms, name, true, error);
    return found;
}

static void delete_room(errand *self)
{
    if (self->error.kind)
        return;
    room_address found = find_named(self->site, self->params, &self->error);
    if (!found.owner)
        return;
    if (found.owner != self->site) {
        rpc_set_error(&self->error, RPC_NOT_FOUND,
                      "the room has just been deleted by somebody else");
        return;
    }
    if (!room_is_ready_for_deletion(found.room)) {
        errand_await_reading(self);
        errand_forward(self, self->site, delete_room);
        return;
    }
    bool is_durable = found.room->is_durable;
    if (room_delete(found.room, &self->error) && is_durable)
        errand_await(self, &self->site->log.synced, self->site->log.submitted);
}

control_outcome prepare_delete(connection *caller, const cJSON *params, const rpc_error **refusal)
{
    worker *site = NULL;
    if (caller->errand_state == ERRAND_NONE) {
        site = find_named(caller->owner, params, prelude_error(caller)).owner;
        if (!site) {
            *refusal = &caller->errand.error;
            return CONTROL_ANSWER;
        }
    }
    return run_errand(caller, site, delete_room, params, refusal);
}

bool handle_list(rpc_call *call)
{
    connection *caller = call->host;
    if (!roll_call_for(caller->owner, caller->scope, &call->error))
        return false;
    json_open_member(call->out, "rooms", '[');
    if (!directory_write_list(&caller->owner->shared->rooms, caller->scope, call->out))
        return rpc_fail_no_memory(&call->error);
    json_close(call->out, ']');
    return true;
}

static void write_options(const stage_options *options, ecs_buffer *out)
{
    json_count_member(out, "max_seats", options->max_seats);
    json_key(out, "seat_grace");
    json_double(out, options->seat_grace);
    json_key(out, "empty_ttl");
    json_double(out, options->empty_ttl);
    json_bool_member(out, "locked", options->is_locked);
}

bool handle_info(rpc_call *call)
{
    room *self = room_of(call);
    vitals_refresh(self);
    room_write_summary(self, call->out);
    json_count_member(call->out, "epoch", self->epoch);
    json_key(call->out, "seed");
    buffer_append_text(call->out, rpc_seed_write(&self->stage.queries.seed).json);
    if (self->feeds)
        json_count_member(call->out, "subscription_memory", self->feeds->hub.budget.used);
    write_options(&self->stage.options, call->out);
    json_open_member(call->out, "players", '[');
    seats_describe(self, call->out);
    json_close(call->out, ']');
    return (!rpc_arg_bool(call, "digest", false) || stage_write_digest(&self->stage, call)) &&
           stage_describe(&self->stage, call);
}
