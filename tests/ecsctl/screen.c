/* The program has the terminal as its controlling one, so that Ctrl-C is a signal. */
#include "tests/ecsctl/screen.h"

#include <poll.h>
#include <pty.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

screen *screen_open(const char *const *arguments, bool has_colour)
{
    static screen only;
    only.size = only.passed = 0;
    only.shown[0] = '\0';
    setenv("TERM", "xterm", true);
    setenv("NO_COLOR", has_colour ? "" : "1", true);
    only.program = forkpty(&only.terminal, NULL, NULL, &(struct winsize){12, 60});
    cr_assert_geq(only.program, 0);
    if (only.program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGINT, SIG_DFL);
        execv(arguments[0], (char *const *)arguments);
        _exit(127);
    }
    return &only;
}

screen *screen_open_shell(void)
{
    screen *shell = SCREEN("-r", "arena");
    screen_await(shell, "arena> ");
    return shell;
}

void screen_type(screen *self, const char *keys)
{
    cr_assert_eq(write(self->terminal, keys, strlen(keys)), (ssize_t)strlen(keys));
}

/* Gives false once the program has closed the terminal. */
static bool read_more(screen *self)
{
    char bytes[4096];
    int ready = poll(&(struct pollfd){self->terminal, POLLIN}, 1, PATIENCE_SECONDS * 1000);
    cr_assert_eq(ready, 1, "nothing came after: %s", self->shown + self->passed);
    ssize_t count = read(self->terminal, bytes, sizeof bytes);
    for (ssize_t i = 0; i < count; i++) {
        cr_assert_lt(self->size + 1, sizeof self->shown);
        if (bytes[i] != '\r')
            self->shown[self->size++] = bytes[i];
    }
    self->shown[self->size] = '\0';
    return count > 0;
}

void screen_await(screen *self, const char *part)
{
    const char *found;
    while (!(found = strstr(self->shown + self->passed, part)))
        cr_assert(read_more(self), "no \"%s\" in: %s", part, self->shown + self->passed);
    self->passed = (size_t)(found - self->shown) + strlen(part);
}

void screen_exchange(screen *self, const char *keys, const char *answer)
{
    screen_type(self, format("%s\n", keys));
    screen_await(self, "\n");
    screen_await(self, answer);
    screen_await(self, "> ");
}

const char *screen_finish(screen *self, int status)
{
    while (read_more(self))
        continue;
    cr_assert_eq(program_wait(self->program), status, "%s", self->shown);
    close(self->terminal);
    return self->shown;
}
