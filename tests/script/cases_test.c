/* The scripts in scripts/cases check themselves. Each of their actions is run in a new room. */
#include "tests/script/support/scripted.h"

static void run_cases(const char *name)
{
    const char *script = format("cases/%s", name);
    client *c = start_script(script, "--max-script-time 60000");
    const cJSON *actions = at(call(c, "schema"), "actions");
    cr_assert_not_null(actions->child);
    for (const cJSON *action = actions->child; action; action = action->next) {
        const char *room = format("case %zu", c->requests.count);
        call(c, "room.create {'name':'%s','script':'%s','durable':false,'seed':1}", room, script);
        call(c, "join {'room':'%s'}", room);
        post(c, "call {'action':'%s'}", action->string);
        const cJSON *response = reply(c);
        cr_expect_not_null(find(response, "result"), "%s", printed(response));
    }
}

E2E_TEST(cases, reads_and_writes)
{
    run_cases("writes");
}

E2E_TEST(cases, live_values_and_lent_tables)
{
    run_cases("values");
}

E2E_TEST(cases, queries_and_loops)
{
    run_cases("loops");
}

E2E_TEST(cases, the_standard_library)
{
    run_cases("library");
}
