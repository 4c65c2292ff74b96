/* The test's one daemon: the real binary, on loopback, with its data in the sandbox. */
#ifndef TESTS_E2E_HARNESS_DAEMON_H
#define TESTS_E2E_HARNESS_DAEMON_H

#include <signal.h>

#include "tests/e2e/harness/sandbox.h"

/* Within the sandbox. It is also where a local client looks by default. */
#define DATA_DIRECTORY "ecsd"

/* The binary of this build, unless the variable E2E_DAEMON gives the absolute path of another,
 * such as one built with ThreadSanitizer. */
const char *daemon_binary(void);

/* Starts it on the data directory and a free port, and waits until it listens. `flags` are joined
 * by spaces, and may be empty. Unless they say otherwise, it has two loops. */
void daemon_start(const char *flags);

/* As daemon_start(), but with no flags beyond these. */
void daemon_start_bare(const char *flags);

/* Sends the signal and waits. After any but SIGKILL the exit status must be 0, which it is not if
 * a sanitizer found a fault or a leak. Does nothing if the daemon is not running. */
void daemon_stop(int signal);

/* As daemon_stop(), but gives the exit status, whatever it is. */
int daemon_end(int signal);

/* Stops it, and starts it again with the same flags. */
void daemon_restart(int signal);

/* Runs a second one, with flags that make it end by itself. */
program_outcome daemon_run(const char *flags);

pid_t daemon_pid(void);
int daemon_port(void);
const char *daemon_address(void);

/* The token that it generated. */
const char *daemon_token(void);

/* What it has logged since its latest start. */
const char *daemon_log(void);
size_t times_logged(const char *text);

/* Stops all its threads for at least so long. */
void daemon_freeze(unsigned milliseconds);

/* For a test that has failed: kills the daemon and shows its log. */
void daemon_abandon(void);

#endif
