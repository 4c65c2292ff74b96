/* room.match: finding a subject a seat. The search is made again on the room's own worker, and over
 * again from the start if the answer has changed meanwhile. */
#include <inttypes.h>
#include <stdio.h>

#include "ecs/base/hash.h"
#include "server/base/name.h"
#include "server/methods/methods.h"
#include "server/room/roll_call.h"
#include "server/room/sleep.h"
#include "server/room/summary.h"

static const char *param_text(const cJSON *params, const char *name)
{
    return json_member(params, name)->valuestring;
}

static room_match search(server *shared, const cJSON *params)
{
    uint64_t key = room_match_key(param_text(params, "script"), json_member(params, "labels"));
    return directory_match(&shared->rooms, key, param_text(params, "subject"));
}

/* Matches that find no room at the same moment choose the same name, so only one creates it. The
 * name is never used again, as the old room's tokens would be good for the new one. */
static room *create_for(errand *self, uint64_t additions)
{
    server *shared = self->site->shared;
    const char *script = param_text(self->params, "script");
    size_t stem =
        strspn(script, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    char name[64];
    snprintf(name, sizeof name, "%.*s-%016" PRIx64, (int)size_min(stem, 32), script,
             hash_bytes(&additions, sizeof additions, shared->first_epoch));

    /* The params that room.create shares are all that it looks at. */
    room *created = room_create(self->site, name, self->params, &self->error);
    if (!created && directory_find(&shared->rooms, name).owner)
        self->error.kind = RPC_NO_ERROR;
    return created;
}

/* Whether a search would now lead somewhere else. */
static bool has_rival(const errand *self, const room *chosen)
{
    const room *best = search(self->site->shared, self->params).found.room;
    return best && best != chosen;
}

/* Another worker may have made a room meanwhile, under another name. And a new room that seats
 * nobody would be followed by another at every match. */
static room *reserve_in_new_room(errand *self, uint64_t additions)
{
    room *created = create_for(self, additions);
    if (!created || (!has_rival(self, created) &&
                     seat_reserve(created, param_text(self->params, "subject"), &self->error)))
        return created;
    if (!room_delete(created, &(rpc_error){self->error.memory}))
        atomic_store(&created->has_free_seat, false);
    return NULL;
}

/* Waking the room, or the tick that comes first, may close it, which is no reason to fail. */
static room *reserve_in(errand *self, room *found)
{
    wakefulness state = room_wake(found);
    if (state == ROOM_WAKING)
        errand_await_reading(self);
    if (state == ROOM_UNREADABLE && atomic_load(&found->has_free_seat))
        (void)rpc_fail_no_memory(&self->error);
    if (state != ROOM_AWAKE)
        return NULL;
    if (seat_reserve(found, param_text(self->params, "subject"), &self->error))
        return found;
    if (search(self->site->shared, self->params).found.room != found)
        self->error.kind = RPC_NO_ERROR;
    return NULL;
}

/* It leaves neither a text nor an error if the match is to start again. */
static void reserve(errand *self)
{
    roll_call_receive(self->site);
    room_match match = search(self->site->shared, self->params);
    if (match.found.owner && match.found.owner != self->site)
        return;
    room *chosen = match.found.owner ? reserve_in(self, match.found.room)
                                     : reserve_in_new_room(self, match.additions);
    if (!chosen)
        return;
    self->text = arena_copy_text(self->error.memory, chosen->name, strlen(chosen->name));
    if (!self->text)
        (void)rpc_fail_no_memory(&self->error);
    journal_await(&self->site->log, chosen->gate);
    errand_await(self, &self->site->log.synced, chosen->gate);
}

static bool check_params(const cJSON *params, rpc_error *error)
{
    return check_ttl(params, error) &&
           check_name("a subject", param_text(params, "subject"), error) &&
           stage_options_check(params, error);
}

control_outcome prepare_match(connection *caller, const cJSON *params, const rpc_error **refusal)
{
    if (caller->errand_state == ERRAND_BACK && (caller->errand.text || caller->errand.error.kind))
        return run_errand(caller, NULL, reserve, params, refusal);
    caller->errand_state = ERRAND_NONE;
    rpc_error *error = prelude_error(caller);
    if (!check_params(params, error) || !roll_call_for(caller->owner, NULL, error)) {
        *refusal = error;
        return CONTROL_ANSWER;
    }
    server *shared = caller->owner->shared;
    worker *site = search(shared, params).found.owner;
    return run_errand(caller, site ? site : worker_for_room(shared, NULL), reserve, params,
                      refusal);
}

bool handle_match(rpc_call *call)
{
    const connection *caller = call->host;
    json_text_member(call->out, "room", caller->errand.text);
    return issue_token(
        call, (access_claims){RPC_PLAYER, caller->errand.text, rpc_arg_text(call, "subject")});
}
