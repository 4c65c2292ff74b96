/* Moving files in and out over a test's connection. */
#ifndef TESTS_ARCHIVE_SUPPORT_FILES_H
#define TESTS_ARCHIVE_SUPPORT_FILES_H

#include "tests/history/support/rooms.h"

/* The rest of the connection's download, which is text; and all of an export of its room. */
const char *download_text(client *c);
const char *exported(client *c);

/* Posts one page, without waiting. */
void post_page(client *c, const char *bytes, size_t size, bool is_last);

/* Imports a text in pages of this size, and gives a connection to the new room. */
client *import_in_pages(client *c, const char *name, const char *text, size_t page_size);
client *import_as(client *c, const char *name, const char *text);

/* Gives the message of an import, in single quotes, that must fail and leave no room. */
const char *import_refused(client *c, const char *kind, const char *text);

/* Exports the room and imports it as "copy", which must be in the same state and export the same.
 */
client *round_trip(client *c);

#endif
