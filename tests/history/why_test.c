/* why: the tick, the cascade and the culprit of a deletion. */
#include "tests/history/support/rooms.h"
#include "tests/seats/support/players.h"

static const cJSON *why(client *c, const char *name)
{
    return at(call(c, "why {'entity':'%s'}", name), "deleted");
}

ROOM_TEST(why, follows_a_cascade_through_several_relations_even_after_a_kill)
{
    call(c, "relation.define {'name':'Rides','on_delete_target':'delete'}");
    call(c, "relation.define {'name':'Likes'}");
    call(c, "spawn {'entities':[{'name':'ship'},{'name':'ada','relations':{'Rides':'ship'}},"
            "{'name':'hat','relations':{'Likes':'ship','ChildOf':'ada'}}]}");
    assert_has(call(c, "why {'entity':'hat'}"), "{'entity':3,'alive':true}");
    long long tick = tick_of(call(c, "delete {'entity':'ship'}"));
    call(c, "room.snapshot");
    c = restart_in_arena(SIGKILL);
    assert_has(call(c, "why {'entity':3}"),
               "{'name':'hat','alive':false,'deleted':{'tick':%lld,'role':'admin',"
               "'method':'delete','cascade_length':2,'cascade':["
               "{'relation':'ChildOf','entity':2,'name':'ada'},"
               "{'relation':'Rides','entity':1,'name':'ship'}]}}",
               tick);
    assert_has(why(c, "ship"), "{'cascade':[]}");
    refused(c, "not_found", "why {'entity':'nobody'}");
    refused(c, "not_found", "why {'entity':99}");
}

ROOM_TEST(why, finds_the_root_of_cycles_and_symmetric_edges)
{
    call(c, "relation.define {'name':'Needs','on_delete_target':'delete'}");
    call(c, "relation.define {'name':'Twin','symmetric':true,'on_delete_target':'delete'}");
    call(c, "spawn {'entities':[{'name':'a','relations':{'Needs':'c'}},"
            "{'name':'b','relations':{'Needs':'a'}},{'name':'c','relations':{'Needs':'b'}},"
            "{'name':'x','relations':{'Twin':'y'}},{'name':'y'},"
            "{'name':'z','relations':{'Twin':'y'}}]}");
    call(c, "delete {'entities':['a','x']}");
    assert_has(why(c, "a"), "{'cascade':[]}");
    assert_has(why(c, "c"), "{'cascade':[{'name':'b'},{'name':'a'}]}");
    assert_has(why(c, "x"), "{'cascade':[]}");
    assert_has(why(c, "z"), "{'cascade':[{'relation':'Twin','name':'y'},{'name':'x'}]}");
}

/* A child dies before its parent, even if it is the cause of that death. */
ROOM_TEST(why, finds_the_root_of_a_cycle_through_a_parent)
{
    call(c, "relation.define {'name':'Needs','on_delete_target':'delete'}");
    call(c, "spawn {'entities':[{'name':'king','relations':{'ChildOf':'realm'}},"
            "{'name':'realm','relations':{'Needs':'king'}},"
            "{'name':'serf','relations':{'ChildOf':'realm'}},{'name':'fuel'},"
            "{'name':'engine','relations':{'ChildOf':'ship','Needs':'fuel'}},"
            "{'name':'ship','relations':{'Needs':'engine'}}]}");
    BATCH(c, "delete {'entity':'king'}", "delete {'entity':'fuel'}");
    assert_has(why(c, "king"), "{'cascade':[]}");
    assert_has(why(c, "serf"), "{'cascade':[{'relation':'ChildOf','name':'realm'},"
                               "{'relation':'Needs','name':'king'}]}");
    assert_has(why(c, "ship"), "{'cascade':[{'name':'engine'},{'name':'fuel'}]}");
}

ROOM_TEST(why, shortens_a_long_cascade_but_shows_its_root)
{
    call(c, "spawn {'count':1500}");
    const char *edges = "[2,1]";
    for (int child = 3; child <= 1500; child++)
        edges = format("%s,[%d,%d]", edges, child, child - 1);
    call(c, "relate {'relation':'ChildOf','edges':[%s]}", edges);
    call(c, "delete {'entity':1}");
    const cJSON *deleted = at(call(c, "why {'entity':1500}"), "deleted");
    cr_assert_eq(number_at(deleted, "cascade_length"), 1499);
    cr_assert_eq(json_length(at(deleted, "cascade")), 1000);
    cr_assert_eq(number_at(deleted, "cascade.999.entity"), 1);
}

