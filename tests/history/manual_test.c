/* The examples in docs/history.md are run as they stand. They are in the shortened form that
 * tests/e2e/manual_test.c describes. */
#include "tests/history/support/rooms.h"

/* A member that is shown as "..." varies, and need only not be the last. */
static char *without_varying(char *json)
{
    static const char varying[] = "\":\"...\",";
    for (char *end; (end = strstr(json, varying));) {
        *end = '\0';
        const char *rest = end + strlen(varying);
        memmove(strrchr(json, '"'), rest, strlen(rest) + 1);
    }
    return json;
}

static void expect(client *c, char *shown)
{
    char *json = strchr(shown, '{');
    const cJSON *found =
        json == shown ? result(c) : notification(c, format("%.*s", (int)(json - shown - 1), shown));
    assert_has(found, "%s", without_varying(json));
}

E2E_TEST(manual, the_examples_of_history_are_true)
{
    daemon_start("");
    client *c = connect_admin();
    size_t replies = 0;
    for (char *rest = format("%s", file_read(DOCS_DIRECTORY "/history.md")); rest;) {
        char *line = strsep(&rest, "\n");
        while (rest && *rest == ' ')
            line = format("%s%s", line, strsep(&rest, "\n"));
        if (strncmp(line, "> ", 2) == 0)
            post(c, "%s", line + 2);
        if (strncmp(line, "< ", 2) == 0) {
            expect(c, line + 2);
            replies++;
        }
    }
    cr_assert_gt(replies, 0);
    assert_quiet(c);
}
