/* Splits a typed line into the words of a command. It knows the command's params, so that a query,
 * an expression or JSON needs no quotes. */
#ifndef ECSCTL_SHELL_LINE_H
#define ECSCTL_SHELL_LINE_H

#include "clients/ecsctl/command.h"
#include "ecs/base/array.h"

typedef struct {
    ARRAY(const char *) words; /* ending with NULL, once it has been split */
    ctl_command command;       /* zeroed, unless the first word names one */
    arena memory;
    const char *fault; /* what is wrong with its quotes, or NULL */

    /* For completion: */
    const char *last;       /* where the last word, or its value, begins in the text */
    const rpc_param *param; /* whose value that is, or NULL */
} typed_line;

/* `line` starts zeroed. Fails only for want of memory. */
ECS_NODISCARD bool line_split(typed_line *line, const char *text);
void line_clear(typed_line *line);

/* Whether the param's value is written in the query language. */
bool line_is_phrase(const rpc_param *param);

/* Splits and runs. A blank line or a comment does nothing. */
ECS_NODISCARD ctl_status line_run(ctl_session *session, const ctl_options *options,
                                  const char *text);

#endif
