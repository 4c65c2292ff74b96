#include "tests/durability/support/verdicts.h"

#include "tests/durability/support/files.h"
#include "tests/durability/support/trial.h"

void assert_check_finds(int status, const char *problem)
{
    uint64_t before = files_digest();
    program_outcome outcome = run_check();
    cr_assert_eq(outcome.status, status, "%s%s", outcome.out, outcome.err);
    assert_mentions(status == 1 ? outcome.out : outcome.err, problem);
    cr_assert_eq(files_digest(), before, "the check changed the files");
}

void assert_start_is_refused(int check_status, const char *reason)
{
    assert_check_finds(check_status, reason);
    uint64_t before = files_digest();
    cr_assert_eq(daemon_await(daemon_launch()), 1);
    assert_mentions(daemon_log(), reason);
    cr_assert_eq(files_digest(), before, "the daemon changed the files");
}

client *assert_only_arena_is_refused(const char *reason)
{
    assert_check_finds(1, format("room \"arena\": cannot be loaded: %s", reason));
    daemon_restart(SIGTERM);
    client *c = connect_admin();
    refused(c, "storage", "join {'room':'arena','create':true}");
    assert_mentions(daemon_log(), "room \"arena\"");
    assert_mentions(daemon_log(), reason);
    assert_mentions(printed(call(c, "room.list")), reason);
    refused(c, "conflict", "room.create {'name':'arena'}");
    call(c, "join {'room':'other'}");
    call(c, "get {'entity':'survivor'}");
    call(c, "spawn");
    return c;
}