ROOM_TEST(why, names_the_method)
{
    call(c, "component.define {'name':'Mortal','on_delete':'delete'}");
    call(c, "relation.define {'name':'Bound','on_delete':'delete','on_delete_target':'delete'}");
    call(c, "spawn {'entities':[{'name':'a'},{'name':'b'},{'name':'d'},{'name':'e'},"
            "{'name':'c','components':{'Mortal':{}}},{'name':'f','relations':{'Bound':'e'}},"
            "{'name':'g','relations':{'Bound':'f'}}]}");
    BATCH(c, "spawn {'name':'brief'}", "delete {'entities':['a','brief']}");
    post(c, "transaction {'commands':[{'method':'delete','params':{'entity':'d'}},"
            "{'method':'get','params':{'entity':'d'}}]}");
    post(c, "transaction {'commands':[{'method':'delete','params':{'entity':'b'}}]}");
    post(c, "component.delete {'name':'Mortal'}");
    post(c, "relation.delete {'name':'Bound'}");
    refusal(c, "not_found");
    last_result(c);
    call(c, "room.reset");
    assert_has(why(c, "a"), "{'method':'batch'}");
    assert_has(why(c, "brief"), "{'method':'batch'}");
    assert_has(why(c, "b"), "{'method':'transaction'}");
    assert_has(why(c, "c"), "{'method':'component.delete'}");
    assert_has(why(c, "g"), "{'method':'relation.delete'}");
    assert_has(why(c, "d"), "{'method':'room.reset'}");
}

ROOM_TEST(why, a_name_means_its_last_holder)
{
    long long first = spawn_named(c, "ada");
    call(c, "delete {'entity':'ada'}");
    long long second = spawn_named(c, "ada");
    assert_has(call(c, "why {'entity':'ada'}"), "{'entity':%lld,'alive':true}", second);
    call(c, "room.reset");
    assert_has(call(c, "why {'entity':'ada'}"), "{'entity':%lld,'alive':false}", second);
    assert_has(call(c, "why {'entity':%lld}", first), "{'deleted':{'method':'delete'}}");
}

ROOM_TEST(why, speaks_of_a_restore_since)
{
    call(c, "room.snapshot {'label':'empty'}");
    spawn_named(c, "ada");
    long long tick = tick_of(call(c, "delete {'entity':'ada'}"));
    spawn_named(c, "ada");
    spawn_named(c, "bob");
    call(c, "room.restore {'snapshot':'empty'}");
    cr_assert_gt(number_at(call(c, "why {'entity':'ada'}"), "restored_at"), tick);
    assert_mentions(refused(c, "not_found", "why {'entity':'bob'}"), "restored");
}

ROOM_TEST(why, shows_the_address_only_to_an_admin)
{
    spawn_named(c, "ada");
    client *writer = connect_with(token_for("writer", "arena"));
    call(writer, JOIN);
    call(writer, "delete {'entity':'ada'}");
    assert_mentions(text_at(why(c, "ada"), "address"), "127.0.0.1:");
    assert_has(why(writer, "ada"), "{'role':'writer','subject':'ann'}");
    cr_assert_null(find(why(writer, "ada"), "address"));
    refused(join_player("bob"), "forbidden", "why {'entity':'ada'}");
}

ROOM_TEST(why, a_room_that_is_not_durable_has_no_answer)
{
    client *fleeting = fork_as(c, "fleeting", ",'durable':false");
    spawn_named(fleeting, "ada");
    call(fleeting, "room.reset");
    assert_mentions(refused(fleeting, "not_found", "why {'entity':'ada'}"), "not durable");
    refused(fleeting, "not_found", "room.history");
}

static client *start_reaper(void)
{
    start_with_scripts("");
    script_write("reaper.lua",
                 "room.component('Doomed') room.component('Old')\n"
                 "room.on_add('Doomed', function(e) room.delete(e) end)\n"
                 "room.system('age', function() room.delete(room.find('Old')) end)\n"
                 "room.timer('fuse', function(name) room.delete(name) end)\n"
                 "room.action('shoot', function()\n"
                 "  room.delete('first')\n"
                 "  room.delete('second')\n"
                 "  room.after(0, 'fuse', 'bomb')\n"
                 "end)\n"
                 "room.action('miss', function() room.delete('lucky') room.refuse('no') end)");
    return open_room("arena", "reaper", "");
}

