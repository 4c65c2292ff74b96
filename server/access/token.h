/* The admin token. These log why they fail. */
#ifndef SERVER_ACCESS_TOKEN_H
#define SERVER_ACCESS_TOKEN_H

#include "server/data_directory.h"

/* Sets `token`, for free(), from ECSD_TOKEN or ECSD_TOKEN_FILE; or to NULL if neither is given. */
bool token_from_environment(char **token);

/* Sets `token`, for free(), from the data directory's file, which it writes if there is none. */
bool token_from_directory(const data_directory *directory, char **token);

/* Takes the same time wherever the two differ. */
bool token_matches(const char *token, const char *offered);

#endif
