/* The daemon's files, as bytes and through SQL. */
#ifndef TESTS_DURABILITY_SUPPORT_FILES_H
#define TESTS_DURABILITY_SUPPORT_FILES_H

#include "tests/e2e/harness/harness.h"

#define DATABASE DATA_DIRECTORY "/ecsd.db"
#define DATABASE_LOG DATABASE "-wal"
#define DATABASE_INDEX DATABASE "-shm"

enum {
    PAGE_SIZE = 4096, /* of a new database */
};

/* A missing file is read as empty. Clear the bytes afterwards. */
ecs_buffer bytes_read(const char *path);
void bytes_write(const char *path, const ecs_buffer *bytes);
void flip_bit(const char *path, size_t byte, size_t bit);

/* Where a text first is in a file, which must have it. */
size_t offset_of(const char *path, const char *text);

/* A hash of the database, its log and its index, and of which of them exist. */
uint64_t files_digest(void);
void files_remove(void);

typedef struct sqlite3 sqlite3;

sqlite3 *open_database(int flags);

/* Safe while the daemon runs. */
long long select_number(const char *query);

/* Stops the daemon first. */
void alter_database(const char *script);

#endif
