/* room.diff. */
#include "server/history/difference.h"
#include "server/history/history.h"

enum {
    DEFAULT_EVENTS = 1000,
};

typedef struct {
    past_point points[2];
} diff_job;

static const struct {
    const char *tick;
    const char *snapshot;
} ends[] = {{"from", "from_snapshot"}, {"to", "to_snapshot"}};

/* A name means whoever has it at the later point, or else had it at the earlier. */
static bool choose_entity(const cJSON *ref, difference_request *request, rpc_error *error)
{
    if (!ref)
        return true;
    if (json_is_integer(ref, 1, JSON_EXACT_INTEGER))
        request->only = (ecs_entity)ref->valuedouble;
    if (ref->type == cJSON_String &&
        !(request->only = ecs_lookup(request->after, ref->valuestring)))
        request->only = ecs_lookup(request->before, ref->valuestring);
    return ecs_is_alive(request->before, request->only) ||
           ecs_is_alive(request->after, request->only) ||
           rpc_fail(error, RPC_NOT_FOUND, "the entity is not alive at either point");
}

static void write_difference(errand *self, ecs_world *before, ecs_world *after, ecs_buffer *out)
{
    const cJSON *limit = json_member(self->params, "limit");
    difference_request request = {
        before, after, .most_events = limit ? (uint64_t)limit->valuedouble : DEFAULT_EVENTS};
    if (!choose_entity(json_member(self->params, "entity"), &request, &self->error))
        return;
    if (difference_write_entities(request, out) && difference_write_context(request, out))
        difference_write_definitions(request, out);
    else
        (void)rpc_fail_no_memory(&self->error);
}

static void compare(errand *self)
{
    diff_job *job = self->job;
    portable_world *worlds[COUNT_OF(ends)] = {0};
    ecs_buffer result = {.limit = job->points[0].settings->max_reply};
    for (size_t i = 0; i < COUNT_OF(ends) && !self->error.kind; i++) {
        moment reached = {0};
        worlds[i] = past_rebuild(&job->points[i], &reached, &self->error);
        past_clear(&job->points[i]);
        json_open_member(&result, ends[i].tick, '{');
        json_count_member(&result, "tick", reached.tick);
        json_count_member(&result, "frame", reached.frame);
        json_close(&result, '}');
    }
    if (worlds[0] && worlds[1])
        write_difference(self, worlds[0]->world, worlds[1]->world, &result);
    errand_keep_result(self, &result);
    portable_world_destroy(worlds[0]);
    portable_world_destroy(worlds[1]);
}

static void clean_up(errand *self)
{
    diff_job *job = self->job;
    past_clear(&job->points[0]);
    past_clear(&job->points[1]);
    if (!past_try_again(self, &job->points[0]))
        past_try_again(self, &job->points[1]);
}

void history_diff(errand *self)
{
    const cJSON *params = self->params;
    if (!json_member(params, ends[0].tick) && !json_member(params, ends[0].snapshot)) {
        rpc_set_error(&self->error, RPC_INVALID_PARAMS,
                      "room.diff needs \"from\" or \"from_snapshot\"");
        return;
    }
    room *subject = errand_room(self);
    diff_job *job = subject ? errand_alloc(self, sizeof *job) : NULL;
    if (!job)
        return;
    bool is_located = true;
    for (size_t i = 0; is_located && i < COUNT_OF(ends); i++)
        is_located = past_locate(subject, json_member(params, ends[i].snapshot),
                                 json_member(params, ends[i].tick), &job->points[i], &self->error);
    past_await(self);
    errand_continue_aside(self, job, compare, clean_up);
}
