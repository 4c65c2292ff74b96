#include "server/store/database_files.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/store/statement.h"

enum {
    LARGEST_PAGE = 65536, /* which 16 bits store as 1 */
    WORDS_IN_CHECKSUM = 2,
};

static const uint8_t versions_without_log[] = {1, 1};

typedef struct {
    uint32_t words[WORDS_IN_CHECKSUM];
} log_checksum;

/* These three are big-endian. */

typedef struct {
    char magic[16];
    uint16_t page_size;
    uint8_t versions[2]; /* these change before a log is first used */
    char other_sizes[4];
    uint32_t changes;
    uint32_t pages;
    uint32_t other_words[9];
    uint32_t application;
} database_header;

typedef struct {
    uint32_t magic; /* odd if checksums read their words as big-endian */
    uint32_t version;
    uint32_t page_size;
    uint32_t sequence;
    uint32_t salt[2];
    log_checksum checksum;
} log_header;

typedef struct {
    uint32_t place[2];
    uint32_t salt[2];
    log_checksum checksum;
} frame_header;

/* In this machine's byte order, but for the salt. */
typedef struct {
    uint32_t version;
    uint32_t unused;
    uint32_t commits; /* since the index was built */
    uint32_t flags;
    uint32_t frames;
    uint32_t pages;
    log_checksum last_frame;
    uint32_t salt[2];
    log_checksum checksum;
} index_header;

typedef struct {
    index_header copies[2];
    uint32_t checkpointed_frames;
} log_index;

/* -1 if it is missing. */
static int64_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

static bool read_start(const char *path, void *start, size_t size)
{
    FILE *file = fopen(path, "re");
    bool is_read = file && fread(start, size, 1, file) == 1;
    if (file)
        fclose(file);
    return is_read;
}

static void accumulate(log_checksum *sum, const void *bytes, size_t size, bool is_big_endian)
{
    for (size_t i = 0; i < size / sizeof(uint32_t); i++) {
        uint32_t word;
        memcpy(&word, (const char *)bytes + i * sizeof word, sizeof word);
        sum->words[i % 2] += (is_big_endian ? be32toh(word) : le32toh(word)) + sum->words[~i % 2];
    }
}

static bool is_stored_as(log_checksum sum, log_checksum stored)
{
    return sum.words[0] == be32toh(stored.words[0]) && sum.words[1] == be32toh(stored.words[1]);
}

/* The index learns of a commit only once that is synced, so the log must hold all that it counts.
 * One that was built from the log, and has had no commit since, proves nothing. */
static bool read_index(log_index *index)
{
    if (!read_start(DATABASE_FILE "-shm", index, sizeof *index))
        return false;
    const index_header *header = &index->copies[0];
    log_checksum sum = {0};
    accumulate(&sum, header, offsetof(index_header, checksum), BYTE_ORDER == BIG_ENDIAN);
    return memcmp(&sum, &header->checksum, sizeof sum) == 0 && header->commits > 0;
}

static uint32_t count_whole_frames(FILE *log, const log_header *header, log_checksum sum)
{
    bool is_big_endian = be32toh(header->magic) % 2;
    size_t size = size_min(be32toh(header->page_size), LARGEST_PAGE);
    char page[LARGEST_PAGE];
    uint32_t count = 0;
    for (frame_header frame; fread(&frame, sizeof frame, 1, log) && fread(page, size, 1, log);) {
        accumulate(&sum, frame.place, sizeof frame.place, is_big_endian);
        accumulate(&sum, page, size, is_big_endian);
        if (!is_stored_as(sum, frame.checksum) ||
            memcmp(frame.salt, header->salt, sizeof frame.salt) != 0)
            break;
        count++;
    }
    return count;
}

