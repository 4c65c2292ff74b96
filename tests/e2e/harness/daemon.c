/* The daemon says in its log when it is ready, and on which port. */
#include "tests/e2e/harness/daemon.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/protocol/support/text.h"

enum {
    MOST_ARGUMENTS = 32,
};

typedef struct {
    const char *words[MOST_ARGUMENTS + 1];
} command_line;

static struct {
    const char *flags; /* NULL until the first start */
    pid_t pid;         /* 0 unless it is running */
    int port;
} running;

const char *daemon_binary(void)
{
    const char *other = getenv("E2E_DAEMON");
    return other ? other : DAEMON_BINARY;
}

static command_line command_with(const char *flags)
{
    command_line command = {{daemon_binary()}};
    size_t count = 1;
    for (char *rest = format("%s", flags), *word; (word = strsep(&rest, " "));) {
        ECS_ASSERT(count < MOST_ARGUMENTS);
        if (*word)
            command.words[count++] = word;
    }
    return command;
}

static int logged_port(void)
{
    static const char announcement[] = "listening on 127.0.0.1:";
    const char *found = strstr(daemon_log(), announcement);
    return found && strchr(found, '\n') ? (int)strtol(found + strlen(announcement), NULL, 10) : 0;
}

void daemon_start_bare(const char *flags)
{
    cr_assert_eq(running.pid, 0, "the daemon is running already");
    command_line command = command_with(flags);
    running.flags = flags;
    running.pid = program_start("daemon", command.words);
    for (patience waiting = {0}; !(running.port = logged_port());) {
        int status = program_poll(running.pid);
        if (status >= 0)
            running.pid = 0;
        cr_assert_lt(status, 0, "the daemon ended with status %d before it listened", status);
        keep_waiting(&waiting, "the daemon to listen");
    }
}

void daemon_start(const char *flags)
{
    daemon_start_bare(format("--data %s --listen 127.0.0.1:0 %s %s", sandbox_path(DATA_DIRECTORY),
                             strstr(flags, "--threads") ? "" : "--threads 2", flags));
}

int daemon_end(int signal)
{
    kill(daemon_pid(), signal);
    int status = program_wait(running.pid);
    running.pid = 0;
    return status;
}

void daemon_stop(int signal)
{
    if (!running.pid)
        return;
    int status = daemon_end(signal);
    cr_assert_eq(status, signal == SIGKILL ? 128 + SIGKILL : 0, "the daemon ended with status %d",
                 status);
}

void daemon_restart(int signal)
{
    daemon_stop(signal);
    daemon_start_bare(running.flags);
}

program_outcome daemon_run(const char *flags)
{
    command_line command = command_with(flags);
    return program_run(command.words, NULL);
}

pid_t daemon_pid(void)
{
    cr_assert_neq(running.pid, 0, "the daemon is not running");
    return running.pid;
}

int daemon_port(void)
{
    return running.port;
}

const char *daemon_token(void)
{
    const char *text = file_read(DATA_DIRECTORY "/token");
    return format("%.*s", (int)strcspn(text, "\n"), text);
}

const char *daemon_log(void)
{
    return file_read("daemon.err");
}

void daemon_abandon(void)
{
    if (running.pid) {
        kill(running.pid, SIGKILL);
        waitpid(running.pid, NULL, 0);
        running.pid = 0;
    }
    if (running.flags)
        fprintf(stderr, "The daemon's log in %s::%s:\n%s", criterion_current_test->category,
                criterion_current_test->name, daemon_log());
}

size_t times_logged(const char *text)
{
    size_t count = 0;
    for (const char *rest = daemon_log(); (rest = strstr(rest, text)); rest++)
        count++;
    return count;
}

void daemon_freeze(unsigned milliseconds)
{
    kill(daemon_pid(), SIGSTOP);
    waitpid(daemon_pid(), NULL, WUNTRACED);
    usleep(milliseconds * 1000);
    kill(daemon_pid(), SIGCONT);
}

const char *daemon_address(void)
{
    return format("127.0.0.1:%d", daemon_port());
}
