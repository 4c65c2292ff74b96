#include "tests/durability/support/files.h"

#include <sqlite3.h>
#include <stdio.h>
#include <unistd.h>

#include "ecs/base/hash.h"

static const char *const paths[] = {DATABASE, DATABASE_LOG, DATABASE_INDEX};

ecs_buffer bytes_read(const char *path)
{
    ecs_buffer bytes = {0};
    FILE *file = fopen(path, "re");
    char block[1 << 16];
    for (size_t size; file && (size = fread(block, 1, sizeof block, file)) > 0;)
        buffer_append(&bytes, block, size);
    if (file)
        fclose(file);
    return bytes;
}

void bytes_write(const char *path, const ecs_buffer *bytes)
{
    FILE *file = fopen(path, "we");
    cr_assert(file && (bytes->size == 0 || fwrite(bytes->data, bytes->size, 1, file)) &&
                  fclose(file) == 0,
              "cannot write %s", path);
}

void flip_bit(const char *path, size_t byte, size_t bit)
{
    ecs_buffer bytes = bytes_read(path);
    cr_assert_lt(byte, bytes.size);
    bytes.data[byte] = (char)(bytes.data[byte] ^ 1 << bit);
    bytes_write(path, &bytes);
    ecs_buffer_clear(&bytes);
}

size_t offset_of(const char *path, const char *text)
{
    ecs_buffer bytes = bytes_read(path);
    const char *found = memmem(bytes.data, bytes.size, text, strlen(text));
    cr_assert_not_null(found, "%s does not hold %s", path, text);
    size_t offset = (size_t)(found - bytes.data);
    ecs_buffer_clear(&bytes);
    return offset;
}

uint64_t files_digest(void)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        ecs_buffer bytes = bytes_read(paths[i]);
        digest = hash_bytes(bytes.data, bytes.size, digest + (access(paths[i], F_OK) == 0));
        ecs_buffer_clear(&bytes);
    }
    return digest;
}

void files_remove(void)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        unlink(paths[i]);
    unlink(DATABASE ".broken");
}

sqlite3 *open_database(int flags)
{
    sqlite3 *db;
    cr_assert_eq(sqlite3_open_v2(DATABASE, &db, flags, NULL), SQLITE_OK);
    sqlite3_busy_timeout(db, PATIENCE_SECONDS * 1000);
    return db;
}

long long select_number(const char *query)
{
    sqlite3 *db = open_database(SQLITE_OPEN_READONLY);
    sqlite3_stmt *row;
    cr_assert(sqlite3_prepare_v2(db, query, -1, &row, NULL) == SQLITE_OK &&
                  sqlite3_step(row) == SQLITE_ROW,
              "%s: %s", query, sqlite3_errmsg(db));
    long long number = sqlite3_column_int64(row, 0);
    sqlite3_finalize(row);
    sqlite3_close(db);
    return number;
}

void alter_database(const char *script)
{
    daemon_stop(SIGTERM);
    sqlite3 *db = open_database(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    cr_assert_eq(sqlite3_exec(db, script, NULL, NULL, NULL), SQLITE_OK, "%s", sqlite3_errmsg(db));
    sqlite3_close(db);
}
