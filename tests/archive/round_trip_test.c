/* An export, imported, is the room that it was. */
#include <math.h>

#include "tests/archive/support/files.h"
#include "tests/seats/support/players.h"
#include "tests/support/rng.h"

static void assert_same_answer(client *one, client *other, const char *request, const char *member)
{
    cr_assert_str_eq(printed(at(call(one, "%s", request), member)),
                     printed(at(call(other, "%s", request), member)), "%s", request);
}

static void define_all_sorts(client *c)
{
    post(c, "component.define {'name':'Gone'}");
    post(c, "component.define {'name':'All','on_delete':'delete','fields':{'b':'bool','i':'i64',"
            "'u':'u8','f':'f32','d':'f64','s':'string','j':'json'}}");
    post(c, "relation.define {'name':'Near','symmetric':true,'fields':{'d':'f32'}}");
    post(c, "relation.define {'name':'Owns','inverse':'OwnedBy','fields':{'note':'string'}}");
    post(c, "relation.define {'name':'Wed','symmetric':true,'exclusive':true}");
    post(c, "relation.define {'name':'ChildOf','fields':{'rank':'u8'},'exclusive':true,"
            "'acyclic':true,'on_delete_target':'delete'}");
    post(c, "component.delete {'name':'Gone'}");
    post(c, "component.define {'name':'Tag'}");
    last_result(c);
}

ROOM_TEST(round_trip, every_sort_of_value_and_edge_survives)
{
    define_all_sorts(c);
    call(c, "spawn {'entities':[{'name':'a \\'}\\n{ü'},{'name':'b','components':{'Tag':{},'All':{"
            "'b':true,'i':-9007199254740991,'u':255,'f':7.0385307e-26,'d':-0.0,'s':'\\\\',"
            "'j':{'big':123456789012345678901,'x':[1e300,null]}}}},{'name':'c'}]}");
    call(c, "relate {'relation':'Near','edges':[[2,1,{'d':-0.0}],[2,3,{'d':0.25}],[3,3]]}");
    call(c, "relate {'source':1,'relation':'OwnedBy','target':3,'data':{'note':'once'}}");
    call(c, "relate {'source':3,'relation':'Wed','target':1}");
    call(c, "relate {'source':1,'relation':'ChildOf','target':2,'data':{'rank':4}}");
    call(c, "context.set {'values':{'odd \\'key':null,'deep':{'a':[0.1]}}}");

    const char *file = exported(c);
    cr_assert_null(strstr(strstr(file, "once") + 1, "once"));
    cr_assert_null(strstr(strstr(file, "0.25") + 1, "0.25"));
    client *copy = round_trip(c);
    assert_has(call(copy, "get {'entity':1}"),
               "{'relations':{'OwnedBy':[{'target':3,'data':{'note':'once'}}]}}");
    const char *state = state_of(copy);
    daemon_restart(SIGKILL);
    cr_assert_str_eq(state_of(connect_room("copy")), state);
}

ROOM_TEST(round_trip, the_deepest_value_that_a_request_can_hold_survives)
{
    call(c, "relation.define {'name':'R','fields':{'j':'json'}}");
    call(c, "spawn");
    call(c, "relate {'source':1,'relation':'R','target':1,'data':{'j':%s%s}}", repeat("[", 61),
         repeat("]", 61));
    round_trip(c);
}

ROOM_TEST(round_trip, dead_handles_stay_dead_and_the_same_ones_come_next)
{
    call(c, "spawn {'count':2500}");
    call(c, "room.reset");
    call(c, "spawn {'count':3}");
    client *copy = round_trip(c);
    refused(copy, "not_found", "get {'entity':1}");
    assert_same_answer(c, copy, "spawn {'count':2600}", "entities");
}

ROOM_TEST(round_trip, handles_that_a_restore_skipped_stay_dead)
{
    call(c, "spawn");
    call(c, "room.snapshot {'label':'one'}");
    call(c, "delete {'entity':1}");
    call(c, "spawn {'count':5}");
    call(c, "room.restore {'snapshot':'one'}");
    client *copy = round_trip(c);
    call(c, "delete {'entity':1}");
    call(copy, "delete {'entity':1}");
    assert_same_answer(c, copy, "spawn {'count':2}", "entities");
}

E2E_TEST(round_trip, a_room_leaves_its_id_space_with_none_of_its_handles)
{
    daemon_start("");
    client *admin = connect_admin();
    call(admin, "room.create {'name':'east','id_space':'map'}");
    call(admin, "room.create {'name':'west','id_space':'map'}");
    client *east = connect_room("east");
    call(east, "spawn");
    call(connect_room("west"), "spawn {'count':4}");
    assert_has(call(round_trip(east), "spawn"), "{'entity':6}");
}

