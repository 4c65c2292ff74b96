/* Programs write to files, not pipes, so none can block on a test that is not reading. */
#include "tests/e2e/harness/sandbox.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/protocol/support/text.h"

enum {
    NAP_MICROSECONDS = 2000,
    NOT_STARTED = 127, /* as a shell reports it */
    SIGNALLED = 128,
};

/* Not under TMPDIR, which may be too long for the path of a Unix socket. */
static char root[] = "/tmp/ecsd-test-XXXXXX";

static void forget_settings(void)
{
    for (size_t i = 0; environ[i];) {
        if (strncmp(environ[i], "ECSD_", strlen("ECSD_")) == 0)
            unsetenv(format("%.*s", (int)strcspn(environ[i], "="), environ[i]));
        else
            i++;
    }
}

void sandbox_create(void)
{
    cr_assert(mkdtemp(root) && chdir(root) == 0, "%s: %s", root, strerror(errno));
    forget_settings();
    setenv("HOME", root, true);
    setenv("XDG_DATA_HOME", root, true);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void sandbox_destroy(void)
{
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *sandbox_path(const char *name)
{
    return format("%s/%s", root, name);
}

void file_write(const char *name, const char *text)
{
    FILE *file = fopen(name, "we");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "%s: %s", name, strerror(errno));
}

const char *file_read(const char *name)
{
    int file = open(name, O_RDONLY | O_CLOEXEC);
    cr_assert_geq(file, 0, "%s: %s", name, strerror(errno));
    ecs_buffer text = {0};
    char block[4096];
    for (ssize_t size; (size = read(file, block, sizeof block)) > 0;)
        buffer_append(&text, block, (size_t)size);
    close(file);
    return text_take(&text);
}

static int open_stream(const char *name, const char *suffix, int flags)
{
    int file = open(format("%s.%s", name, suffix), flags | O_CREAT | O_CLOEXEC, 0600);
    cr_assert_geq(file, 0, "%s.%s: %s", name, suffix, strerror(errno));
    return file;
}

pid_t program_start(const char *name, const char *const *arguments)
{
    int streams[] = {
        open_stream(name, "in", O_RDONLY),
        open_stream(name, "out", O_WRONLY | O_TRUNC),
        open_stream(name, "err", O_WRONLY | O_TRUNC),
    };
    pid_t test = getpid();
    pid_t program = fork();
    if (program == 0) {
        for (int i = 0; i < (int)COUNT_OF(streams); i++)
            dup2(streams[i], i);
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == test)
            execv(arguments[0], (char *const *)arguments);
        _exit(NOT_STARTED);
    }
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        close(streams[i]);
    cr_assert_gt(program, 0, "cannot start %s", arguments[0]);
    return program;
}

int program_poll(pid_t program)
{
    int status;
    if (waitpid(program, &status, WNOHANG) != program)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

int program_wait(pid_t program)
{
    int status;
    for (patience waiting = {0}; (status = program_poll(program)) < 0;)
        keep_waiting(&waiting, "a program to end");
    return status;
}

program_outcome program_run(const char *const *arguments, const char *input)
{
    file_write("program.in", input ? input : "");
    int status = program_wait(program_start("program", arguments));
    return (program_outcome){status, file_read("program.out"), file_read("program.err")};
}

void keep_waiting(patience *waiting, const char *what)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!waiting->deadline)
        waiting->deadline = now.tv_sec + PATIENCE_SECONDS;
    cr_assert_lt(now.tv_sec, waiting->deadline, "gave up waiting for %s", what);
    usleep(NAP_MICROSECONDS);
}
