/* A room's definitions, views, actions and systems: a section for each, and a line for each entry.
 */
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/show.h"

/* What goes without saying is left out. */
static bool is_worth_telling(const cJSON *param)
{
    if (json_key_is(param, "name") || cJSON_IsFalse(param) || cJSON_IsNull(param))
        return false;
    if (cJSON_IsString(param))
        return !strstr(param->string, "on_delete") || strcmp(param->valuestring, "remove") != 0;
    return !cJSON_IsObject(param) || param->child;
}

static void add_param(page *out, const cJSON *param)
{
    bool is_signature = json_key_is(param, "fields") || json_key_is(param, "args");
    if (!is_signature && !json_key_is(param, "query"))
        page_add(out, INK_NOTABLE, "%s%s", param->string, cJSON_IsTrue(param) ? "" : " ");
    if (!cJSON_IsObject(param)) {
        page_value(out, cJSON_IsTrue(param) ? NULL : param);
        return;
    }
    JSON_EACH (field, param) {
        page_add(out, INK_PLAIN, "%s%s%s", field == param->child ? "" : ", ", field->string,
                 json_key_is(param, "set") ? " = " : ": ");
        page_value(out, field);
    }
}

static const char *name_of(const cJSON *entry)
{
    return entry->string ? entry->string : json_text_at(entry, "name");
}

static void add_section(page *out, const cJSON *section)
{
    size_t width = 0;
    JSON_EACH (entry, section)
        width = size_max(width, strlen(name_of(entry)));
    page_line(out, INK_HEADING, "%s", section->string);
    JSON_EACH (entry, section) {
        page_add(out, INK_NAME, "  %-*s", (int)width, name_of(entry));
        JSON_EACH (param, cJSON_IsObject(entry) ? entry : NULL) {
            if (!is_worth_telling(param))
                continue;
            page_add(out, INK_PLAIN, "  ");
            add_param(out, param);
        }
        page_end_line(out);
    }
}

void show_schema(showing *shown)
{
    JSON_EACH (section, shown->result) {
        if (section->child)
            add_section(&shown->page, section);
    }
}
