#include "tests/durability/support/trial.h"

#include <stdlib.h>

rng trial_random(uint64_t seed)
{
    return (rng){seed + from_environment("SOAK_SEED", 0)};
}

pid_t daemon_launch(void)
{
    return program_start("daemon", ARGS(daemon_binary(), "--data", DATA_DIRECTORY, "--listen",
                                        "127.0.0.1:0", "--threads", "2"));
}

int daemon_await(pid_t launched)
{
    for (patience waiting = {0};; keep_waiting(&waiting, "the daemon to listen or end")) {
        int status = program_poll(launched);
        if (status >= 0 || strstr(daemon_log(), "listening on"))
            return status;
    }
}

program_outcome run_check(void)
{
    return daemon_run("check --data " DATA_DIRECTORY);
}

void assert_checks_as_sound(void)
{
    program_outcome outcome = run_check();
    cr_assert_eq(outcome.status, 0, "ecsd check says: %s%s", outcome.out, outcome.err);
}

bool has_room(client *c, const char *name)
{
    for (const cJSON *room = at(call(c, "room.list"), "rooms")->child; room; room = room->next) {
        if (strcmp(text_at(room, "name"), name) == 0)
            return true;
    }
    return false;
}

bool is_start_refused(pid_t launched)
{
    int status = daemon_await(launched);
    cr_assert(status < 0 || status == 1, "the daemon ended with status %d", status);
    return status == 1;
}
