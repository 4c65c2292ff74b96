/* Copying a stream out of a damaged database. */
#ifndef SERVER_CHECK_SALVAGE_H
#define SERVER_CHECK_SALVAGE_H

#include "server/store/database.h"

typedef struct {
    database *refuge; /* or NULL */
    bool keeps_names; /* of streams that cannot be loaded, so that they stay damaged */
} salvage;

/* `present` is NULL if it cannot be loaded. One that `is_sound` throughout is copied with its
 * history, and any other with those of users' snapshots that can be read. Logs why it fails. */
bool salvage_stream(database *source, salvage plan, const stream_identity *identity,
                    const stream_contents *present, bool is_sound);

#endif
