/* room.fork. */
#include <stdio.h>

#include "server/base/name.h"
#include "server/history/history.h"
#include "server/room/roll_call.h"

typedef struct {
    past_point point;
    char source_name[ECS_MAX_NAME + 1];
    bool is_durable;
    room_seed seed;
    moment reached;
} fork_job;

static void give_up(room_seed *seed, rpc_error *error)
{
    room_seed_clear(seed, NULL);
    (void)rpc_fail_no_memory(error);
}

void history_prepare_copy(room_seed *seed, bool is_durable, const cJSON *is_paused,
                          rpc_error *error)
{
    ecs_world *world = seed->contents->world;
    if (!stage_options_mark_copy(world, is_paused) ||
        (is_durable && ecs_world_save(world, &seed->saved) != ECS_OK))
        give_up(seed, error);
}

room *history_plant(errand *self, const char *name, room_seed *seed)
{
    room *created = room_create_from(self->site, name, seed, &self->error);
    if (created && created->is_durable) {
        errand_await(self, &self->site->log.synced, journal_await_all(&self->site->log));
        worker_request_turn(self->site);
    }
    return created;
}

static const char *name_in(const errand *self)
{
    return json_member(self->params, "name")->valuestring;
}

static void rebuild(errand *self)
{
    fork_job *job = self->job;
    job->seed.contents = past_rebuild(&job->point, &job->reached, &self->error);
    past_clear(&job->point);
    job->seed.frame = job->reached.frame;
    if (!job->seed.contents)
        return;
    if (stage_options_set_origin(job->seed.contents->world, job->source_name, job->reached.tick))
        history_prepare_copy(&job->seed, job->is_durable, json_member(self->params, "paused"),
                             &self->error);
    else
        give_up(&job->seed, &self->error);
}

static void plant(errand *self)
{
    fork_job *job = self->job;
    if (!history_plant(self, name_in(self), &job->seed))
        return;
    ecs_buffer result = {0};
    json_open_member(&result, "from", '{');
    json_count_member(&result, "tick", job->reached.tick);
    json_count_member(&result, "frame", job->reached.frame);
    json_close(&result, '}');
    errand_keep_result(self, &result);
}

/* A room that has been deleted meanwhile is not brought back as a copy. */
static void go_and_plant(errand *self)
{
    fork_job *job = self->job;
    past_clear(&job->point);
    if (past_try_again(self, &job->point) || self->error.kind)
        return;
    if (errand_room(self))
        errand_forward(self, worker_for_room(self->site->shared, NULL), plant);
    else
        room_seed_clear(&job->seed, self->site);
}

bool history_check_free_name(errand *self, const char *name)
{
    return check_name("a room's name", name, &self->error) &&
           roll_call_for(self->site, name, &self->error) &&
           (!directory_find(&self->site->shared->rooms, name).owner ||
            rpc_fail(&self->error, RPC_CONFLICT, "a room is already named \"%s\"", name));
}

void history_fork(errand *self)
{
    room *source = errand_room(self);
    fork_job *job = source && history_check_free_name(self, name_in(self))
                        ? errand_alloc(self, sizeof *job)
                        : NULL;
    if (!job)
        return;
    snprintf(job->source_name, sizeof job->source_name, "%s", source->name);
    const cJSON *durable = json_member(self->params, "durable");
    job->is_durable = durable ? cJSON_IsTrue(durable) : source->is_durable;
    if (past_locate(source, json_member(self->params, "snapshot"),
                    json_member(self->params, "tick"), &job->point, &self->error))
        past_await(self);
    errand_continue_aside(self, job, rebuild, go_and_plant);
}
