/* The VFS under the writer's connection, on real files. */
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "server/store/log_file.h"
#include "tests/durability/support/files.h"
#include "tests/support/rng.h"

enum {
    LONGEST_WRITE = 100000,
    LONGEST_FILE = 1 << 20,
};

static log_vfs *files;
static sqlite3 *writer;

static int attempt(const char *script)
{
    return sqlite3_exec(writer, script, NULL, NULL, NULL);
}

static void execute(const char *script)
{
    cr_assert_eq(attempt(script), SQLITE_OK, "%s: %s", script, sqlite3_errmsg(writer));
}

static void open_writer(const char *uri)
{
    files = log_vfs_create();
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI;
    cr_assert_eq(sqlite3_open_v2(uri, &writer, flags, log_vfs_name(files)), SQLITE_OK);
    execute("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 0;"
            "PRAGMA cache_size = 10; DROP TABLE IF EXISTS rows; CREATE TABLE rows (data)");
}

static void close_writer(void)
{
    cr_assert_eq(sqlite3_close(writer), SQLITE_OK);
    log_vfs_destroy(files);
}

static const char *insertion(size_t size)
{
    return format("INSERT INTO rows VALUES (printf('%%.%zuc', 'x'))", size);
}

static size_t log_size(void)
{
    struct stat log;
    cr_assert_eq(stat("db-wal", &log), 0);
    return (size_t)log.st_size;
}

/* No write may pass this size. Gives the limit to restore. */
static struct rlimit limit_files(rlim_t size)
{
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, usual.rlim_max}), 0);
    return usual;
}

