/* How the writer's connection reaches its write-ahead log: SQLite's default VFS, with two changes
 * that leave the log's format and the meaning of a sync as they are.
 *
 * - SQLite writes each page and each page's header by itself. Writes that follow one another are
 *   joined, and go to the file before it is next synced, read, measured or cut. Their failure is
 *   reported there, and by every use of the log until the transaction ends. None outlives the write
 *   lock. The connection must be `synchronous = FULL`, which syncs a commit before other
 * connections hear of it, and in the normal locking mode, which gives up that lock after each
 * transaction.
 * - A sync that finds the file longer must also store its size and blocks, which doubles its cost.
 *   So a small commit that lengthens the log adds zeroes, for the next ones to overwrite. SQLite
 *   stops reading at those, as it does at the frames that an earlier use of the file has left. */
#ifndef SERVER_STORE_LOG_FILE_H
#define SERVER_STORE_LOG_FILE_H

typedef struct log_vfs log_vfs;

/* Registers it with SQLite. Gives NULL without memory. */
log_vfs *log_vfs_create(void);

/* Its connections must be closed. Takes NULL. */
void log_vfs_destroy(log_vfs *self);

/* For sqlite3_open_v2(). */
const char *log_vfs_name(const log_vfs *self);

#endif
