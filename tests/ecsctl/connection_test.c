/* Finding the daemon, presenting a token and joining a room. */
#include <stdlib.h>

#include "tests/ecsctl/run.h"

E2E_TEST(connection, without_a_daemon_it_says_where_it_looked)
{
    assert_fails(CTL("ping"), UNREACHABLE, sandbox_path(DATA_DIRECTORY "/ecsd.sock"));
    daemon_start("");
    daemon_stop(SIGKILL); /* which leaves the socket's file behind */
    assert_fails(CTL("ping"), UNREACHABLE, "start one with \"ecsd --data ");
}

E2E_TEST(connection, the_data_directory_may_be_longer_than_a_socket_path)
{
    const char *data = sandbox_path(repeat("long", 50));
    daemon_start_bare(format("--listen 127.0.0.1:0 --data %s", data));
    printed_result(CTL("--data", data, "ping"));
    setenv("ECSD_DATA", data, true);
    printed_result(CTL("ping"));
    assert_fails(CTL("--data", "elsewhere", "ping"), UNREACHABLE, "elsewhere/ecsd.sock");
}

E2E_TEST(connection, tcp_takes_its_token_from_the_environment)
{
    daemon_start("");
    assert_fails(CTL("--connect", daemon_address(), "room.list"), MISUSED, "set ECSD_TOKEN");
    setenv("ECSD_TOKEN_FILE", "missing", true);
    assert_fails(CTL("--connect", daemon_address(), "room.list"), MISUSED, "cannot read");
    setenv("ECSD_TOKEN_FILE", DATA_DIRECTORY "/token", true);
    printed_result(CTL("--connect", daemon_address(), "room.create", "arena"));

    setenv("ECSD_TOKEN", "wrong", true);
    assert_fails(CTL("--connect", daemon_address(), "room.list"), MISUSED, "both set");
    unsetenv("ECSD_TOKEN_FILE");
    assert_fails(CTL("--connect", daemon_address(), "room.list"), FAILED, "unauthorized: ");
    setenv("ECSD_TOKEN", daemon_token(), true);
    printed_result(CTL("--connect", daemon_address(), "-r", "arena", "spawn"));
    printed_result(CTL("--connect", daemon_address(), "auth"));
}

E2E_TEST(connection, a_token_is_never_an_argument_or_in_a_message)
{
    assert_fails(CTL("auth", "secret"), MISUSED, "from ECSD_TOKEN");
    setenv("ECSD_TOKEN", "secret\xff", true);
    program_outcome outcome = CTL("auth");
    assert_fails(outcome, MISUSED, "not valid UTF-8");
    cr_assert_null(strstr(outcome.err, "secret"));
}

ROOM_TEST(connection, a_failed_join_stops_the_command)
{
    assert_fails(CTL("-r", "arenna", "room.delete", "arena"), FAILED, "not_found: ");
    assert_has(call(c, "room.list"), "{'rooms':[{'name':'arena'}]}");
}

ROOM_TEST(connection, the_room_may_come_from_the_environment)
{
    setenv("ECSD_ROOM", "lobby", true);
    assert_fails(CTL("spawn"), FAILED, "not_found: ");
    printed_result(CTL("room.create", "lobby"));
    assert_has(printed_result(CTL("room.info")), "{'name':'lobby'}");
    printed_result(IN_ARENA("spawn"));
    cr_assert_eq(count_of(c, ""), 1);
}
