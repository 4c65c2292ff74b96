/* Entities: a query's as a table, and a single one as a list. */
#include <inttypes.h>

#include "clients/ecsctl/ask.h"
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/show.h"
#include "protocol/json_build.h"

enum {
    MOST_NAMES = 100, /* that are looked up for one result */
    MOST_EDGES = 50,  /* that are listed for one relation of one entity */
};

typedef struct {
    char text[24];
} handle_key;

static handle_key key_of(const cJSON *edge)
{
    handle_key key;
    snprintf(key.text, sizeof key.text, "%" PRIu64, json_whole(json_member(edge, "target")));
    return key;
}

static void want_names(arena *memory, const cJSON *row, cJSON *names)
{
    JSON_EACH (relation, json_member(row, "relations")) {
        JSON_EACH (edge, relation) {
            handle_key key = key_of(edge);
            if (json_length(names) == MOST_NAMES)
                return;
            const char *kept =
                json_member(names, key.text) ? NULL : arena_format(memory, "%s", key.text);
            if (kept)
                json_add(names, kept, json_new_text(memory, ""));
        }
    }
}

/* Names only make a row easier to read. If they cannot be had, as when a target has died in the
 * meantime, its handles are shown alone. */
static void look_up_names(ctl_call *call, cJSON *names)
{
    if (!json_first(names) || call->about->hosted == RPC_HOST_SUBSCRIBE)
        return; /* a request would pass over the first deltas */
    arena *memory = call->memory;
    cJSON *params = json_new(memory, cJSON_Object);
    cJSON *select = json_add(params, "select", json_new(memory, cJSON_Array));
    bool is_whole = json_add(params, "query", json_new_text(memory, "")) &&
                    json_add(params, "limit", json_new_number(memory, 1));
    JSON_EACH (name, names) {
        const char *expression = arena_format(memory, "name(#%s)", name->string);
        is_whole &= expression && json_add(select, NULL, json_new_text(memory, expression));
    }
    const cJSON *result;
    if (!is_whole || session_try(call->session, "query", params, &result) != CTL_OK)
        return;
    const cJSON *found = json_first(json_first(json_member(result, "values")));
    for (cJSON *name = names->child; name && found; name = name->next, found = found->next) {
        char *kept = cJSON_IsString(found) ? arena_format(memory, "%s", found->valuestring) : NULL;
        name->valuestring = kept ? kept : name->valuestring;
    }
}

static void add_edge(page *out, const cJSON *edge, const cJSON *names)
{
    const cJSON *match = json_member(edge, "match");
    page_entity(out, json_whole(json_member(edge, "target")),
                match ? json_text_at(match, "name") : json_text_at(names, key_of(edge).text));
    const cJSON *details[] = {json_member(edge, "data"), json_member(match, "components"),
                              json_member(match, "relations")};
    for (size_t i = 0; i < COUNT_OF(details); i++) {
        if (!json_first(details[i]))
            continue;
        page_add(out, INK_PLAIN, " (");
        page_value(out, details[i]);
        page_add(out, INK_PLAIN, ")");
    }
}

static void add_edges(page *out, const cJSON *edges, const cJSON *names)
{
    const cJSON *edge = json_first(edges);
    for (size_t listed = 0; edge && listed < MOST_EDGES; edge = edge->next, listed++) {
        page_add(out, INK_PLAIN, "%s", listed ? ", " : "");
        add_edge(out, edge, names);
    }
    if (edge)
        page_add(out, INK_FAINT, ", and %zu more", json_length(edges) - MOST_EDGES);
}

static void add_component(sheet *table, const char *prefix, const char *name, const cJSON *value)
{
    char heading[256];
    snprintf(heading, sizeof heading, "%s%s", prefix, name);
    if (!json_first(value))
        page_add(sheet_text(table, heading, INK_GOOD), INK_PLAIN, "✓");
    JSON_EACH (field, value) {
        snprintf(heading, sizeof heading, "%s%s.%s", prefix, name, field->string);
        sheet_value(table, heading, field);
    }
}

