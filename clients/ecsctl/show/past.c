/* What happened: events, the difference between two ticks, and why an entity died. */
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/show.h"

static void add_identity(page *out, const cJSON *object)
{
    page_entity(out, json_whole(json_member(object, "entity")), json_text_at(object, "name"));
}

/* Only the fields that differ. */
static void add_alteration(page *out, const cJSON *before, const cJSON *value)
{
    const char *separator = "";
    JSON_EACH (field, value) {
        const cJSON *old = json_member(before, field->string);
        if (old && json_equal(old, field))
            continue;
        page_add(out, INK_FAINT, "%s%s: ", separator, field->string);
        page_value(out, old);
        page_add(out, INK_PLAIN, "%s", old ? " → " : "");
        page_value(out, field);
        separator = ", ";
    }
}

static ink ink_of(const char *kind)
{
    if (strcmp(kind, "set") == 0)
        return INK_NOTABLE;
    return strcmp(kind, "spawn") == 0 || strcmp(kind, "add") == 0 ? INK_GOOD : INK_BAD;
}

static void add_component_or_edge(page *out, const cJSON *event)
{
    page_add(out, INK_PLAIN, "%s%s", json_text_at(event, "component"),
             json_text_at(event, "relation"));
    if (json_member(event, "target"))
        page_add(out, INK_PLAIN, " → #%.0f", json_number_at(event, "target"));
}

void show_event(page *out, const cJSON *event)
{
    const char *kind = json_text_at(event, "event");
    page_add(out, ink_of(kind), "%-6s  ", kind);
    add_identity(out, event);
    page_add(out, INK_PLAIN, "  ");
    add_component_or_edge(out, event);
    page_add(out, INK_PLAIN, "  ");
    add_alteration(out, json_member(event, "before"), json_member(event, "value"));
    if (json_member(event, "cause"))
        page_add(out, INK_FAINT, " (its target was deleted)");
    page_end_line(out);
}

static void add_context_change(page *out, const cJSON *change)
{
    const cJSON *sides[] = {json_member(change, "before"), json_member(change, "value")};
    page_add(out, INK_NOTABLE, "context ");
    page_add(out, INK_PLAIN, "%s: ", change->string);
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        page_add(out, INK_PLAIN, "%s%s", i ? " → " : "", sides[i] ? "" : "(none)");
        page_value(out, sides[i]);
    }
    page_end_line(out);
}

void show_diff(showing *shown)
{
    page *out = &shown->page;
    const cJSON *diff = shown->result;
    page_line(out, INK_HEADING, "From tick %.0f to tick %.0f",
              json_number_at(json_member(diff, "from"), "tick"),
              json_number_at(json_member(diff, "to"), "tick"));
    JSON_EACH (names, json_member(diff, "definitions")) {
        JSON_EACH (name, names) {
            page_add(out, INK_NOTABLE, "%-7s ", names->string);
            page_value(out, name);
            page_end_line(out);
        }
    }
    JSON_EACH (change, json_member(diff, "context"))
        add_context_change(out, change);
    JSON_EACH (event, json_member(diff, "events"))
        show_event(out, event);

    double total = 0;
    JSON_EACH (count, json_member(diff, "counts"))
        total += json_number(count);
    size_t listed = json_length(json_member(diff, "events"));
    if ((double)listed < total)
        page_add(out, INK_NOTABLE, "The first %zu of ", listed);
    page_add(out, INK_FAINT, "%.0f event%s", total, total == 1 ? "" : "s");
    JSON_EACH (count, json_member(diff, "counts")) {
        if (json_number(count) > 0)
            page_add(out, INK_FAINT, ", %.0f %s", json_number(count), count->string);
    }
    page_end_line(out);
    JSON_EACH (part, json_member(diff, "breakdown")) {
        const char *kind = json_text_at(part, "event");
        page_add(out, INK_PLAIN, "%9.0f  ", json_number_at(part, "count"));
        page_add(out, ink_of(kind), "%-6s  ", kind);
        page_line(out, INK_PLAIN, "%s", json_text_at(part, "definition"));
    }
}

static void add_cascade(page *out, const cJSON *deleted)
{
    const cJSON *cascade = json_member(deleted, "cascade");
    double unlisted = json_number_at(deleted, "cascade_length") - (double)json_length(cascade);
    JSON_EACH (link, cascade) {
        if (!link->next && unlisted > 0)
            page_line(out, INK_FAINT, "  … %.0f more steps", unlisted);
        page_add(out, INK_PLAIN, "  %s %s ",
                 link == cascade->child ? "because it was" : "which was",
                 json_text_at(link, "relation"));
        add_identity(out, link);
        page_end_line(out);
    }
}

/* A subject that sent nothing is one whose seat ended. */
static void add_causes(page *out, const cJSON *deleted)
{
    const char *const causes[][2] = {
        {"method", " by "},
        {"handler", " in "},
        {"role", ", sent as "},
        {"subject", json_member(deleted, "role") ? " " : ", on the departure of "},
        {"address", " from "},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        const char *cause = json_text_at(deleted, causes[i][0]);
        if (*cause) {
            page_add(out, INK_PLAIN, "%s", causes[i][1]);
            page_add(out, INK_HEADING, "%s", cause);
        }
    }
}

/* The change that a hook heard of, and who made it. */
static void add_prompt(page *out, const cJSON *change)
{
    const char *kind = json_text_at(change, "event");
    page_add(out, INK_PLAIN, "  set off by ");
    page_add(out, ink_of(kind), "%s ", kind);
    add_component_or_edge(out, change);
    page_add(out, INK_PLAIN, " on ");
    add_identity(out, change);
    add_causes(out, change);
    page_end_line(out);
}

void show_why(showing *shown)
{
    page *out = &shown->page;
    const cJSON *deleted = json_member(shown->result, "deleted");
    add_identity(out, shown->result);
    if (!deleted) {
        page_line(out, INK_GOOD, " is alive");
        return;
    }
    page_add(out, INK_PLAIN, " was deleted at tick %.0f, frame %.0f, on ",
             json_number_at(deleted, "tick"), json_number_at(deleted, "frame"));
    page_time(out, json_number_at(deleted, "time"));
    page_end_line(out);
    add_cascade(out, deleted);
    page_add(out, INK_PLAIN, "  %s",
             json_first(json_member(deleted, "cascade")) ? "which was deleted" : "directly");
    add_causes(out, deleted);
    page_end_line(out);
    if (json_member(deleted, "set_off_by"))
        add_prompt(out, json_member(deleted, "set_off_by"));
    if (json_member(shown->result, "restored_at"))
        page_line(out, INK_NOTABLE, "The room has since been restored, at tick %.0f.",
                  json_number_at(shown->result, "restored_at"));
}
