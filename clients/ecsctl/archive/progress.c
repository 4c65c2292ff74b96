#include "clients/ecsctl/archive/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "clients/ecsctl/channel.h"

#define ERASE_LINE "\033[K"

enum {
    REDRAW_MS = 100,
};

progress progress_begin(int data_file)
{
    return (progress){.is_shown = isatty(STDERR_FILENO) && !isatty(data_file)};
}

void progress_advance(progress *self, uint64_t bytes, double fraction)
{
    int64_t now_ms = channel_now();
    self->bytes += bytes;
    if (!self->is_shown || now_ms < self->drawn_ms + REDRAW_MS)
        return;
    self->drawn_ms = now_ms;
    double megabytes = (double)self->bytes / (1 << 20);
    if (fraction < 0)
        fprintf(stderr, ERASE_LINE "%.1f MB\r", megabytes);
    else
        fprintf(stderr, ERASE_LINE "%.1f MB, %d%%\r", megabytes, (int)(fraction * 100));
}

void progress_announce(const progress *self, const char *task)
{
    if (self->is_shown)
        fprintf(stderr, ERASE_LINE "%s\r", task);
}

void progress_erase(const progress *self)
{
    if (self->is_shown)
        fputs(ERASE_LINE, stderr);
}