void show_row(sheet *table, const cJSON *row, const cJSON *names)
{
    sheet_add_row(table);
    sheet_value(table, "entity", json_member(row, "entity"));
    page_value(sheet_text(table, "name", INK_NAME), json_member(row, "name"));
    JSON_EACH (component, json_member(row, "components"))
        add_component(table, "", component->string, component);
    JSON_EACH (relation, json_member(row, "relations"))
        add_edges(sheet_text(table, relation->string, INK_PLAIN), relation, names);
    JSON_EACH (inherited, json_member(row, "up"))
        add_component(table, "up ", inherited->string, json_member(inherited, "value"));
}

static void add_values(sheet *table, const cJSON *values, const cJSON *select)
{
    sheet_add_row(table);
    const cJSON *expression = cJSON_IsArray(select) ? select->child : select;
    for (const cJSON *value = json_first(values); value && expression;
         value = value->next, expression = expression->next)
        sheet_value(table, expression->valuestring, value);
}

/* Gives how many there are in the table. */
static size_t add_matches(showing *shown, sheet *table, const cJSON *matches, size_t most)
{
    cJSON *names = json_new(shown->call->memory, cJSON_Object);
    JSON_EACH (match, names ? matches : NULL)
        want_names(shown->call->memory, match, names);
    look_up_names(shown->call, names);

    for (const cJSON *match = json_first(matches); match && table->rows < most;
         match = match->next) {
        if (cJSON_IsObject(match)) {
            show_row(table, match, names);
        } else if (cJSON_IsArray(match)) {
            add_values(table, match, json_member(shown->call->params, "select"));
        } else {
            sheet_add_row(table);
            sheet_value(table, "entity", match);
        }
    }
    return table->rows;
}

void show_query(showing *shown)
{
    page *out = &shown->page;
    const cJSON *matches = NULL;
    JSON_EACH (member, shown->result) {
        if (cJSON_IsArray(member) && !json_key_is(member, "plan"))
            matches = member;
    }
    sheet table = {0};
    bool has_limit = json_member(shown->call->params, "limit") != NULL;
    size_t count = add_matches(shown, &table, matches, has_limit ? SIZE_MAX : USUAL_ROWS);
    sheet_draw(&table, out);

    double tick = json_number_at(shown->result, "tick");
    if (!matches)
        page_line(out, INK_PLAIN, "%.0f", json_number_at(shown->result, "count"));
    else if (count < json_length(matches))
        page_line(out, INK_NOTABLE, "The first %zu rows, at tick %.0f. There are more%s", count,
                  tick, shown->call->about->hosted ? "." : ": use --limit.");
    else
        page_line(out, INK_FAINT, "%zu row%s, at tick %.0f", count, count == 1 ? "" : "s", tick);
    show_objects(out, json_member(shown->result, "plan"));
}

void show_entity(showing *shown)
{
    page *out = &shown->page;
    const cJSON *row = shown->result;
    cJSON *names = json_new(shown->call->memory, cJSON_Object);
    if (names)
        want_names(shown->call->memory, row, names);
    look_up_names(shown->call, names);

    const cJSON *parts[] = {json_member(row, "components"), json_member(row, "relations")};
    size_t width = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        JSON_EACH (definition, parts[i])
            width = size_max(width, strlen(definition->string));
    }
    page_entity(out, json_whole(json_member(row, "entity")), json_text_at(row, "name"));
    page_line(out, INK_FAINT, ", at tick %.0f", json_number_at(row, "tick"));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        JSON_EACH (definition, parts[i]) {
            page_add(out, INK_HEADING, "  %-*s", (int)width, definition->string);
            page_add(out, INK_PLAIN, "%s", cJSON_IsArray(definition) ? "  → " : "  ");
            if (cJSON_IsArray(definition))
                add_edges(out, definition, names);
            else
                page_value(out, definition);
            page_end_line(out);
        }
    }
}
