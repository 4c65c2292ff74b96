/* What an open database keeps in memory. Only this folder looks inside it. */
#ifndef SERVER_STORE_DATABASE_STATE_H
#define SERVER_STORE_DATABASE_STATE_H

#include <sqlite3.h>

#include "ecs/base/map.h"
#include "server/store/database.h"

/* How far the dropping of old history has come. */
typedef struct {
    uint64_t done_until;  /* a time, before which it has been dropped from every stream */
    uint64_t until;       /* the same for the pass in progress, */
    uint64_t last_stream; /* up to this stream; 0 between passes */
} history_sweep;

typedef struct {
    uint64_t size;         /* of its pages, after the latest commit */
    uint64_t overlong;     /* the size at which readers are next waited for */
    bool is_partly_copied; /* by a checkpoint that a reader cut short */
    bool has_failed;       /* its latest checkpoint */
} write_ahead_log;

struct database {
    sqlite3 *connection;
    hash_map statements; /* prepared once, by the address of their text */
    uint64_t page_size;  /* the file's own; only a writer of one knows it */
    bool has_failed;
    bool is_damaged;   /* the failure lies in the file's structure, so trying again is no use */
    bool lacks_memory; /* or in that, which says nothing about the file */
    bool is_draft;
    bool is_marked_broken;
    bool was_closed; /* by the last process to write it */
    bool is_short;   /* the file, of what its header says, though its log has lost nothing */
    bool has_freed_pages;
    history_limits history;
    history_sweep sweep;
    hash_map spared;     /* streams that are never trimmed */
    hash_map unsealed;   /* streams whose journals have outgrown their seals, with the lengths */
    hash_map unerasable; /* streams that have a damaged page */
    write_ahead_log log;
    char error[256];
};

#endif
