#include "server/sim/locate.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unistr.h>

#include "ecs/base/hash.h"
#include "server/logic/source.h"
#include "server/sim/text.h"

enum {
    BLOCK_SIZE = 16 * 1024,
};

/* Only the folder is resolved, so that a link to a script keeps its own name. */
static bool find_by_path(const char *given, script_source *found, rpc_error *error)
{
    char folder[PATH_MAX];
    char *whole = text_format(error, "%s", given);
    char *parent = text_format(error, "%s", given);
    if (!whole || !parent)
        return false;
    if (realpath(given, folder) && source_find(folder, "room", found, error))
        return true;
    return realpath(dirname(parent), folder) && source_find(folder, basename(whole), found, error);
}

static bool means(const char *folder, const char *name, const script_source *script)
{
    arena scratch = {0};
    script_source found;
    bool is_found = source_find(folder, name, &found, &(rpc_error){.memory = &scratch});
    arena_clear(&scratch);
    return is_found && strcmp(found.path, script->path) == 0;
}

/* Gives the script the shortest name that leads to it from a folder, if there is any. */
static bool name_from(sim_plan *plan, const char *folder, const script_source *script)
{
    size_t length = strlen(folder);
    if (strncmp(script->path, folder, length) != 0 || script->path[length] != '/')
        return false;
    const char *relative = script->path + length + 1;
    const char *ends[] = {strrchr(relative, '/'), strrchr(relative, '.'), strchr(relative, '\0')};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        plan->script =
            ends[i] ? arena_copy_text(&plan->memory, relative, (size_t)(ends[i] - relative)) : NULL;
        if (plan->script && means(folder, plan->script, script)) {
            plan->settings.scripts = arena_copy_text(&plan->memory, folder, length);
            return plan->settings.scripts != NULL;
        }
    }
    return false;
}

static bool name_from_own_folder(sim_plan *plan, const script_source *script)
{
    script_source folder = *script;
    char *slash = strrchr(folder.path, '/');
    bool is_named_by_folder = strcmp(slash, script->is_module ? "/room.so" : "/room.lua") == 0;
    *slash = '\0';
    char *parent_end = strrchr(folder.path, '/');
    if (is_named_by_folder && parent_end) {
        *parent_end = '\0';
        if (name_from(plan, folder.path, script))
            return true;
        *parent_end = '/';
    }
    return name_from(plan, folder.path, script);
}

static bool hash_file(const char *path, uint64_t *hash, rpc_error *error)
{
    FILE *file = fopen(path, "re");
    char block[BLOCK_SIZE];
    while (file && !feof(file) && !ferror(file))
        *hash = hash_bytes(block, fread(block, 1, sizeof block, file), *hash);
    bool is_read = (file && !ferror(file)) ||
                   rpc_fail(error, RPC_NOT_FOUND, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    return is_read;
}

static void explain_absence(const char *given, rpc_error *error)
{
    /* A folder that cannot be entered may well have a room.lua. */
    const char *inside = text_format(error, "%s/.", given);
    if (!inside)
        return;
    if (access(given, F_OK) != 0 || (access(inside, F_OK) != 0 && errno == EACCES))
        rpc_set_error(error, RPC_NOT_FOUND, "cannot find the script \"%s\": %s", given,
                      strerror(errno));
    else
        rpc_set_error(error, RPC_NOT_FOUND,
                      "\"%s\" is not a .lua or .so file, or a folder with a room.lua or room.so",
                      given);
}

static bool find(const char *given, const char *scripts, script_source *found, rpc_error *error)
{
    if (find_by_path(given, found, error))
        return true;
    const char *nearest = error->suggestion;
    if (scripts && source_find(scripts, given, found, error))
        return true;
    if (error->suggestion)
        nearest = error->suggestion;
    explain_absence(given, error);
    return rpc_suggest(error, nearest);
}

bool locate_script(sim_plan *plan, const char *given, rpc_error *error)
{
    char resolved[PATH_MAX];
    const char *scripts =
        plan->settings.scripts ? realpath(plan->settings.scripts, resolved) : NULL;
    if (plan->settings.scripts && !scripts)
        return rpc_fail(error, RPC_NOT_FOUND, "cannot use the scripts folder %s: %s",
                        plan->settings.scripts, strerror(errno));
    script_source script = {0};
    if (!find(given, scripts, &script, error))
        return false;
    if (!(scripts && name_from(plan, scripts, &script)) && !name_from_own_folder(plan, &script))
        return rpc_fail_no_memory(error);
    if (u8_check((const uint8_t *)plan->script, strlen(plan->script)))
        return rpc_fail(error, RPC_INVALID_PARAMS, "the script's name is not UTF-8");
    if (!plan->room)
        plan->room = plan->script;
    *error = (rpc_error){.memory = error->memory};
    return hash_file(script.path, &plan->source_hash, error);
}
