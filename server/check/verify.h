/* Verifying streams by rebuilding them: as they are now, at each snapshot, and through history. */
#ifndef SERVER_CHECK_VERIFY_H
#define SERVER_CHECK_VERIFY_H

#include "server/check/findings.h"
#include "server/check/salvage.h"

/* Copies streams on the way, if there is a refuge. Gives false, having logged why, if it runs out
 * of memory or cannot write there. */
bool verify_streams(database *db, salvage plan, findings *found);

#endif
