#include "server/logic/source.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "ecs/base/spelling.h"
#include "server/base/log.h"

static bool check_name(const char *name, rpc_error *error)
{
    bool is_sound = *name && strlen(name) <= ECS_MAX_NAME;
    for (const char *at = name; is_sound && *at; at++) {
        bool starts_part = at == name || at[-1] == '/';
        is_sound = !control_character_length(at) && !(starts_part && (*at == '.' || *at == '/'));
    }
    return is_sound ||
           rpc_fail(error, RPC_INVALID_PARAMS,
                    "a script's name is a path of 1 to %d bytes within the scripts folder, no part "
                    "of which starts with a dot",
                    ECS_MAX_NAME);
}

static bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) &&
           strcmp(text + strlen(text) - strlen(ending), ending) == 0;
}

PRINTF_LIKE(2) static bool try_path(script_source *found, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(found->path, sizeof found->path, format, arguments);
    va_end(arguments);
    found->is_module = ends_with(found->path, ".so");
    struct stat status;
    return (size_t)length < sizeof found->path &&
           (found->is_module || ends_with(found->path, ".lua")) &&
           stat(found->path, &status) == 0 && S_ISREG(status.st_mode);
}

static void suggest_from(const char *folder, const char *name, rpc_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    spelling search = spelling_begin(name);
    for (struct dirent *entry; (entry = readdir(listing));) {
        char stem[sizeof entry->d_name];
        snprintf(stem, sizeof stem, "%.*s", (int)strcspn(entry->d_name, "."), entry->d_name);
        search.nearest = NULL;
        const char *candidate = strchr(name, '.') ? entry->d_name : stem;
        if (*stem && strcmp(candidate, name) != 0)
            spelling_consider(&search, candidate);
        rpc_suggest(error, search.nearest);
    }
    closedir(listing);
}

bool source_find(const char *folder, const char *name, script_source *found, rpc_error *error)
{
    static const char *const endings[] = {"", ".lua", ".so", "/room.lua", "/room.so"};
    if (!check_name(name, error))
        return false;
    if (!folder)
        return rpc_fail(error, RPC_NOT_FOUND,
                        "there is no script \"%s\", as ecsd was started without --scripts", name);
    found->folder_length = strlen(folder) + 1;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (try_path(found, "%s/%s%s", folder, name, endings[i]))
            return true;
    }
    rpc_set_error(error, RPC_NOT_FOUND, "no script under --scripts is named \"%s\"", name);
    suggest_from(folder, name, error);
    return false;
}

bool source_find_required(const script_source *script, const char *name, script_source *found,
                          rpc_error *error)
{
    if (!check_name(name, error))
        return false;
    char relative[ECS_MAX_NAME + 1];
    snprintf(relative, sizeof relative, "%s", name);
    for (char *dot = relative; (dot = strchr(dot, '.'));)
        *dot = '/';

    int own_folder_length = (int)(strrchr(script->path, '/') + 1 - script->path);
    found->folder_length = script->folder_length;
    return try_path(found, "%.*s%s.lua", own_folder_length, script->path, relative) ||
           try_path(found, "%.*s%s.lua", (int)script->folder_length, script->path, relative) ||
           rpc_fail(error, RPC_NOT_FOUND,
                    "there is no %s.lua beside the script, or in the scripts folder", relative);
}
