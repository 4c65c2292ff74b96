/* What each kind of line does to a draft. */
#include <inttypes.h>

#include "protocol/methods/methods.h"
#include "server/archive/draft.h"
#include "server/archive/lines.h"

enum {
    NESTING_OF_A_ROW = 4, /* a value lies up to so much deeper in a row than in a request */
};

static bool check(draft *self, const char *owner, const rpc_param *params)
{
    return rpc_check_params(owner, params, self->call.params, &self->call.error);
}

static bool note_only_line(draft *self, uint64_t *line)
{
    if (*line)
        return rpc_fail(&self->call.error, RPC_CONFLICT, "\"%s\" is already on line %" PRIu64,
                        self->call.params->string, *line);
    *line = self->line;
    return true;
}

static bool read_export(draft *self)
{
    const cJSON *format = rpc_arg(&self->call, "format");
    if (!format || !json_is_integer(format, ARCHIVE_FORMAT, ARCHIVE_FORMAT))
        return rpc_fail(&self->call.error, RPC_INVALID_PARAMS,
                        "this ecsd reads only exports of \"format\" %d", ARCHIVE_FORMAT);
    return check(self, "\"export\"", RPC_PARAMS({"format", RPC_COUNT})) &&
           note_only_line(self, &self->export_line);
}

static bool read_end(draft *self)
{
    return check(self, "\"end\"", RPC_NO_PARAMS) && note_only_line(self, &self->end_line);
}

static bool read_room(draft *self)
{
    return note_only_line(self, &self->room_line) &&
           properties_read_room(&self->call, &self->facts);
}

static bool read_handles(draft *self)
{
    if (!check(
            self, "\"handles\"",
            RPC_PARAMS({"last_index", RPC_COUNT, .required = true}, {"last_retired", RPC_COUNT})))
        return false;
    uint64_t last_index = rpc_arg_count(&self->call, "last_index", 0);
    uint64_t last_retired = rpc_arg_count(&self->call, "last_retired", 0);
    if (last_index > UINT32_MAX || last_retired > UINT32_MAX)
        return rpc_fail(&self->call.error, RPC_INVALID_PARAMS, "an index is below 2^32");
    self->sequence = (ecs_sequence){(uint32_t)last_index, (uint32_t)last_retired};
    return note_only_line(self, &self->handles_line);
}

static bool read_free(draft *self)
{
    for (const cJSON *handle = self->call.params->child; handle; handle = handle->next) {
        if (!json_is_integer(handle, 1, JSON_EXACT_INTEGER))
            return rpc_fail(&self->call.error, RPC_INVALID_PARAMS, "\"free\" lists handles");
        if (!ARRAY_PUSH(&self->workspace, &self->free_handles, (ecs_entity)handle->valuedouble))
            return rpc_fail_no_memory(&self->call.error);
    }
    return true;
}

static bool read_edge(draft *self)
{
    rpc_call *call = &self->call;
    return check(self, "\"edge\"",
                 RPC_PARAMS({"source", RPC_REF, .required = true},
                            {"relation", RPC_STRING, .required = true},
                            {"target", RPC_REF, .required = true}, {"data", RPC_OBJECT})) &&
           draft_put_off_edge(self,
                              (draft_edge){rpc_arg(call, "source"), rpc_arg_text(call, "relation"),
                                           rpc_arg(call, "target"), rpc_arg(call, "data")});
}

/* A line that is not a row has one member. Its value goes to a method, to a function of the world's
 * properties, or to one of those above. */
#define LINE_KINDS(X)                                                                              \
    X("component", RPC_OBJECT, .method = &rpc_component_define)                                    \
    X("relation", RPC_OBJECT, .method = &rpc_relation_define)                                      \
    X("view", RPC_OBJECT, .method = &rpc_view_define, .is_query = true)                            \
    X("system", RPC_OBJECT, .method = &rpc_system_define, .is_query = true)                        \
    X("edge", RPC_OBJECT, .read = read_edge)                                                       \
    X("room", RPC_OBJECT, .read = read_room)                                                       \
    X("context", RPC_OBJECT, .handler = properties_read_context)                                   \
    X("timers", RPC_OBJECT, .handler = properties_read_timers)                                     \
    X("timer", RPC_OBJECT, .handler = properties_read_timer)                                       \
    X("seat", RPC_OBJECT, .handler = properties_read_seat)                                         \
    X("property", RPC_OBJECT, .handler = properties_read_other)                                    \
    X("handles", RPC_OBJECT, .read = read_handles)                                                 \
    X("free", RPC_ARRAY, .read = read_free)                                                        \
    X("export", RPC_OBJECT, .read = read_export)                                                   \
    X("end", RPC_OBJECT, .read = read_end)

typedef struct {
    const char *name;
    const rpc_method *method;
    rpc_handler handler;
    bool (*read)(draft *self);
    bool is_query;
} line_kind;

#define LINE_KIND(name, type, ...) {name, __VA_ARGS__},
static const line_kind kinds[] = {LINE_KINDS(LINE_KIND)};

#define LINE_MEMBER(name, type, ...)                                                               \
    ,                                                                                              \
    {                                                                                              \
        name, type                                                                                 \
    }
static const rpc_param *const line_members =
    RPC_PARAMS({"entity", RPC_COUNT}, {"name", RPC_STRING}, {"components", RPC_OBJECT},
               {"relations", RPC_OBJECT} LINE_KINDS(LINE_MEMBER));

/* NULL for a row. */
static const line_kind *kind_of(const cJSON *line)
{
    for (const cJSON *member = line->child; member; member = member->next) {
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            if (json_key_is(member, kinds[i].name))
                return &kinds[i];
        }
    }
    return NULL;
}

static bool run_method(draft *self, const line_kind *kind)
{
    if (!check(self, kind->method->name, kind->method->params))
        return false;
    return kind->is_query && !self->is_catching_up ? draft_put_off(self, BACKLOG_QUERIES)
                                                   : kind->method->handler(&self->call);
}

bool draft_apply_line(draft *self, uint64_t number, text_span text)
{
    rpc_error *error = &self->call.error;
    self->line = number;
    self->text = text;
    arena_rewind(&self->scratch, 0);
    size_t nesting = self->stage.settings->max_nesting + NESTING_OF_A_ROW;
    const cJSON *line = json_parse(text.data, text.size, nesting, error);
    if (error->kind || !json_check(line, error) ||
        !rpc_check_params("a line", line_members, line, error))
        return false;

    const line_kind *kind = kind_of(line);
    if (!kind)
        return draft_add_row(self, line);
    if (line->child->next)
        return rpc_fail(error, RPC_INVALID_PARAMS, "a line with \"%s\" has no other member",
                        kind->name);
    self->call.params = line->child;
    if (kind->method)
        return run_method(self, kind);
    return kind->handler ? kind->handler(&self->call) : kind->read(self);
}
