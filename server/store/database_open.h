/* Opening, creating and closing the database. A file that is refused is left as it was. */
#ifndef SERVER_STORE_DATABASE_OPEN_H
#define SERVER_STORE_DATABASE_OPEN_H

#include "server/store/database.h"

/* One with no connection yet. NULL without memory. */
database *sql_allocate(void);
void sql_connect(database *db, const char *path, int flags);

#endif
