/* The admin token: where it comes from, and telling it from others. It is never logged. */
#ifndef SERVER_ACCESS_TOKEN_H
#define SERVER_ACCESS_TOKEN_H

#include "ecs/base/memory.h"
#include "server/data_directory.h"

/* These log why they fail. Whether or not they do, the caller frees `token`. */

/* From ECSD_TOKEN or ECSD_TOKEN_FILE; NULL if neither is given. */
ECS_NODISCARD bool token_from_environment(char **token);

/* From the file in the data directory, which must be the working directory. If there is no such
 * file, it writes a random one. */
ECS_NODISCARD bool token_from_directory(const data_directory *directory, char **token);

/* Takes the same time wherever the two differ. */
bool token_matches(const char *token, const char *offered);

#endif
