/* Export, import and backup; docs/export.md describes them. Each method is the work of a
 * connection's errand, and leaves its result as errand_keep_result() does.
 *
 * A connection has at most one transfer. The client asks for or sends each page, which is made or
 * read aside, so a slow one holds up nobody and piles up nothing. */
#ifndef SERVER_ARCHIVE_ARCHIVE_H
#define SERVER_ARCHIVE_ARCHIVE_H

#include "server/loop/errand.h"

void archive_export(errand *self);
void archive_import(errand *self);
void archive_backup(errand *self);
void archive_read(errand *self);
void archive_write(errand *self);
void archive_cancel(errand *self);

#endif
