/* Reading streams back from the database, trusting none of it. */
#ifndef SERVER_STORE_DATABASE_READ_H
#define SERVER_STORE_DATABASE_READ_H

#include "server/store/database.h"

void sql_read_snapshots(database *db, uint64_t stream, snapshot_list *list);

/* The position of the first byte of the journal that is kept, or UINT64_MAX if none is. */
uint64_t sql_journal_start(database *db, uint64_t stream);

/* Fills an empty buffer with the journal from `start` up to `end`, or as far as it goes. */
void sql_read_journal(database *db, uint64_t stream, uint64_t start, uint64_t end, ecs_buffer *out);

/* As database_read_history(), up to a position. */
bool sql_read_history_before(database *db, uint64_t stream, uint64_t end,
                             stream_contents *contents);

#endif