E2E_TEST(round_trip, options_systems_views_and_chance_go_on_alike)
{
    daemon_start("");
    call(connect_admin(), "room.create {'name':'arena','durable':false,'seed':77,'max_seats':4,"
                          "'seat_grace':1.5,'locked':true,'labels':{'mode':'duel'}}");
    client *c = connect_room("arena");
    call(c, "room.pause");
    call(c, "room.configure {'tick_rate':20}");
    call(c, "component.define {'name':'P','fields':{'x':'f64'}}");
    call(c, "spawn {'count':9,'components':{'P':{}}}");
    call(c, "delete {'entity':2}");
    call(c, "system.define {'name':'z','query':'P','set':{'P.x':'P.x + random() * dt'}}");
    call(c, "system.define {'name':'a','query':'P','set':{'P.x':'P.x * $k'},'args':{'k':2}}");
    call(c, "view.define {'name':'mine','query':'P, $this == $me'}");
    const char *shuffle = "update {'query':'P','set':{'P.x':'random()'}}";
    call(c, "%s", shuffle);
    call(c, "room.step {'frames':3}");

    client *copy = round_trip(c);
    assert_has(call(copy, "room.info"),
               "{'durable':false,'seed':77,'max_seats':4,'seat_grace':1.5,'locked':true,'frame':3,"
               "'labels':{'mode':'duel'},'paused':true,'tick_rate':20}");
    assert_same_answer(c, copy, shuffle, "updated");
    assert_same_answer(c, copy, "room.step {'frames':3}", "frame");
    cr_assert_str_eq(state_of(copy), state_of(c));
}

ROOM_TEST(round_trip, a_system_and_a_view_may_have_outlived_their_component)
{
    call(c, "component.define {'name':'P','fields':{'x':'f64'}}");
    call(c, "system.define {'name':'s','query':'P','set':{'P.x':'1'}}");
    call(c, "view.define {'name':'v','query':'P'}");
    call(c, "component.delete {'name':'P'}");
    round_trip(c);
    call(c, "room.delete {'name':'copy'}");
    call(c, "system.delete {'name':'s'}");
    round_trip(c);
}

SCRIPT_TEST(round_trip, a_script_and_its_timers_go_on_alike, "dice")
{
    call(c, "room.step {'frames':20}");
    assert_mentions(exported(c), "{\"timer\":");
    client *copy = round_trip(c);
    assert_same_answer(c, copy, "room.step {'frames':40}", "frame");
    cr_assert_str_eq(state_of(copy), state_of(c));
}

SCRIPT_TEST(round_trip, seats_are_kept_for_their_players, "table")
{
    client *ann = join_player("ann");
    long long seat = seat_of(ann);
    client *live = import_as(c, "live", exported(c));
    assert_has(call(live, "room.info"),
               "{'players':[{'subject':'ann','seat':%lld,'connected':false}]}", seat);
    await_notes(live, format("join ann %lld; disconnect ann %lld", seat, seat));
    round_trip(live);
}

ROOM_TEST(round_trip, a_copy_does_not_expire_and_needs_no_script_to_be_read)
{
    call(c, "room.import {'name':'copy'}");
    const char *file = requote("{'room':{'script':'lost','empty_ttl':0.001}}{'name':'a'}");
    post_page(c, file, strlen(file), true);
    assert_mentions(text_at(result(c), "script_error"), "script");
    assert_has(call(connect_room("copy"), "room.info"),
               "{'script':'lost','empty_ttl':0,'entities':1}");
}

ROOM_TEST(round_trip, a_module_s_own_properties_survive)
{
    const char *line = requote("{'property':{'key':'mine','text':'1 2'}}");
    assert_mentions(exported(round_trip(import_as(c, "first", line))), line);
}

static double random_float(rng *random)
{
    for (;;) {
        union {
            uint32_t bits;
            float number;
        } drawn = {(uint32_t)rng_next(random)};
        if (isfinite(drawn.number))
            return drawn.number;
    }
}

static void post_random_write(client *c, rng *random)
{
    static const char *const relations[] = {"Near", "Owns", "OwnedBy", "Wed", "ChildOf"};
    const char *relation = relations[rng_next(random) % COUNT_OF(relations)];
    unsigned one = rng_next(random) % 40;
    unsigned other = rng_next(random) % 40;
    double number = random_float(random);
    const char *writes[] = {
        format("spawn {'name':'e%u'}", one),
        format("spawn {'name':'e%u','components':{'Tag':{}}}", one),
        format("delete {'entity':'e%u'}", one),
        format("set {'entity':'e%u','components':{'All':{'f':%.17g,'d':%.17g}}}", one, number,
               number / 3),
        format("relate {'source':'e%u','relation':'%s','target':'e%u'}", one, relation, other),
        format("relate {'source':'e%u','relation':'%s','target':'e%u'}", other, relation, one),
        format("relate {'source':'e%u','relation':'Near','target':'e%u','data':{'d':%.17g}}", one,
               other, number),
        format("context.set {'values':{'k%u':%.17g}}", one, number),
    };
    post(c, "%s", writes[rng_next(random) % COUNT_OF(writes)]);
}

ROOM_TEST(round_trip, random_rooms_survive)
{
    enum {
        WRITES = 300
    };
    define_all_sorts(c);
    rng random = {6};
    for (int round = 0; round < 8; round++) {
        for (int i = 0; i < WRITES; i++)
            post_random_write(c, &random);
        for (int i = 0; i < WRITES; i++)
            cr_assert(reply(c)); /* some name what is not there */
        assert_same_answer(c, round_trip(c), "spawn", "entity");
        call(c, "room.delete {'name':'copy'}");
    }
    cr_assert_gt(count_of(c, "Near"), 0);
}

ROOM_TEST(round_trip, a_secret_seed_gives_the_same_numbers_next)
{
    call(c, "spawn {'count':3}");
    assert_same_answer(c, round_trip(c),
                       "query {'query':'','select':'random()','order_by':'$this'}", "values");
}