static void assert_handler(client *c, const char *name, const char *handler, const char *place)
{
    assert_mentions(text_at(why(c, name), "handler"), handler);
    assert_mentions(text_at(why(c, name), "handler"), place);
}

E2E_TEST(why, names_the_handler_and_its_line)
{
    client *c = start_reaper();
    call(c, "spawn {'entities':[{'name':'first'},{'name':'second'},{'name':'bomb'},"
            "{'name':'elder','components':{'Old':{}}},{'name':'cursed','components':{'Doomed':{}}}"
            "]}");
    call(join_player("ann"), "call {'action':'shoot'}");
    call(c, "room.step");
    assert_handler(c, "cursed", "\"Doomed\"", "reaper.lua:2");
    assert_handler(c, "elder", "system \"age\"", "reaper.lua:3");
    assert_handler(c, "bomb", "timer \"fuse\"", "reaper.lua:4");
    assert_handler(c, "first", "action \"shoot\"", "reaper.lua:6");
    assert_handler(c, "second", "action \"shoot\"", "reaper.lua:7");
    assert_has(why(c, "first"), "{'role':'player','subject':'ann','method':'call'}");
    cr_assert_null(find(why(c, "elder"), "role"));
}

static client *start_duel(void)
{
    start_with_scripts("");
    script_write("duel.lua",
                 "room.component('Health', {hp = 'i32'}) room.component('Doomed')\n"
                 "room.component('Poisoned') room.component('Blessed') room.component('Cursed')\n"
                 "room.relation('Guards', {inverse = 'GuardedBy'})\n"
                 "room.on_set('Health', function(e, health)\n"
                 "  if health.hp <= 0 then room.delete(e) end\n"
                 "end)\n"
                 "room.on_add('Doomed', function(e) room.delete(e) end)\n"
                 "room.on_add('Cursed', function(e) room.set(e, {Doomed = {}}) end)\n"
                 "room.on_remove('GuardedBy', function(e) room.delete(e) end)\n"
                 "room.action('hit', {who = 'string', by = 'i32'}, function(_, args)\n"
                 "  local health = room.get(args.who, 'Health')\n"
                 "  health.hp = health.hp - args.by\n"
                 "  if health.hp < -9 then room.refuse('too hard') end\n"
                 "end)\n"
                 "room.system('poison', {query = 'Poisoned', set = {['Health.hp'] = 0}})\n"
                 "room.system('heal', {query = 'Health.hp > 0', set = {['Health.hp'] = 9}})");
    client *c = open_room("arena", "duel", "");
    call(c, "spawn {'count':99,'components':{'Health':{'hp':5},'Blessed':{}}}");
    return c;
}

static void assert_set_off_by(client *c, const char *name, const char *expected)
{
    assert_has(at(why(c, name), "set_off_by"), "%s", expected);
}

E2E_TEST(why, names_the_write_that_set_off_a_hook)
{
    client *c = start_duel();
    call(c, "spawn {'entities':[{'name':'a','components':{'Health':{'hp':5}}},"
            "{'name':'b','components':{'Health':{'hp':5}}},{'name':'c'},{'name':'king'},"
            "{'name':'guard','relations':{'Guards':'king'}}]}");
    call(join_player("ann"), "call {'action':'hit','args':{'who':'a','by':5}}");
    assert_set_off_by(c, "a",
                      "{'event':'set','entity':100,'component':'Health','role':'player',"
                      "'subject':'ann','method':'call','handler':'action \\\"hit\\\"'}");
    cr_assert_null(find(why(c, "a"), "role"));

    BATCH(c, "call {'action':'hit','args':{'who':'b','by':99}}",
          "set {'entity':'b','components':{'Health':{'hp':0}}}",
          "call {'action':'hit','args':{'who':'b','by':0}}");
    assert_set_off_by(c, "b", "{'role':'admin','method':'batch'}");
    cr_assert_null(find(why(c, "b"), "set_off_by.handler"));

    call(c, "spawn {'name':'brief','components':{'Doomed':{}}}");
    call(c, "set {'entity':'c','components':{'Cursed':{}}}");
    call(c, "delete {'entity':'guard'}");
    c = restart_in_arena(SIGKILL);
    assert_set_off_by(c, "brief", "{'event':'add','component':'Doomed','method':'spawn'}");
    assert_set_off_by(c, "c", "{'component':'Doomed','handler':'on_add \\\"Cursed\\\"'}");
    assert_set_off_by(c, "king",
                      "{'event':'remove','entity':103,'relation':'GuardedBy','target':104,"
                      "'method':'delete'}");
    cr_assert_null(find(why(c, "guard"), "set_off_by"));
}

