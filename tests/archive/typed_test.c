/* Files as people type them, and what is said of their mistakes. */
#include "tests/archive/support/files.h"

static const char *const typed[] = {
    "{'edge':{'source':'bob','relation':'Likes','target':'eve','data':{'amount':5}}}",
    "{'system':{'name':'heal','query':'Health','set':{'Health.hp':'Health.hp + context.rate'}}}",
    "{'name':'bob','components':{'Health':{'hp':3}},'relations':{'ChildOf':'ship'}}",
    "{'component':{'name':'Health','fields':{'hp':'i32'}}}",
    "{'entity':1,'name':'ship','components':{'Health':{'hp':9,'max':9}}}",
    "{'name':'eve','relations':{'LikedBy':['ship',{'target':'bob','data':{'amount':5}}]}}",
    "{'context':{'rate':2}}",
    "{'component':{'name':'Health','fields':{'hp':'i32','max':'i32'}}}",
    "{'relation':{'name':'Likes','inverse':'LikedBy','fields':{'amount':'u8'}}}",
};

static void assert_is_as_typed(client *c)
{
    call(c, "room.step");
    assert_has(call(c, "get {'entity':'bob'}"),
               "{'components':{'Health':{'hp':5,'max':0}},'relations':{'ChildOf':[{'target':1}],"
               "'Likes':[{'data':{'amount':5}}]}}");
    cr_assert_eq(count_of(c, "Likes(eve)"), 2);
    cr_assert_eq(count_of(c, ""), 3);
}

ROOM_TEST(typed, lines_come_in_any_order)
{
    size_t count = COUNT_OF(typed);
    for (size_t turn = 0; turn < 2 * count; turn++) {
        const char *file = "";
        for (size_t i = 0; i < count; i++)
            file = format("%s%s\n", file, typed[(turn < count ? turn + i : turn - i) % count]);
        assert_is_as_typed(import_as(c, format("room%zu", turn), requote(file)));
    }
}

ROOM_TEST(typed, layout_and_pages_make_no_difference)
{
    const char *file = "\xef\xbb\xbf\r\n{'context':\r\n\t{'note':'\\\\\\'}ü'}\r\n}";
    for (size_t i = 0; i < COUNT_OF(typed); i++)
        file = format("%s\r\n\r\n  {\r\n%s", file, typed[i] + 1);
    for (size_t page_size = 1; page_size <= 3; page_size++) {
        client *made = import_in_pages(c, format("room%zu", page_size), requote(file), page_size);
        assert_is_as_typed(made);
        cr_assert_str_eq(text_at(context_of(made), "note"), "\\\"}ü");
    }
}

