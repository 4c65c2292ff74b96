/* The examples in docs/scripting.md are run as they stand. */
#include "tests/script/support/scripted.h"

/* The page's fenced block of this language and position, counted from 0. */
static const char *example(const char *language, int position)
{
    const char *fence = format("```%s\n", language);
    const char *start = file_read(SOURCE_DIRECTORY "/docs/scripting.md");
    for (int i = 0; i <= position; i++) {
        start = strstr(start, fence);
        cr_assert_not_null(start);
        start += strlen(fence);
    }
    return format("%.*s", (int)(strstr(start, "```") - start), start);
}

E2E_TEST(manual, the_duel_is_won)
{
    start_with_scripts("");
    script_write("duel.lua", example("lua", 0));
    client *c = open_room("duel", "duel", "");
    static const char attack[] = "call {'action':'attack','args':{'target':%d},'seat':'knight'}";
    cr_assert_str_eq(refused(c, "conflict", attack, 1), "you cannot attack yourself");
    call(c, attack, 2);
    for (patience waiting = {0}; count_of(c, "InCombat") > 0;)
        keep_waiting(&waiting, "the fight to end");
    assert_has(call(c, "query {'query':'Health'}"), "{'rows':[{'name':'knight'}]}");
    assert_quiet(c);
}

E2E_TEST(manual, the_wolf_picks_the_nearest_sheep)
{
    start_with_scripts("");
    script_write("hunt.lua", format("require('kit')\n"
                                    "room.component('Energy', { level = 'f32' })\n"
                                    "for _, tag in ipairs { 'Wolf', 'Sheep', 'Asleep' } do\n"
                                    "  room.component(tag)\n"
                                    "end\n"
                                    "room.system('hunt', function()\n%s\nend)",
                                    example("lua", 1)));
    client *c = open_room("arena", "hunt", "");
    call(c, "spawn {'components':{'Wolf':{},'Position':{}}}");
    call(c, "spawn {'name':'far','components':{'Sheep':{},'Position':{'x':9}}}");
    call(c, "spawn {'name':'near','components':{'Sheep':{},'Position':{'x':3}}}");
    call(c, "room.step");
    cr_assert_eq(count_of(c, "Wolf, Targeting(near)"), 1);
}

E2E_TEST(manual, the_charged_tower_shoots)
{
    start_with_scripts("");
    script_write("towers.lua", format("require('kit')\n"
                                      "room.component('Gun', { charge = 'f32' })\n"
                                      "room.system('fire', function()\n%s\nend)",
                                      example("lua", 2)));
    client *c = open_room("arena", "towers", "");
    call(c, "spawn {'name':'creep'}");
    for (int i = 0; i < 2; i++)
        call(c, "spawn {'components':{'Gun':{'charge':1}},'relations':{'Targeting':'creep'}}");
    call(c, "room.step");
    cr_assert_eq(count_of(c, "!Gun"), 0);
    assert_quiet(c);
}

E2E_TEST(manual, the_module_builds_and_falls)
{
    start_with_scripts("");
    file_write("fall.c", example("c", 0));
    const char *build = format("ln -s %s/ecs %s/server . && %s", SOURCE_DIRECTORY, SOURCE_DIRECTORY,
                               example("sh", 1));
    program_outcome built = program_run(ARGS("/bin/sh", "-c", build), NULL);
    cr_assert_eq(built.status, 0, "%s", built.err);
    client *c = open_room("arena", "fall", ",'context':{'speed':4}");
    call(c, "spawn {'components':{'Height':{'y':10}}}");
    call(c, "room.step {'dt':0.5}");
    call(c, "room.reload");
    call(c, "room.step {'dt':0.25}");
    c = restart_in_arena(SIGKILL);
    cr_assert_eq(count_of(c, "Height.y == 7"), 1);

    static const char *const mistakes[][2] = {
        {"context.set {'values':{'speed':'fast'}}",
         "context.speed must be a number from 0 to 1000"},
        {"component.define {'name':'Height','fields':{'y':'f32','z':'f32'}}",
         "Height takes 8 bytes, and the module expects 4"},
        {"component.delete {'name':'Height'}", "no component is named \"Height\""},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        call(c, "%s", mistakes[i][0]);
        call(c, "room.step");
        assert_mentions(text_at(call(c, "room.info"), "script_failures.0.error"), mistakes[i][1]);
    }
}
