/* ecsctl export and import: their files, pipes and terminals. */
#include <sys/resource.h>

#include "tests/archive/support/files.h"
#include "tests/ecsctl/screen.h"

ROOM_TEST(command, files_and_standard_streams_carry_the_same)
{
    make_large(c);
    cr_assert_str_empty(printed_text(IN_ARENA("export", "room.jsonl")));
    const char *file = file_read("room.jsonl");
    assert_has(printed_result(CTL("import", "one", "room.jsonl")), "{'room':'one','entities':%lld}",
               count_of(c, ""));
    cr_assert(strcmp(printed_text(CTL("-r", "one", "export")), file) == 0);
    printed_result(program_run(ARGS(ECSCTL_BINARY, "import", "two"), file));
    cr_assert(strcmp(printed_text(CTL("-r", "two", "export", "-")), file) == 0);
}

E2E_TEST(command, an_import_keeps_within_a_small_message_and_takes_options)
{
    start_in_arena("--max-message 1KB");
    file_write("many.jsonl", repeat("{}\n", 1024));
    printed_result(CTL("import", "new", "many.jsonl", "--paused", "--durable=false"));
    assert_has(call(connect_room("new"), "room.info"),
               "{'entities':1024,'paused':true,'durable':false}");
}

ROOM_TEST(command, failures_say_why)
{
    (void)c;
    file_write("bad.jsonl", "{}\n{]}\n");
    assert_fails(CTL("import", "new", "bad.jsonl"), FAILED, "line 2");
    assert_fails(CTL("import", "arena", "bad.jsonl"), FAILED, "conflict");
    assert_fails(CTL("import", "new", "missing.jsonl"), FAILED, "cannot read missing.jsonl");
    assert_fails(CTL("import", "new", "."), FAILED, "cannot read .");
    assert_fails(CTL("import", "new"), FAILED, "empty");
    assert_fails(IN_ARENA("export", "nowhere/room.jsonl"), FAILED, "cannot write nowhere");
    assert_fails(IN_ARENA("export", "/dev/full"), FAILED, "No space");
}

ROOM_TEST(command, an_export_that_fails_or_is_killed_leaves_the_earlier_file)
{
    call(c, "spawn {'count':5000}");
    file_write("room.jsonl", "earlier");
    assert_fails(IN_ARENA("export", "room.jsonl", "--snapshot", "never"), FAILED, "not_found");

    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    cr_assert_eq(setrlimit(RLIMIT_CORE, &(struct rlimit){0}), 0);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20000, usual.rlim_max}), 0);
    program_outcome killed = IN_ARENA("export", "room.jsonl");
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &usual), 0);
    cr_assert_eq(killed.status, 128 + SIGXFSZ);
    cr_assert_str_eq(file_read("room.jsonl"), "earlier");
}

ROOM_TEST(command, a_terminal_gets_progress_and_no_raw_controls)
{
    spawn_named(c, "a\\u009b2J");
    assert_mentions(screen_finish(SCREEN("-r", "arena", "export", "room.jsonl"), 0), "MB, 100%");
    assert_mentions(screen_finish(SCREEN("import", "new", "room.jsonl"), 0), "MB, 100%");
    const char *shown = screen_finish(SCREEN("-r", "arena", "export"), 0);
    assert_mentions(shown, "\"a\\u009b2J\"}\n{\"end\":{}}\n");
    assert_lacks(shown, "MB");
    assert_mentions(screen_finish(SCREEN("backup", "-"), MISUSED), "not text");
}
