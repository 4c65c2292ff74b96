/* The daemon as a process: its flags, token and files, and how it starts and stops. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/e2e/harness/harness.h"

#define TOKEN "0123456789abcdef0123456789abcdef"
#define ELSEWHERE "--data other --listen 127.0.0.1:0"

enum {
    FAILED = 1,
    MISUSED = 2,
};

static void assert_ends(const char *flags, int status, const char *complaint)
{
    program_outcome outcome = daemon_run(flags);
    cr_assert_eq(outcome.status, status, "%s gave %d: %s", flags, outcome.status, outcome.err);
    assert_mentions(outcome.err, complaint);
}

static void assert_token_is_given_not_generated(void)
{
    daemon_start("");
    call(connect_tcp(), "auth {'token':'" TOKEN "'}");
    cr_assert_neq(access(DATA_DIRECTORY "/token", F_OK), 0);
}

E2E_TEST(process, help_lists_the_flags_and_version_the_version)
{
    program_outcome help = daemon_run("--help");
    cr_assert_eq(help.status, 0);
    static const char *const flags[] = {"--data", "--listen", "--threads", "--max-message",
                                        "ECSD_"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        assert_mentions(help.out, flags[i]);

    program_outcome version = daemon_run("--version");
    cr_assert_eq(version.status, 0);
    cr_assert_str_eq(version.out, "ecsd " ECSD_VERSION "\n");
    cr_assert_neq(access(DATA_DIRECTORY, F_OK), 0);
}

E2E_TEST(process, a_usage_error_names_what_is_wrong)
{
    assert_ends(ELSEWHERE " --thraeds 2", MISUSED, "--thraeds");
    assert_ends(ELSEWHERE " --threads", MISUSED, "--threads");
    assert_ends(ELSEWHERE " --threads 0", MISUSED, "--threads");
    assert_ends(ELSEWHERE " --threads -1", MISUSED, "--threads");
    assert_ends(ELSEWHERE " --max-message 8XB", MISUSED, "--max-message");
    assert_ends(ELSEWHERE " --max-reply 99999999999999999999GB", MISUSED, "--max-reply");
    assert_ends(ELSEWHERE " stray", MISUSED, "stray");
    setenv("ECSD_THREADS", "many", true);
    assert_ends(ELSEWHERE, MISUSED, "ECSD_THREADS");
}

E2E_TEST(process, flags_may_come_from_the_environment_but_the_command_line_wins)
{
    setenv("ECSD_DATA", DATA_DIRECTORY, true);
    setenv("ECSD_LISTEN", "127.0.0.1:0", true);
    setenv("ECSD_MAX_ENTITIES", "1", true);
    setenv("ECSD_MAX_NESTING", "1", true);
    daemon_start_bare("--max-nesting=64");
    client *c = connect_room("arena");
    call(c, "spawn");
    refused(c, "limit", "spawn");
}

E2E_TEST(process, the_data_directory_has_a_default_and_is_created_with_its_parents)
{
    unsetenv("XDG_DATA_HOME");
    daemon_start_bare("--listen 127.0.0.1:0");
    cr_assert_eq(access(".local/share/ecsd/ecsd.db", F_OK), 0);
}

E2E_TEST(process, the_first_start_writes_a_token_that_lasts_and_is_never_logged)
{
    daemon_start("");
    const char *token = daemon_token();
    cr_assert_geq(strlen(token), 32);
    cr_assert_null(strstr(daemon_log(), token));
    daemon_restart(SIGTERM);
    call(connect_tcp(), "auth {'token':'%s'}", token);

    unlink(DATA_DIRECTORY "/token");
    daemon_restart(SIGTERM);
    refused(connect_tcp(), "unauthorized", "auth {'token':'%s'}", token);
}

E2E_TEST(process, the_token_may_come_from_the_environment)
{
    setenv("ECSD_TOKEN", TOKEN, true);
    assert_token_is_given_not_generated();
}

E2E_TEST(process, a_token_file_may_have_a_byte_order_mark_and_crlf)
{
    file_write("secret", "\xef\xbb\xbf" TOKEN "\r\n");
    setenv("ECSD_TOKEN_FILE", "secret", true);
    assert_token_is_given_not_generated();
}

E2E_TEST(process, a_short_token_or_a_missing_token_file_stops_the_start)
{
    setenv("ECSD_TOKEN_FILE", "missing", true);
    assert_ends(ELSEWHERE, FAILED, "missing");
    unsetenv("ECSD_TOKEN_FILE");
    setenv("ECSD_TOKEN", repeat("x", 31), true);
    assert_ends(ELSEWHERE, FAILED, "32");
}

E2E_TEST(process, its_files_are_private_whatever_the_umask)
{
    umask(0);
    call(start_in_arena(""), "spawn");
    static const char *const names[] = {".", "token", "ecsd.db", "ecsd.db-wal", "ecsd.sock"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct stat status;
        cr_assert_eq(stat(format(DATA_DIRECTORY "/%s", names[i]), &status), 0, "%s", names[i]);
        cr_assert_eq(status.st_mode & (S_IRWXG | S_IRWXO), 0, "%s", names[i]);
    }
}

E2E_TEST(process, the_unix_socket_is_admin_without_a_token_and_comes_back_after_a_crash)
{
    daemon_start("");
    call(connect_unix(), "room.create {'name':'arena'}");
    daemon_restart(SIGKILL);
    call(connect_unix(), "room.delete {'name':'arena'}");
    daemon_stop(SIGTERM);
    cr_assert_neq(access(DATA_DIRECTORY "/ecsd.sock", F_OK), 0);
}

ROOM_TEST(process, a_second_daemon_on_the_same_data_is_refused_and_harms_nothing)
{
    assert_ends("--data " DATA_DIRECTORY " --listen 127.0.0.1:0", FAILED, "another");
    call(c, "spawn");
    call(connect_unix(), "room.list");
}

E2E_TEST(process, a_port_in_use_or_an_unusable_directory_stops_the_start)
{
    daemon_start("");
    const char *address = daemon_address();
    assert_ends(format("--data other --listen %s", address), FAILED, address);
    file_write("plain", "");
    assert_ends("--data plain/data --listen 127.0.0.1:0", FAILED, "plain/data");
}

ROOM_TEST(process, sigterm_answers_what_is_queued_and_saves_it)
{
    call(c, "room.configure {'tick_rate':0.001}");
    client *hasty = connect_room("arena");
    post(hasty, "ping");
    tell(hasty, "spawn {'name':'unawaited'}");
    result(hasty);
    post(c, "ping");
    post(c, "spawn {'name':'awaited'}");
    post(c, "get {'entity':'awaited'}");
    result(c);

    daemon_stop(SIGTERM);
    assert_has(result(c), "{'entity':2}");
    assert_has(result(c), "{'name':'awaited'}");
    assert_closed(c);
    cr_assert_eq(count_of(restart_in_arena(SIGTERM), ""), 2);
}

ROOM_TEST(process, sigint_stops_it_cleanly_whatever_its_connections_are_doing)
{
    client *stranger = connect_tcp();
    send_bytes(stranger, "{", 1);
    flush(stranger);
    call(connect_room("other"), "observe");
    hand_over(c, "room.step {'frames':1e15}");
    daemon_stop(SIGINT);
    cr_assert_not_null(reply(c));
    assert_closed(stranger);
}
