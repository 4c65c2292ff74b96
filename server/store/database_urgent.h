/* The urgent streams, which start-up cannot leave for later: all but the rooms that have a summary
 * and no id space. A table of them spares it a look at the others. Its row 0 has the total of their
 * hashes, so it is known to be whole before it is trusted. */
#ifndef SERVER_STORE_DATABASE_URGENT_H
#define SERVER_STORE_DATABASE_URGENT_H

#include "server/store/database.h"

void sql_add_urgent(database *db, uint64_t stream);
void sql_remove_urgent(database *db, uint64_t stream);
void sql_rebuild_urgent(database *db);

#endif
