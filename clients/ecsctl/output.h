/* What a command leaves behind: results on stdout, failures on stderr, and an exit status. All of
 * users' text is printed through here, so none of it reaches a terminal raw. */
#ifndef ECSCTL_OUTPUT_H
#define ECSCTL_OUTPUT_H

#include "ecs/base/buffer.h"
#include "protocol/json_read.h"

/* The exit status. Whoever gives one other than CTL_OK has already said why. */
typedef enum {
    CTL_OK,
    CTL_FAILED,      /* the daemon answered with an error, or the answer could not be printed */
    CTL_MISUSED,     /* the command is wrong, and was not sent */
    CTL_UNREACHABLE, /* there is no daemon, or it went away */
    CTL_INTERRUPTED = 130, /* by Ctrl-C in the shell; elsewhere that ends the process */
} ctl_status;

/* One line for a pipe, indented for a terminal. It is flushed at once. */
ECS_NODISCARD ctl_status output_json(const cJSON *value);

/* One line wherever it goes, for a stream. */
ECS_NODISCARD ctl_status output_json_line(const cJSON *value);

/* Prints text whose users' parts have been through terminal_escape(), and clears the buffer. */
ECS_NODISCARD ctl_status output_escaped(ecs_buffer *text);

/* Fails if anything printed so far was lost. */
ECS_NODISCARD ctl_status output_flush(void);

/* Prints one line on stderr. */
PRINTF_LIKE(1) void output_complaint(const char *format, ...);

/* Complains and gives the status, for `return output_failure(...)`. */
#define output_failure(status, ...) (output_complaint(__VA_ARGS__), (ctl_status)(status))
#define output_no_memory() output_failure(CTL_FAILED, "out of memory")

/* Reports what the protocol layer found wrong with a command. Gives CTL_MISUSED. */
ctl_status output_misuse(const rpc_error *error);

#endif
