/* Listing streams. Each is named twice, by its seal and in the table of streams, and a sound seal
 * has the last word. */
#ifndef SERVER_STORE_DATABASE_LIST_H
#define SERVER_STORE_DATABASE_LIST_H

#include "server/store/database_state.h"

/* Steps through rows of id, kind, name and id space. */
bool sql_visit_streams(database *db, sqlite3_stmt *rows, stream_visitor visit, void *context);

#endif
