/* A test's own temporary directory, and the programs that it runs there. The directory is also
 * their home, and they inherit no ECSD_ variable but those that the test sets with setenv(). */
#ifndef TESTS_E2E_HARNESS_SANDBOX_H
#define TESTS_E2E_HARNESS_SANDBOX_H

#include <stdbool.h>
#include <sys/types.h>

/* The arguments of a program: ARGS(path, "--help"). */
#define ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    PATIENCE_SECONDS = 30, /* for anything that ought to be prompt */
};

void sandbox_create(void);
void sandbox_destroy(void);

/* These take names within the sandbox, which is also the working directory. */
const char *sandbox_path(const char *name);
void file_write(const char *name, const char *text);
const char *file_read(const char *name);

/* Starts a program that dies with the test. Its standard streams are the files NAME.in, which is
 * empty unless the test wrote it, NAME.out and NAME.err. */
pid_t program_start(const char *name, const char *const *arguments);

/* These give the exit status, or 128 plus the signal. The first gives -1 while the program runs. */
int program_poll(pid_t program);
int program_wait(pid_t program);

typedef struct {
    int status;
    const char *out;
    const char *err;
} program_outcome;

/* Runs a program to its end. `input` may be NULL. */
program_outcome program_run(const char *const *arguments, const char *input);

/* For `for (patience p = {0}; !ready(); keep_waiting(&p, "what"))`: sleeps briefly, and fails the
 * test once that has gone on for too long. */
typedef struct {
    time_t deadline;
} patience;

void keep_waiting(patience *waiting, const char *what);

#endif
