/* The write-ahead log: checkpoints, and what follows from a sync that has failed.
 *
 * Linux marks the blocks of a failed sync as clean. They can still be read, but no later sync
 * writes them. SQLite writes them again when it retries, except in the two cases here. */
#ifndef SERVER_STORE_DATABASE_LOG_H
#define SERVER_STORE_DATABASE_LOG_H

#include "server/store/database.h"

/* Syncs what an earlier process has left in it. Call it within a transaction, whose lock keeps
 * other programs from writing to the log meanwhile. */
void sql_secure_log(database *db);

/* Takes over checkpoints from SQLite. They run between transactions, and their failure is logged.
 */
void sql_watch_log(database *db);
bool sql_wants_checkpoint(const database *db);
void sql_checkpoint(database *db);

#endif
