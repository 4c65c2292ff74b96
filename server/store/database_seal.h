/* A checksum shows that a row is right, but not that one is missing. So each stream has a seal: a
 * second record of who it is, how long its journal is at least, and which snapshots users keep.
 *
 * The length is brought up to date before each checkpoint. That spares every commit a page, and
 * until then the commits are in the write-ahead log, whose losses are found in another way. */
#ifndef SERVER_STORE_DATABASE_SEAL_H
#define SERVER_STORE_DATABASE_SEAL_H

#include "server/store/database_state.h"

#define SEAL_CHECKSUM(length) "checksum(stream, kind, name, id_space, " length ", snapshots)"
#define SEAL_IS_SOUND "checksum IS " SEAL_CHECKSUM("length")

/* Of a row of `streams`. One whose id was damaged is still known by its name. */
#define STREAM_IS_UNSEALED                                                                         \
    "id > 0 AND id NOT IN (SELECT stream FROM seals WHERE " SEAL_IS_SOUND ")"                      \
    " AND (kind, name) NOT IN (SELECT kind, name FROM seals WHERE " SEAL_IS_SOUND ")"

void sql_seal_identity(database *db, const stream_identity *stream);
void sql_seal_snapshots(database *db, uint64_t stream);

/* Lengths are noted as journals grow, forgotten if that is rolled back, and sealed later. */
void sql_note_length(database *db, uint64_t stream, uint64_t length);
void sql_forget_lengths(database *db);
void sql_seal_lengths(database *db);

/* These take what is stored on trust: streams that have no seal, and journals that grew before a
 * crash. */
bool sql_seal_new_streams(database *db); /* says whether there were any */
void sql_seal_all_lengths(database *db);

/* Fails if the stream, whose journal was found to be this long, is not all that was sealed. */
void sql_verify_seal(database *db, uint64_t stream, uint64_t length);

#endif