/* As a connection with the default VFS finds it. */
static size_t stored_size(void)
{
    sqlite3 *reader;
    sqlite3_stmt *rows;
    cr_assert_eq(sqlite3_open_v2("db", &reader, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    sqlite3_prepare_v2(reader, "SELECT total(length(data)) FROM rows", -1, &rows, NULL);
    cr_assert_eq(sqlite3_step(rows), SQLITE_ROW, "%s", sqlite3_errmsg(reader));
    size_t size = (size_t)sqlite3_column_int64(rows, 0);
    sqlite3_finalize(rows);
    sqlite3_close(reader);
    return size;
}

/* The small cache spills pages into the log before their commit, and reads them back. */
E2E_TEST(log_file, another_connection_finds_each_commit_and_no_rollback)
{
    static const char *const uris[] = {"file:db", "file:db?psow=0"};
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        open_writer(uris[i]);
        for (size_t round = 0, expected = 0; round < 30; round++) {
            size_t size = 1 + rng_below(&random, rng_one_in(&random, 3) ? LONGEST_WRITE : 100);
            bool is_kept = !rng_one_in(&random, 4);
            execute(format("BEGIN; %s; UPDATE rows SET data = upper(data); %s", insertion(size),
                           is_kept ? "COMMIT" : "ROLLBACK"));
            expected += is_kept ? size : 0;
            cr_assert_eq(stored_size(), expected, "%s, round %zu", uris[i], round);
            if (rng_one_in(&random, 8))
                execute("PRAGMA wal_checkpoint(TRUNCATE)");
        }
        close_writer();
    }
}

E2E_TEST(log_file, it_reads_as_it_was_written_with_only_zeroes_beyond)
{
    static char model[2 * LONGEST_FILE];
    static char found[2 * LONGEST_FILE];
    open_writer("db");
    execute("PRAGMA wal_checkpoint(TRUNCATE)");
    sqlite3_file *log;
    sqlite3_file_control(writer, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    rng random = {2};
    for (size_t round = 0, at = 0, end = 0; round < 400; round++) {
        size_t size = 1 + rng_below(&random, rng_one_in(&random, 4) ? LONGEST_WRITE : 5000);
        if (at + size > LONGEST_FILE || rng_one_in(&random, 8))
            at = rng_below(&random, size_min(end, LONGEST_FILE - size) + 1);
        memset(model + at, (int)(1 + round % 255), size);
        cr_assert_eq(log->pMethods->xWrite(log, model + at, (int)size, (long)at), SQLITE_OK);
        at += size;
        end = size_max(end, at);
        if (rng_one_in(&random, 16)) {
            at = end = rng_below(&random, end + 1);
            memset(model + end, 0, sizeof model - end);
            cr_assert_eq(log->pMethods->xTruncate(log, (long)end), SQLITE_OK);
        } else if (rng_one_in(&random, 4)) {
            cr_assert_eq(log->pMethods->xSync(log, SQLITE_SYNC_NORMAL), SQLITE_OK);
            cr_assert_geq(log_size(), end);
        } else if (rng_one_in(&random, 4)) {
            log->pMethods->xRead(log, found, sizeof found, 0); /* which fills up with zeroes */
            cr_assert_eq(memcmp(found, model, sizeof model), 0, "round %zu", round);
        }
    }
    close_writer();
}

E2E_TEST(log_file, few_small_commits_lengthen_it_and_a_large_one_adds_no_zeroes)
{
    open_writer("db");
    size_t growths = 0;
    for (int i = 0; i < 200; i++) {
        size_t before = log_size();
        execute(insertion(1));
        growths += log_size() > before;
    }
    cr_assert_leq(growths, 4);

    execute(insertion(LONGEST_FILE));
    cr_assert_eq(log_size() % FRAME_SIZE, LOG_HEADER_SIZE);
    close_writer();
}

E2E_TEST(log_file, a_commit_needs_room_for_its_pages_but_not_for_the_zeroes)
{
    open_writer("db");
    execute("PRAGMA wal_checkpoint(TRUNCATE)");
    struct rlimit usual = limit_files(10000);
    int small = attempt(insertion(1));
    int large = attempt(insertion(20000));
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);

    cr_assert_eq(small, SQLITE_OK);
    cr_assert_neq(large, SQLITE_OK);
    cr_assert_eq(stored_size(), 1);
    execute(insertion(20000));
    cr_assert_eq(stored_size(), 20001);
    close_writer();
}

/* SQLite takes a read or a size query that fails as the failure of one statement at most. */
E2E_TEST(log_file, a_transaction_that_has_lost_a_write_cannot_commit)
{
    open_writer("db");
    execute(format("BEGIN; %s", insertion(LONGEST_WRITE)));
    sqlite3_file *log;
    sqlite3_file_control(writer, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    sqlite3_int64 size;
    struct rlimit usual = limit_files(1);
    int measured = log->pMethods->xFileSize(log, &size);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);

    cr_assert_neq(measured, SQLITE_OK);
    cr_assert_neq(attempt("COMMIT"), SQLITE_OK);
    cr_assert_eq(stored_size(), 0);
    execute(insertion(LONGEST_WRITE));
    cr_assert_eq(stored_size(), LONGEST_WRITE);
    close_writer();
}

E2E_TEST(log_file, a_rollback_leaves_nothing_to_be_written_over_another_connections_commit)
{
    open_writer("db");
    sqlite3 *other;
    cr_assert_eq(sqlite3_open("db", &other), SQLITE_OK);
    for (size_t round = 1; round <= 3; round++) {
        execute(format("PRAGMA wal_checkpoint(TRUNCATE); %s", insertion(1)));
        execute(format("BEGIN; %s; ROLLBACK", insertion(round * LONGEST_WRITE)));
        cr_assert_eq(sqlite3_exec(other, insertion(LONGEST_FILE), NULL, NULL, NULL), SQLITE_OK);
        execute("SELECT data FROM rows");
        cr_assert_eq(stored_size(), round * (1 + LONGEST_FILE));
    }
    sqlite3_close(other);
    close_writer();
}

E2E_TEST(log_file, a_rollback_leaves_nothing_that_a_full_disk_could_refuse_to_a_read)
{
    open_writer("db");
    execute(format("PRAGMA wal_checkpoint(TRUNCATE); %s", insertion(1)));
    execute(format("BEGIN; %s; ROLLBACK", insertion(LONGEST_WRITE)));
    struct rlimit usual = limit_files(1);
    int read = attempt("PRAGMA shrink_memory; SELECT data FROM rows");
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
    cr_assert_eq(read, SQLITE_OK);
    close_writer();
}
