/* Running a file of commands. */
#include "tests/ecsctl/run.h"

static program_outcome run_text(const char *commands)
{
    return program_run(ARGS(ECSCTL_BINARY, "-r", "arena", "run", "-"), commands);
}

ROOM_TEST(file, may_be_saved_and_laid_out_as_people_do)
{
    file_write("setup.ecs", "\xef\xbb\xbf# it's a comment {\r\n"
                            "component.define A {  # so is this\r\n"
                            "\r\n"
                            "\t\"n\": \"i32\"\r\n"
                            "}\r\n"
                            "  spawn O'Brien --components={\"A\": {\"n\": 2}}  \r\n"
                            "spawn \"a # b\"\r\n"
                            "relate #2 ChildOf \\\r\n"
                            "    O'Brien");
    printed_text(IN_ARENA("run", "setup.ecs"));
    assert_has(call(c, "get {'entity':'a # b'}"), "{'relations':{'ChildOf':[{'target':1}]}}");
    cr_assert_eq(count_of(c, "A.n == 2"), 1);
}

ROOM_TEST(file, stops_at_the_first_failure_and_names_its_line)
{
    program_outcome outcome = run_text("spawn a\n\n# next\nspawn a\nspawn b\n");
    cr_assert_eq(outcome.status, FAILED);
    assert_mentions(outcome.err, "stopped at line 4 of standard input");
    cr_assert_eq(count_of(c, ""), 1);

    assert_fails(run_text("\nspawn c {\n"), MISUSED, "line 2");
    assert_fails(run_text("# one\rspawn c\r"), MISUSED, "CR alone");
    assert_fails(run_text("run -"), MISUSED, "cannot run another");
    assert_fails(CTL("run", "missing"), MISUSED, "cannot read missing");
    cr_assert_eq(count_of(c, ""), 1);
}

E2E_TEST(file, may_create_its_room)
{
    daemon_start("");
    cr_assert_str_eq(printed_text(run_text("room.create arena\nspawn\n")),
                     "{}\n{\"entity\":1,\"tick\":1}\n");
}
