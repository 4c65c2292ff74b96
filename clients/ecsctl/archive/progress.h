/* How far a transfer has come, as one line on stderr if that is a terminal. The cursor is left at
 * its start. */
#ifndef ECSCTL_ARCHIVE_PROGRESS_H
#define ECSCTL_ARCHIVE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool is_shown;
    uint64_t bytes;
    int64_t drawn_ms;
} progress;

/* Nothing is shown if the data itself is on the terminal. */
progress progress_begin(int data_file);

/* Counts some more bytes. `fraction` is negative if it is not known. */
void progress_advance(progress *self, uint64_t bytes, double fraction);

/* Says what a long wait is for. */
void progress_announce(const progress *self, const char *task);
void progress_erase(const progress *self);

#endif
