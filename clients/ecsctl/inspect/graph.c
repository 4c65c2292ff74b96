/* graph: edges in Graphviz's DOT. A node's id is its handle, so a name is only ever a label. */
#include <inttypes.h>

#include "clients/ecsctl/ask.h"
#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/page.h"
#include "clients/ecsctl/terminal.h"
#include "ecs/base/array.h"
#include "ecs/base/hash.h"
#include "ecs/base/map.h"
#include "protocol/json_build.h"

enum {
    SOURCES_A_QUERY = 100,
};

typedef struct {
    ctl_call *call;
    page out;
    hash_map drawn;    /* handles, and hashes of symmetric edges */
    u64_array sources; /* what the query matched. It is run once, as it may be costly */
    uint64_t edges_left;
    bool is_cut;
} dot_writer;

/* Graphviz reads backslash escapes and HTML entities in a label. */
static void write_label(ecs_buffer *out, const char *text)
{
    ecs_buffer safe = {0};
    terminal_escape(&safe, text, strlen(text));
    out->failed |= safe.failed;
    buffer_append_text(out, " [label=\"");
    for (size_t i = 0; i < safe.size; i++) {
        char byte = safe.data[i];
        buffer_append_text(out, byte == '"' || byte == '\\' ? "\\" : "");
        buffer_append_byte(out, byte);
        buffer_append_text(out, byte == '&' ? "amp;" : "");
    }
    buffer_append_text(out, "\"]");
    ecs_buffer_clear(&safe);
}

static bool is_new(dot_writer *self, uint64_t key)
{
    if (!key || map_find(&self->drawn, key))
        return false;
    if (map_reserve(NULL, &self->drawn, 1))
        map_insert(&self->drawn, key);
    else
        self->out.text.failed = true;
    return true;
}

/* A match's values at `position` are a handle and its name. */
static uint64_t write_node(dot_writer *self, const cJSON *values, int position)
{
    uint64_t entity = json_whole(cJSON_GetArrayItem(values, position));
    const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(values, position + 1));
    if (is_new(self, entity)) {
        char handle[24];
        snprintf(handle, sizeof handle, "#%" PRIu64, entity);
        page_add(&self->out, INK_PLAIN, "  %s", handle + 1);
        write_label(&self->out.text, name ? name : handle);
        page_end_line(&self->out);
    }
    return entity;
}

static void write_edge(dot_writer *self, const char *relation, bool is_symmetric,
                       const cJSON *values)
{
    uint64_t source = write_node(self, values, 0);
    uint64_t target = write_node(self, values, 2);
    uint64_t ends[] = {size_min(source, target), size_max(source, target)};
    if (is_symmetric && !is_new(self, hash_bytes(ends, sizeof ends, hash_text(relation, 0))))
        return;
    page_add(&self->out, INK_PLAIN, "  %" PRIu64 " -> %" PRIu64, source, target);
    write_label(&self->out.text, relation);
    page_line(&self->out, INK_PLAIN, "%s", is_symmetric ? " [dir=none]" : "");
}

/* The terms for the edges from a batch of the sources, or if there are none, from any entity. */
static const char *edge_terms(const dot_writer *self, const char *relation, size_t first,
                              size_t end)
{
    page terms = {0};
    for (size_t i = first; i < end; i++)
        page_add(&terms, INK_PLAIN, "$this == #%" PRIu64 "%s", self->sources.items[i],
                 i + 1 < end ? " || " : ", ");
    page_add(&terms, INK_PLAIN, "%s($to)", relation);
    const char *kept = terms.text.failed
                           ? NULL
                           : arena_copy_text(self->call->memory, terms.text.data, terms.text.size);
    ecs_buffer_clear(&terms.text);
    return kept;
}

/* One source that has died since it matched spoils the query, which is then asked in halves.
 * NOLINTNEXTLINE(misc-no-recursion) */
