/* scripts/check.lua keeps its notes in the context, so they roll back with the call. */
#include "tests/script/support/scripted.h"

client *start_with_scripts(const char *flags)
{
    program_outcome copy = program_run(ARGS("/bin/cp", "-R", SCRIPTS_DIRECTORY, "scripts"), NULL);
    cr_assert_eq(copy.status, 0, "%s", copy.err);
    daemon_start(format("--scripts %s %s", sandbox_path("scripts"), flags));
    return connect_admin();
}

client *start_script(const char *script, const char *flags)
{
    disconnect(start_with_scripts(flags));
    return open_room("arena", script, "");
}

client *open_room(const char *name, const char *script, const char *more)
{
    client *c = connect_admin();
    call(c, "room.create {'name':'%s','script':'%s'%s}", name, script, more);
    call(c, "join {'room':'%s'}", name);
    return c;
}

void script_write(const char *name, const char *text)
{
    file_write(format("scripts/%s", name), text);
}

const cJSON *act(client *c, const char *action)
{
    return find(call(c, "call {'action':'%s'}", action), "value");
}

const cJSON *context_of(client *c)
{
    return at(call(c, "context.get"), "values");
}

static const char *notes_of(client *c)
{
    const cJSON *notes = find(context_of(c), "notes");
    return cJSON_IsString(notes) ? notes->valuestring : "";
}

void assert_notes(client *c, const char *expected)
{
    const char *notes = notes_of(c);
    cr_assert_str_eq(notes, expected, "the notes are\n %s\nand should be\n %s", notes, expected);
    call(c, "context.set {'values':{'notes':null}}");
}

void await_notes(client *c, const char *expected)
{
    for (patience waiting = {0}; strlen(notes_of(c)) < strlen(expected);)
        keep_waiting(&waiting, expected);
    assert_notes(c, expected);
}

const char *warning_of(client *c, const char *kind)
{
    const cJSON *warning = notification(c, "warning");
    assert_has(warning, "{'data':{'kind':'%s'}}", kind);
    return text_at(warning, "message");
}

void assert_lacks(const char *text, const char *part)
{
    cr_assert_null(strstr(text, part), "\"%s\" should not be in: %.2000s", part, text);
}
