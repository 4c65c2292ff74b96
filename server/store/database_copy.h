/* A copy of the database, taken while it is being written. */
#ifndef SERVER_STORE_DATABASE_COPY_H
#define SERVER_STORE_DATABASE_COPY_H

#include "server/store/database.h"

/* Copies what a reader sees to a file in the working directory, and gives its descriptor, or -1
 * with a database_error(). The file has no name, so it cannot outlive the process. */
int database_copy(database *reader);

#endif
