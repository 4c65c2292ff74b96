/* The tables of format 1, and telling a database that has them from any other. */
#ifndef SERVER_STORE_DATABASE_SCHEMA_H
#define SERVER_STORE_DATABASE_SCHEMA_H

#include "server/store/database.h"

void sql_create_tables(database *db);

/* `place` is "main", or "temp" for stand-ins. */
void sql_add_optional_tables(database *db, const char *place);

/* Fails unless the database is ours and of our format, or blank. Says whether it is blank. */
bool sql_identify(database *db);

#endif
