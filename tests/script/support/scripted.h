/* Rooms with scripts. The daemon's --scripts is a copy of tests/script/scripts in the sandbox,
 * which a test may edit and add to. */
#ifndef TESTS_SCRIPT_SUPPORT_SCRIPTED_H
#define TESTS_SCRIPT_SUPPORT_SCRIPTED_H

#include "tests/e2e/harness/harness.h"

/* A test whose body gets a connection `c` to the new room "arena", which runs this script. */
#define SCRIPT_TEST(suite, name, script)                                                           \
    static void suite##_##name##_in_room(client *c);                                               \
    E2E_TEST(suite, name)                                                                          \
    {                                                                                              \
        suite##_##name##_in_room(start_script(script, ""));                                        \
    }                                                                                              \
    static void suite##_##name##_in_room(client *c)

/* Starts the daemon, and gives a connection that is in no room; or in "arena", with this script. */
client *start_with_scripts(const char *flags);
client *start_script(const char *script, const char *flags);

/* Creates a room and joins it. `more` is further params of room.create, each after a comma. */
client *open_room(const char *name, const char *script, const char *more);

/* The name is a path within the scripts folder. */
void script_write(const char *name, const char *text);

/* Calls an action that takes no arguments, and gives its value or NULL. */
const cJSON *act(client *c, const char *action);

const cJSON *context_of(client *c);

/* Asserts what the script has passed to check.note() since this was last asked. Notes are joined by
 * "; ", and their parts by spaces. */
void assert_notes(client *c, const char *expected);

/* The same, once there are any. */
void await_notes(client *c, const char *expected);

/* The message of the next notification, which must be a warning of this kind. */
const char *warning_of(client *c, const char *kind);

void assert_lacks(const char *text, const char *part);

#endif
