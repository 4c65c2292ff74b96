/* What Tab does to a line, whatever edits it. */
#ifndef ECSCTL_SHELL_COMPLETE_H
#define ECSCTL_SHELL_COMPLETE_H

#include "clients/ecsctl/session.h"
#include "clients/ecsctl/show/page.h"

typedef struct {
    size_t replaced;     /* bytes at the end of the text */
    ecs_buffer inserted; /* escaped text to put in their place, with a NUL; or empty */
    page choices;        /* to show, if there are several and nothing to insert */
} completion;

/* `text` is the line up to the cursor. */
completion complete_line(ctl_session *session, const char *text);
void completion_clear(completion *self);

#endif
