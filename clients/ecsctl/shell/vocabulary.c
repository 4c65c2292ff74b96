/* A param's type says what it takes, and for a text, so does its name. */
#include "clients/ecsctl/shell/vocabulary.h"

#include <glob.h>

#include "clients/ecsctl/ask.h"
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/params.h"
#include "protocol/json_build.h"

enum {
    SAMPLED_NAMES = 5000, /* of a room that is too large to search */
};

static void offer(offers *found, const char *word)
{
    if (!word || !*word || strncmp(word, found->stem, strlen(found->stem)) != 0)
        return;
    const char *kept =
        found->words.count < MOST_OFFERS ? arena_format(&found->memory, "%s", word) : NULL;
    found->is_partial |= !kept || !ARRAY_PUSH(NULL, &found->words, kept);
}

static const cJSON *fetch(offers *found, const char *method)
{
    ctl_session *session = found->session;
    const cJSON *result;
    bool is_ready =
        rpc_method_named(method)->is_roomless ? session->channel.socket >= 0 : session->is_joined;
    return is_ready && session_try(session, method, NULL, &result) == CTL_OK ? result : NULL;
}

void offer_commands(offers *found)
{
    for (const ctl_command *const *own = ctl_commands; *own; own++)
        offer(found, (*own)->about.name);
    for (const rpc_method *const *method = rpc_methods; *method; method++)
        offer(found, (*method)->name);
}

void offer_params(offers *found, const rpc_method *about)
{
    for (const rpc_param *param = about->params; param && param->name; param++)
        offer(found, arena_format(&found->memory, "--%s", param->name));
}

static void offer_section(offers *found, const cJSON *schema, const char *section)
{
    JSON_EACH (entry, json_member(schema, section)) {
        offer(found, entry->string ? entry->string : json_text_at(entry, "name"));
        offer(found, json_text_at(entry, "inverse"));
    }
}

static const cJSON *fields_of(const cJSON *schema, const char *name)
{
    const cJSON *component = json_member(json_member(schema, "components"), name);
    return json_member(component ? component : json_member(json_member(schema, "relations"), name),
                       "fields");
}

void offer_definitions(offers *found)
{
    const cJSON *schema = fetch(found, "schema");
    const char *dot = strchr(found->stem, '.');
    const char *name =
        dot ? arena_format(&found->memory, "%.*s", (int)(dot - found->stem), found->stem) : NULL;
    JSON_EACH (field, name ? fields_of(schema, name) : NULL)
        offer(found, arena_format(&found->memory, "%s.%s", name, field->string));
    offer_section(found, schema, "components");
    offer_section(found, schema, "relations");
}

void offer_fields(offers *found, const char *definition)
{
    JSON_EACH (field, fields_of(fetch(found, "schema"), definition))
        offer(found, field->string);
}

/* Names have no index by prefix, so a search looks at every entity. */
void offer_entities(offers *found)
{
    arena *memory = &found->memory;
    const cJSON *info = fetch(found, "room.info");
    if (!info)
        return;
    question asked = {"", NULL, SAMPLED_NAMES};
    if (json_number_at(info, "entities") <= QUICK_SCAN) {
        cJSON *args = json_new(memory, cJSON_Object);
        const char *beyond = arena_format(memory, "%s\U0010FFFF", found->stem);
        if (!json_add(args, "from", json_new_text(memory, found->stem)) ||
            !json_add(args, "to", json_new_text(memory, beyond)))
            return;
        asked = (question){"name() >= $from, name() < $to", args, MOST_OFFERS + 1};
    }
    const cJSON *names;
    if (ask_values(found->session, asked, (const char *[]){"name()", NULL}, &names) != CTL_OK)
        return;
    JSON_EACH (values, names)
        offer(found, cJSON_GetStringValue(values->child));
}

static void offer_listed(offers *found, const char *method, const char *list, const char *key)
{
    JSON_EACH (item, json_member(fetch(found, method), list))
        offer(found, json_text_at(item, key));
}

static void offer_paths(offers *found)
{
    const char *pattern = arena_format(&found->memory, "%s*", found->stem);
    glob_t paths;
    if (!pattern || glob(pattern, GLOB_MARK, NULL, &paths) != 0)
        return;
    for (size_t i = 0; i < paths.gl_pathc; i++)
        offer(found, paths.gl_pathv[i]);
    globfree(&paths);
}

/* The singular of what a param names: the `name` of view.delete is a view, as `view` is. */
static const char *subject_of(offers *found, const rpc_method *about, const rpc_param *param)
{
    const char *name = param->name;
    size_t length = strlen(name) - (param->type == RPC_STRINGS);
    if (strcmp(name, "name") == 0 && strstr(about->name, ".delete")) {
        name = about->name;
        length = strcspn(name, ".");
    }
    return arena_format(&found->memory, "%.*s", (int)length, name);
}

static void offer_named(offers *found, const char *subject)
{
    const char *section = arena_format(&found->memory, "%ss", subject);
    if (strcmp(subject, "room") == 0)
        offer_listed(found, "room.list", "rooms", "name");
    else if (strcmp(subject, "command") == 0)
        offer_commands(found);
    else if (strcmp(subject, "file") == 0)
        offer_paths(found);
    else if (section)
        offer_section(found, fetch(found, "schema"), section);
}

void offer_values(offers *found, const rpc_method *about, const rpc_param *param)
{
    const char *subject = subject_of(found, about, param);
    if (param->type == RPC_CHOICE) {
        for (const char *const *choice = param->choices; *choice; choice++)
            offer(found, *choice);
    } else if (strstr(param->name, "snapshot") || params_snapshot_for(about, param)) {
        offer_listed(found, "room.snapshots", "snapshots", "label");
    } else if (param->type == RPC_REF || param->type == RPC_REFS) {
        offer_entities(found);
    } else if (strcmp(param->name, "names") == 0) {
        offer_definitions(found);
    } else if (subject && (param->type == RPC_STRING || param->type == RPC_STRINGS)) {
        offer_named(found, subject);
    }
}
