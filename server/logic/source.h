/* Finding scripts by name. A name can only lead to a file under the scripts folder. */
#ifndef SERVER_LOGIC_SOURCE_H
#define SERVER_LOGIC_SOURCE_H

#include <limits.h>

#include "protocol/error.h"

typedef struct {
    char path[PATH_MAX];
    size_t folder_length; /* of the part of that which is the scripts folder, and a slash */
    bool is_module;
} script_source;

/* NAME stands for the first of NAME.lua, NAME.so, NAME/room.lua and NAME/room.so, or for itself if
 * it ends as those do. `folder` may be NULL, and is then an error. */
ECS_NODISCARD bool source_find(const char *folder, const char *name, script_source *found,
                               rpc_error *error);

/* Finds what a script means by require("a.b"): a/b.lua beside it, or else in the scripts folder. */
ECS_NODISCARD bool source_find_required(const script_source *script, const char *name,
                                        script_source *found, rpc_error *error);

/* The path as messages give it: from the scripts folder on. */
static inline const char *source_label(const script_source *source)
{
    return source->path + source->folder_length;
}

#endif