/* `log` may be NULL. */
static uint32_t count_lost_frames(FILE *log, const log_index *index)
{
    const index_header *known = &index->copies[0];
    log_header header = {0};
    log_checksum sum = {0};
    if (log && fread(&header, sizeof header, 1, log))
        accumulate(&sum, &header, offsetof(log_header, checksum), be32toh(header.magic) % 2);
    if (!log || !header.magic || !is_stored_as(sum, header.checksum))
        return index->checkpointed_frames < known->frames ? known->frames : 0;
    if (memcmp(header.salt, known->salt, sizeof header.salt) != 0)
        return 0; /* a power cut has left the index of an earlier log */
    return known->frames - (uint32_t)size_min(count_whole_frames(log, &header, sum), known->frames);
}

static void inspect_log(database *db)
{
    log_index index;
    if (!read_index(&index))
        return;
    FILE *log = fopen(DATABASE_FILE "-wal", "re");
    uint32_t lost = count_lost_frames(log, &index);
    if (log)
        fclose(log);
    if (lost > 0)
        sql_fail_damaged(db,
                         "the last %" PRIu32 " of the %" PRIu32 " pages in its log, " DATABASE_FILE
                         "-wal, cannot be read, so any room may have lost its latest writes",
                         lost, index.copies[0].frames);
}

static bool log_has_page(int64_t page_size, int64_t number)
{
    FILE *log = fopen(DATABASE_FILE "-wal", "re");
    if (!log)
        return false;
    bool is_found = false;
    for (long skip = sizeof(log_header); !is_found && fseek(log, skip, SEEK_CUR) == 0;
         skip = page_size) {
        frame_header frame;
        if (!fread(&frame, sizeof frame, 1, log))
            break;
        is_found = be32toh(frame.place[0]) == number;
    }
    fclose(log);
    return is_found;
}

/* A crash in a checkpoint leaves the size wrong, with the next page in the log, and does no harm.
 */
static void inspect_size(database *db, const database_header *header, int64_t size, bool has_log)
{
    if (be32toh(header->application) != APPLICATION_ID)
        return; /* SQLite will say what it is */
    int64_t page_size = be16toh(header->page_size) == 1 ? LARGEST_PAGE : be16toh(header->page_size);
    int64_t expected = page_size * be32toh(header->pages);
    db->is_short = size < expected && !db->has_failed &&
                   !(has_log && log_has_page(page_size, size / page_size + 1));
    if (size != expected && !has_log)
        sql_fail_damaged(db, "it is %s: it has %" PRId64 " bytes, and its header says %" PRId64,
                         size < expected ? "cut short" : "too long", size, expected);
}

static database_files classify(const database_header *header, bool has_log)
{
    if (memcmp(header->versions, versions_without_log, sizeof header->versions) == 0)
        return FILES_NEVER_LOGGED;
    return has_log ? FILES_WITH_LOG : FILES_WITHOUT_LOG;
}

database_files sql_inspect_files(database *db)
{
    int64_t size = size_of(DATABASE_FILE);
    bool has_log = size_of(DATABASE_FILE "-wal") > 0;
    if (size_of(DATABASE_RESCUED) >= 0)
        sql_fail(db,
                 "it is being replaced by " DATABASE_RESCUED ": start the daemon to finish that");
    else if (size < 0 && has_log)
        sql_fail_damaged(db, "it is missing, but its log " DATABASE_FILE "-wal is there");
    else if (size >= 0 && size < (int64_t)sizeof(database_header))
        sql_fail_damaged(db, "it is %s", size == 0 ? "empty" : "cut short, or is no database");
    if (size < (int64_t)sizeof(database_header))
        return FILES_NONE;

    database_header header = {0};
    read_start(DATABASE_FILE, &header, sizeof header); /* or SQLite will say why not */
    database_files files = classify(&header, has_log);
    if (files != FILES_NEVER_LOGGED)
        inspect_log(db);
    else if (has_log)
        sql_fail(db, "it is a backup, and " DATABASE_FILE "-wal is the log of the database that it "
                     "replaced: move that away");
    inspect_size(db, &header, size, files == FILES_WITH_LOG);
    return files;
}

bool sql_mark_never_logged(int file)
{
    return pwrite(file, versions_without_log, sizeof versions_without_log,
                  offsetof(database_header, versions)) == sizeof versions_without_log;
}
