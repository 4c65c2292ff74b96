/* Copying a stream out of a damaged database. */
#ifndef SERVER_CHECK_SALVAGE_H
#define SERVER_CHECK_SALVAGE_H

#include "server/store/database.h"

typedef struct {
    database *refuge; /* or NULL */
    bool keeps_names; /* of streams that cannot be loaded, so that they stay damaged */
} salvage;

/* Stores its present contents, and those of users' snapshots that can be read, but no history.
 * `present` is NULL if it cannot be loaded. Gives false with an error in the refuge. */
bool salvage_stream(database *source, salvage plan, const stream_identity *identity,
                    const stream_contents *present);

#endif
