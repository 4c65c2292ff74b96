/* A failed assertion jumps from the test's body straight to its clean-up. */
#include "tests/e2e/harness/harness.h"

static bool has_finished;

client *start_in_arena(const char *flags)
{
    daemon_start(flags);
    return connect_room("arena");
}

client *restart_in_arena(int signal)
{
    daemon_restart(signal);
    client *c = connect_admin();
    call(c, "join {'room':'arena'}");
    return c;
}

void harness_finish(void)
{
    daemon_stop(SIGTERM);
    has_finished = true;
}

void harness_clean_up(void)
{
    if (!has_finished)
        daemon_abandon();
    sandbox_destroy();
}
