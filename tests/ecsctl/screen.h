/* Running the real ecsctl on a pseudo-terminal of 60 columns and 12 rows, with NO_COLOR set. */
#ifndef TESTS_ECSCTL_SCREEN_H
#define TESTS_ECSCTL_SCREEN_H

#include "tests/ecsctl/run.h"

typedef struct {
    pid_t program;
    int terminal;
    char shown[1 << 18]; /* less carriage returns */
    size_t size;
    size_t passed; /* by screen_await() */
} screen;

/* It is the test's only screen. */
screen *screen_open(const char *const *arguments, bool has_colour);
#define SCREEN(...) screen_open(ARGS(ECSCTL_BINARY, __VA_ARGS__), false)

/* Opens the shell in the room "arena", and waits for its prompt. */
screen *screen_open_shell(void);

void screen_type(screen *self, const char *keys);

/* Waits until `part` is shown, after whatever was awaited before. */
void screen_await(screen *self, const char *part);

/* Types a line, and waits for the answer and then the next prompt. */
void screen_exchange(screen *self, const char *keys, const char *answer);

/* Waits for the program to end with this status, and gives all that it showed. */
const char *screen_finish(screen *self, int status);

#endif
