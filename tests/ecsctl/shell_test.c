/* The shell, through a terminal. */
#include <stdlib.h>
#include <sys/stat.h>

#include "tests/ecsctl/screen.h"

#define CTRL_C "\x03"
#define CTRL_U "\x15"
#define UP "\x1b[A"

static const char *leave(screen *shell)
{
    screen_type(shell, "quit\n");
    return screen_finish(shell, 0);
}

ROOM_TEST(shell, takes_queries_and_json_without_quotes)
{
    screen *shell = screen_open_shell();
    screen_exchange(shell, "component.define Health {\"hp\": \"i32\"}", "ok");
    screen_exchange(shell, "spawn 'red team' {\"Health\": {\"hp\": 5}}", "entity: 1");
    screen_exchange(shell, "update Health.hp < 9 {\"Health.hp\": \"7\"}", "updated: 1");
    screen_exchange(shell, "query Health, $this == $this --select name(), 1", "red team  1");
    screen_exchange(shell, "get 'open", "a quote is not closed");
    leave(shell);
    cr_assert_eq(count_of(c, "Health.hp == 7"), 1);
}

ROOM_TEST(shell, completes_from_the_tables_and_the_room)
{
    call(c, "component.define {'name':'Health','fields':{'points':'i32'}}");
    call(c, "spawn {'name':'宇宙 ship','components':{'Health':{'points':3}}}");
    call(c, "spawn {'name':'42','relations':{'ChildOf':1}}");
    call(c, "view.define {'name':'nearby','query':'Health'}");
    screen *shell = screen_open_shell();
    screen_exchange(shell, "ge\t宇\t", "points: 3");
    screen_exchange(shell, "get 4\t", "42 #2");
    screen_exchange(shell, "que\tHe\t.p\t == 3 --ret\ti\t", "1 row");
    screen_exchange(shell, "query Chi\t(宇\t)", "宇宙 ship #1");
    screen_exchange(shell, "set 1 {\"He\t\": {\"p\t\": 8}}", "ok");
    screen_exchange(shell, "view.delete n\t", "ok");
    screen_exchange(shell, "join ar\t", "epoch");
    screen_type(shell, "room.re\t");
    screen_await(shell, "room.reset");
    screen_await(shell, "room.resume");
    screen_type(shell, CTRL_U);
    leave(shell);
    cr_assert_eq(count_of(c, "Health.points == 8"), 1);
}

ROOM_TEST(shell, completion_is_bounded_and_escaped)
{
    for (int i = 0; i < 250; i++)
        spawn_named(c, format("n%d", i));
    call(c, "spawn {'name':'x\\u202e\\u009ba'}");
    call(c, "spawn {'name':'x\\u202e\\u009bb'}");
    screen *shell = screen_open_shell();
    screen_type(shell, "get n\t");
    screen_await(shell, "… and more");
    screen_type(shell, CTRL_U "get x\t\t");
    screen_await(shell, "x\\u202e\\u009bb");
    screen_exchange(shell, "a\t", "#251");
    const char *shown = leave(shell);
    cr_assert_null(strstr(shown, "\xe2\x80\xae")); /* NOLINT(misc-misleading-bidirectional) */
    cr_assert_null(strstr(shown, "\xc2\x9b"));
}

ROOM_TEST(shell, ctrl_c_stops_the_line_or_the_command)
{
    screen *shell = screen_open_shell();
    screen_type(shell, "spawn never");
    screen_await(shell, "never");
    screen_type(shell, CTRL_C);
    screen_await(shell, "arena> ");
    const char *endless[] = {"observe\n", "watch ''\n", "top --interval 0.1\n"};
    for (size_t i = 0; i < COUNT_OF(endless); i++) {
        screen_type(shell, endless[i]);
        screen_await(shell, "Ctrl-C stops");
        screen_type(shell, CTRL_C);
        screen_await(shell, "arena> ");
    }
    screen_exchange(shell, "spawn", "entity: 1");
    leave(shell);
    cr_assert_eq(count_of(c, ""), 1);
}

E2E_TEST(shell, reconnects_and_repeats_nothing)
{
    start_in_arena("");
    screen *shell = screen_open_shell();
    screen_exchange(shell, "spawn", "entity: 1");
    daemon_stop(SIGKILL);
    screen_await(shell, "(not connected)> ");
    screen_exchange(shell, "spawn", "cannot reach a daemon");
    daemon_start("");
    screen_exchange(shell, "query '' --return count", "connected again\n1\n");
    leave(shell);
}

ROOM_TEST(shell, shows_notifications_and_follows_its_room)
{
    screen *shell = screen_open_shell();
    call(c, "emit {'name':'boom'}");
    screen_await(shell, "message name: \"boom\"");
    call(c, "room.delete {'name':'arena'}");
    screen_await(shell, "has been deleted");
    screen_await(shell, "ecsd> ");
    screen_exchange(shell, "spawn", "needs a room");
    screen_type(shell, "join lobby --create\n");
    screen_await(shell, "lobby> ");
    leave(shell);
}

E2E_TEST(shell, history_is_private_and_holds_no_token)
{
    start_in_arena("");
    setenv("ECSD_TOKEN", "chosen.by.hand", true);
    screen *shell = screen_open_shell();
    screen_exchange(shell, "spawn", "entity: 1");
    screen_exchange(shell, "auth hunter2", "takes its token");
    screen_exchange(shell, "get chosen.by.hand", "not_found");
    screen_exchange(shell, daemon_token(), "no method");
    leave(shell);
    cr_assert_str_eq(strchr(file_read(".ecsctl_history"), '\n'), "\nspawn\nquit\n");
    struct stat about;
    cr_assert(stat(".ecsctl_history", &about) == 0 && (about.st_mode & 0777) == 0600);

    shell = screen_open_shell();
    screen_exchange(shell, UP UP, "entity: 2");
    leave(shell);
}

ROOM_TEST(shell, completes_the_snapshot_of_a_diff)
{
    call(c, "room.snapshot {'label':'calm'}");
    spawn_named(c, "ship");
    screen *shown = screen_open_shell();
    screen_exchange(shown, "room.diff ca\t", "1 event, 1 spawn");
    screen_type(shown, "\x04");
    screen_finish(shown, 0);
}
