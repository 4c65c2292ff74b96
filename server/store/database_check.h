/* Examining the database as a whole, without changing a byte of its files. */
#ifndef SERVER_STORE_DATABASE_CHECK_H
#define SERVER_STORE_DATABASE_CHECK_H

#include "server/store/database.h"

typedef void (*problem_handler)(void *context, const char *problem);

/* Whether it has lost its end, or has a broken page that fails its commits, but has lost none of
 * its log. No daemon may be using it. */
bool database_needs_rescue(void);

/* A reader of the database in the working directory, which reads what it can of a damaged one and
 * reports what is wrong with the files. Unless `is_in_use`, no daemon may start until it is closed.
 * NULL without memory. */
database *database_open_for_check(bool is_in_use, problem_handler report, void *context);

/* Whether that has failed, and if so whether for damage, rather than that the file is not ours, is
 * of another format or may not be read. */
bool database_has_failed(const database *db);
bool database_is_damaged(const database *db);

/* Reports what is wrong with SQLite's own structures, and rows that belong to no stream. */
void database_check_structure(database *db, problem_handler report, void *context);

#endif