static ctl_status write_batch(dot_writer *self, const char *relation, bool is_symmetric,
                              size_t first, size_t end)
{
    static const char *const ends[] = {"$this", "name()", "$to", "name($to)", NULL};
    question asked = {edge_terms(self, relation, first, end), NULL, self->edges_left + 1,
                      .may_be_dead = true};
    const cJSON *edges;
    ctl_status status = ask_values(self->call->session, asked, ends, &edges);
    if (status == CTL_OK && !edges && end - first > 1) {
        size_t middle = first + (end - first) / 2;
        status = write_batch(self, relation, is_symmetric, first, middle);
        return status == CTL_OK ? write_batch(self, relation, is_symmetric, middle, end) : status;
    }
    const cJSON *edge = json_first(edges);
    for (; edge && self->edges_left > 0; edge = edge->next, self->edges_left--)
        write_edge(self, relation, is_symmetric, edge);
    self->is_cut |= edge != NULL;
    return status;
}

static ctl_status write_relation(dot_writer *self, const char *relation, const cJSON *definitions)
{
    bool is_symmetric = cJSON_IsTrue(json_member(json_member(definitions, relation), "symmetric"));
    size_t count = command_text(self->call, "query") ? self->sources.count : 1;
    ctl_status status = ask_check_identifier(relation);
    for (size_t first = 0; first < count && status == CTL_OK; first += SOURCES_A_QUERY)
        status = write_batch(self, relation, is_symmetric, first,
                             size_min(first + SOURCES_A_QUERY, self->sources.count));
    return status;
}

/* What a query matches is drawn even if it has no edges. */
static ctl_status write_matches(dot_writer *self, const char *query)
{
    question asked = {query, json_member(self->call->params, "args"), self->edges_left + 1};
    const cJSON *matches;
    ctl_status status =
        ask_values(self->call->session, asked, (const char *[]){"$this", "name()", NULL}, &matches);
    const cJSON *match = json_first(matches);
    for (uint64_t i = 0; match && i < self->edges_left; match = match->next, i++) {
        if (!ARRAY_PUSH(NULL, &self->sources, write_node(self, match, 0)))
            return output_no_memory();
    }
    self->is_cut |= match != NULL;
    return status;
}

static ctl_status write_body(dot_writer *self)
{
    ctl_call *call = self->call;
    const cJSON *schema;
    ctl_status status = session_call(call->session, "schema", NULL, &schema);
    if (status != CTL_OK)
        return status;
    schema = json_copy(call->memory, schema);
    if (!schema)
        return output_no_memory();

    if (command_text(call, "query"))
        status = write_matches(self, command_text(call, "query"));
    const cJSON *definitions = json_member(schema, "relations");
    const cJSON *chosen = json_member(call->params, "relations");
    for (const cJSON *each = json_first(chosen ? chosen : definitions); each && status == CTL_OK;
         each = each->next)
        status = write_relation(self, chosen ? each->valuestring : each->string, definitions);
    return status;
}

static ctl_status run_graph(ctl_call *call)
{
    if (json_member(call->params, "args") && !command_text(call, "query"))
        return output_failure(CTL_MISUSED, "--args belongs with a query");
    double limit = command_number(call, "limit", 500);
    dot_writer self = {call, .edges_left = (uint64_t)limit};
    page_line(&self.out, INK_PLAIN, "digraph {");
    page_line(&self.out, INK_PLAIN, "  rankdir=BT");
    page_line(&self.out, INK_PLAIN, "  node [shape=box, style=rounded]");
    ctl_status status = write_body(&self);
    page_line(&self.out, INK_PLAIN, "}");
    if (status == CTL_OK)
        status = page_print(&self.out);
    if (status == CTL_OK && self.is_cut)
        output_complaint("the graph was cut at %.0f; narrow it with a query, or raise --limit",
                         limit);
    ecs_buffer_clear(&self.out.text);
    map_clear(NULL, &self.drawn);
    ARRAY_CLEAR(NULL, &self.sources);
    return status;
}

const ctl_command ctl_graph = {
    .about = {"graph", "Print edges as Graphviz DOT.",
              RPC_PARAMS(
                  {"query", RPC_STRING, "Only these entities, and the edges from them."},
                  {"relations", RPC_STRINGS, "Only these relations."},
                  {"args", RPC_OBJECT, "Values for the query's variables."},
                  {"limit", RPC_COUNT, "At most so many matches and edges; 500 by default."})},
    .run = run_graph,
};
