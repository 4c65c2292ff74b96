/* Reads lines from the terminal, with libedit. While it waits, it shows what the daemon sends. */
#ifndef ECSCTL_SHELL_EDITOR_H
#define ECSCTL_SHELL_EDITOR_H

#include "clients/ecsctl/session.h"
#include "clients/ecsctl/shell/recall.h"
#include "clients/ecsctl/show/page.h"

/* It must not move once it is open. */
typedef struct {
    ctl_session *session;
    EditLine *edit;
    recall past;
    int screen_signals; /* readable after a resize, or a return to the foreground */
    page prompt;
    bool was_interrupted;
} editor;

/* From here on, Ctrl-C interrupts the session and not the process. Close it even on failure. */
ECS_NODISCARD ctl_status editor_open(editor *self, ctl_session *session);
void editor_close(editor *self);

/* Gives a line for free(), which is empty after Ctrl-C; or NULL at the end of the input. */
char *editor_read(editor *self);

/* Forgets a Ctrl-C, and says whether there was one. */
bool editor_take_interrupt(editor *self);

#endif