/* Each of these systems saves the whole column, whichever of its rows it alters. */
E2E_TEST(why, names_the_system_that_set_off_a_hook)
{
    client *c = start_duel();
    call(c, "spawn {'name':'a','components':{'Health':{'hp':5},'Poisoned':{}}}");
    call(c, "spawn {'name':'b','components':{'Health':{'hp':5},'Blessed':{}}}");
    call(c, "system.define {'name':'smite','query':'name() == \\\"b\\\"','set':{'Health.hp':0}}");
    call(c, "system.define {'name':'mend','query':'Health.hp > 0','set':{'Health.hp':8}}");
    call(c, "room.step");
    assert_set_off_by(c, "a", "{'handler':'system \\\"poison\\\"'}");
    assert_set_off_by(c, "b", "{'handler':'a system from system.define'}");
}

E2E_TEST(why, does_not_blame_an_action_that_was_undone)
{
    client *c = start_reaper();
    spawn_named(c, "lucky");
    BATCH(c, "call {'action':'miss'}", "delete {'entity':'lucky'}");
    cr_assert_null(find(why(c, "lucky"), "handler"));
}

SCRIPT_TEST(why, knows_of_a_seat_that_expired, "table")
{
    call(c, "room.configure {'seat_grace':0.01}");
    client *ann = join_player("ann");
    long long seat = seat_of(ann);
    disconnect(ann);
    await_seats(c, 0);
    assert_has(call(c, "why {'entity':%lld}", seat),
               "{'deleted':{'handler':'the end of a seat','subject':'ann'}}");

    spawn_named(c, "later");
    call(c, "delete {'entity':'later'}");
    cr_assert_null(find(why(c, "later"), "subject"));
}

ROOM_TEST(why, says_what_it_did_not_find)
{
    assert_mentions(refused(c, "not_found", "why {'entity':'ada'}"), "no deletion of \"ada\" is");
    assert_mentions(refused(c, "not_found", "why {'entity':7}"), "no deletion of #7 is");
}

ROOM_TEST(why, refers_a_fork_to_its_source)
{
    spawn_named(c, "ada");
    long long tick = tick_of(call(c, "delete {'entity':'ada'}"));
    const char *referral = format("a fork of \"arena\" at its tick %lld", tick);
    assert_mentions(refused(fork_as(c, "copy", ""), "not_found", "why {'entity':'ada'}"), referral);
    assert_mentions(
        refused(fork_as(c, "fleeting", ",'durable':false"), "not_found", "why {'entity':'ada'}"),
        referral);

    client *confined = connect_tcp();
    call(confined, "auth {'token':'%s'}",
         text_at(call(c, "token.create {'role':'reader','room':'copy'}"), "token"));
    call(confined, "join {'room':'copy'}");
    cr_assert_null(strstr(refused(confined, "not_found", "why {'entity':'ada'}"), "arena"));
}

/* The journal is read a stretch at a time, and a large write is several rows of it. */
ROOM_TEST(why, finds_the_latest_deletion_among_large_writes)
{
    enum {
        ROUNDS = 6,
    };
    call(c, "component.define {'name':'Bulk','fields':{'a':'f64','b':'f64','c':'f64'}}");
    call(c, "room.snapshot {'label':'empty'}");
    long long ticks[ROUNDS];
    long long last = 0;
    for (int round = 0; round < ROUNDS; round++) {
        call(c, "spawn {'name':'of %d'}", round);
        last = spawn_named(c, "ada");
        ticks[round] = tick_of(call(c, "delete {'entities':['ada','of %d']}", round));
        call(c, "spawn {'count':%d,'components':{'Bulk':{'a':1}}}", round % 3 ? 5000 : 200000);
        if (round == 1)
            call(c, "room.restore {'snapshot':'empty'}");
    }
    assert_has(call(c, "why {'entity':'ada'}"), "{'entity':%lld}", last);
    for (int round = 0; round < ROUNDS; round++) {
        const cJSON *fate = call(c, "why {'entity':'of %d'}", round);
        cr_assert_eq(number_at(fate, "deleted.tick"), ticks[round]);
        cr_assert_eq(find(fate, "restored_at") != NULL, round <= 1);
    }
}
