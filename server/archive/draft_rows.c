/* A draft's entities. */
#include "protocol/value.h"
#include "server/archive/draft.h"

static const rpc_param *const edge_params =
    RPC_PARAMS({"target", RPC_REF, .required = true}, {"data", RPC_OBJECT});

static bool put_off_edge(draft *self, const cJSON *source, const char *relation, const cJSON *edge)
{
    if (rpc_is_ref(edge))
        return draft_put_off_edge(self, (draft_edge){source, relation, edge});
    if (edge->type != cJSON_Object)
        return rpc_fail(&self->call.error, RPC_INVALID_PARAMS,
                        "an edge of %.255s is a handle, a name or {target, data}, not %s", relation,
                        json_type_phrase(edge));
    return rpc_check_params("an edge", edge_params, edge, &self->call.error) &&
           draft_put_off_edge(self, (draft_edge){source, relation, json_member(edge, "target"),
                                                 json_member(edge, "data")});
}

static bool put_off_edges(draft *self, ecs_entity entity, const cJSON *relations)
{
    const cJSON source = {.type = cJSON_Number, .valuedouble = (double)entity};
    for (const cJSON *given = relations ? relations->child : NULL; given; given = given->next) {
        bool is_list = given->type == cJSON_Array;
        for (const cJSON *edge = is_list ? given->child : given; edge;
             edge = is_list ? edge->next : NULL) {
            if (!put_off_edge(self, &source, given->string, edge))
                return false;
        }
    }
    return true;
}

static bool put_off_row(draft *self, backlog which)
{
    self->rows_put_off++;
    return draft_put_off(self, which);
}

/* A later line may define the component, or give it more fields. */
static bool may_yet_fit(const draft *self)
{
    rpc_error_kind kind = self->call.error.kind;
    return !self->is_catching_up && (kind == RPC_NOT_FOUND || kind == RPC_INVALID_VALUE);
}

bool draft_add_row(draft *self, const cJSON *row)
{
    rpc_call *call = &self->call;
    const cJSON *handle = json_member(row, "entity");
    if (!self->is_catching_up) {
        if (!rpc_ok(call, ecs_require_room_for(call->world, self->rows_put_off + 1)))
            return false;
        if (!handle)
            return put_off_row(self, BACKLOG_BARE_ROWS);
        if (self->backlogs[BACKLOG_ROWS].size > 0)
            return put_off_row(self, BACKLOG_ROWS); /* which keeps their order */
    }

    ecs_spawn_options options = {.name = cJSON_GetStringValue(json_member(row, "name"))};
    if (!rpc_components_read(call, 0, json_member(row, "components"), &options.components,
                             &options.component_count)) {
        if (!may_yet_fit(self))
            return false;
        call->error = (rpc_error){.memory = call->error.memory};
        return put_off_row(self, BACKLOG_ROWS);
    }
    ecs_entity entity = handle ? (ecs_entity)handle->valuedouble : 0;
    return rpc_ok(call, handle ? ecs_spawn_as(call->world, &options, entity)
                               : ecs_spawn(call->world, &options, &entity)) &&
           put_off_edges(self, entity, json_member(row, "relations"));
}