ROOM_TEST(typed, a_mistake_names_its_line_and_leaves_no_room)
{
    static const char start[] =
        "{'name':'a'}\r\n\n{'name':'b',\n'relations':{'ChildOf':'a'}}\n"
        "{'component':{'name':'Health','fields':{'hp':'u8'}}}"
        "{'relation':{'name':'Wed','symmetric':true,'exclusive':true,"
        "'fields':{'n':'u8'}}}{'entity':9,'name':'c'}{'context':{'k':1}}"
        "{'edge':{'source':'a','relation':'Wed','target':9,'data':{'n':1}}}\n";
    static const char *const cases[][3] = {
        {"{'name':'x',}", "parse_error", "malformed"},
        {"{'name':'x'", "parse_error", "not closed"},
        {"{'name':'x}", "parse_error", "string is not closed"},
        {"{'name':'\xe9'}", "parse_error", "UTF-8"},
        {"\xff\xfe{", "parse_error", "UTF-16"},
        {"[{}]", "parse_error", "array"},
        {"// note", "parse_error", "comments"},
        {"{},", "parse_error", "comma"},
        {"{'name':'x','name':'y'}", "invalid_request", "repeated"},
        {"{'nmae':'x'}", "invalid_params", "did you mean \"name\""},
        {"{'name':'x','context':{}}", "invalid_params", "no other member"},
        {"{'name':'a'}", "conflict", "already named"},
        {"{'entity':4294967305}", "conflict", "same index"},
        {"{'entity':0}", "invalid_params", "not a handle"},
        {"{'components':{'Helth':{}}}", "not_found", "did you mean \"Health\""},
        {"{'entity':2,'components':{'Health':{'hp':256}}}", "invalid_value", "Health.hp"},
        {"{'relations':{'ChildOf':'nobody'}}", "not_found", "nobody"},
        {"{'relations':{'ChildOf':0}}", "not_found", "#0"},
        {"{'relations':{'ChildOf':77}}", "not_found", "#77"},
        {"{'relations':{'ChildOf':[true]}}", "invalid_params", "not a boolean"},
        {"{'relations':{'Health':'a'}}", "not_found", "Health"},
        {"{'relations':{'ChildOf':['a','b']}}", "conflict", "exclusive"},
        {"{'edge':{'source':'b','relation':'Wed','target':'c'}}", "conflict", "exclusive"},
        {"{'edge':{'source':9,'relation':'Wed','target':'a','data':{'n':2}}}", "conflict", "data"},
        {"{'component':{'name':'Health','fields':{'hp':'f32'}}}", "conflict", "Health"},
        {"{'view':{'name':'v','query':'Helth'}}", "bad_query", "Helth"},
        {"{'system':{'name':'s','query':'Helth','set':{'Health.hp':'1'}}}", "bad_query", "Helth"},
        {"{'context':{'k':2}}", "conflict", "\"k\""},
        {"{'room':{'tick_rate':5000}}", "invalid_params", "tick_rate"},
        {"{'room':{'id_space':'map'}}", "invalid_params", "id_space"},
        {"{'room':{}}{'room':{}}", "conflict", "already on line 6"},
        {"{'timer':{'frame':1,'place':0,'name':'t'}}", "invalid_params", "places from 1"},
        {"{'seat':{'subject':'ann','state':'away'}}", "invalid_params", "entity"},
        {("{'seat':{'subject':'ann','state':'reserved'}}"
          "{'seat':{'subject':'ann','state':'away','entity':9}}"),
         "conflict", "seat \"ann\""},
        {("{'property':{'key':'k','text':'1'}}{'property':{'key':'k','text':'1'}}"
          "{'property':{'key':'j','text':'1'}}{'property':{'key':'j','text':'2'}}"),
         "conflict", "property \"j\""},
        {"{'property':{'key':'timer.1','text':'1'}}", "invalid_params", "daemon's own"},
        {"{'handles':{'last_index':9}}{'free':[4294967305]}", "conflict", "same index"},
        {"{'export':{'format':2}}", "invalid_params", "format"},
        {"{'end':{}}", "parse_error", "lost its start"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *message = import_refused(c, cases[i][1], format("%s%s\n", start, cases[i][0]));
        assert_mentions(message, "line 6: ");
        assert_mentions(message, cases[i][2]);
    }
    const char *loop =
        "{'entity':1,'relations':{'ChildOf':2}}\n{'entity':2,'relations':{'ChildOf':1}}";
    assert_mentions(import_refused(c, "cycle", loop), "line 2: ");
}

ROOM_TEST(typed, an_export_that_is_cut_anywhere_is_refused)
{
    spawn_named(c, "a");
    const char *file = exported(c);
    for (int size = 0; size < (int)strlen(file) - 1; size++)
        import_refused(c, "parse_error", format("%.*s", size, file));
}

E2E_TEST(typed, the_limits_of_a_room_hold)
{
    daemon_start("--max-entities 5 --max-room-memory 64KB --max-message 64KB");
    client *c = connect_admin();
    import_as(c, "full", repeat("{}\n", 5));
    assert_mentions(import_refused(c, "limit", repeat("{}\n", 9)), "line 6: ");

    const char *pages[] = {
        format("{'name':'%s", repeat("x", 30000)),
        repeat("{'edge':{'source':'nobody at all','relation':'ChildOf','target':'nor this'}}", 400),
    };
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        call(c, "room.import {'name':'bad'}");
        const cJSON *answer = NULL;
        for (size_t sent = 0; sent < 50 && !find(answer, "error"); sent++) {
            const char *page = sent > 0 && i == 0 ? repeat("x", 30000) : requote(pages[i]);
            post_page(c, page, strlen(page), false);
            answer = reply(c);
        }
        assert_mentions(text_at(answer, "error.message"), "--max-room-memory");
    }

    call(c, "room.import {'name':'bad'}");
    for (int i = 0; i < 3; i++) {
        const char *line = format("{\"context\":{\"k%d\":\"%s\"}}\n", i, repeat("x", 25000));
        post_page(c, line, strlen(line), false);
    }
    result(c);
    result(c);
    assert_mentions(refusal(c, "limit"), "line 3: the room would pass its limit");
}

static const char *fenced(const char *page, const char *opening)
{
    const char *start = strstr(page, opening);
    cr_assert(start, "the manual has no %s", opening);
    start = strchr(start, '\n') + 1;
    return format("%.*s", (int)(strstr(start, "```") - start), start);
}

ROOM_TEST(typed, the_manual_s_file_gives_the_manual_s_export)
{
    const char *page = file_read(DOCS_DIRECTORY "/export.md");
    client *made = import_as(c, "port", fenced(page, "```json\n{\"name\""));
    cr_assert_str_eq(exported(made), fenced(page, "```json\n{\"export\""));
}
