/* Seeded random commands and systems in a real room, while subscribers come, go and fall behind.
 * Each mirror equals a fresh query, and no byte sent to a player holds what its views leave out. */
#include "tests/live/viewer.h"
#include "tests/support/rng.h"

enum {
    NAMES = 40,
    PLAYERS = 2,
    VIEWERS = PLAYERS + 2,
    FOLLOWED = 3, /* by each viewer at one time */
    ROUNDS = 120,
};

static const char *const queries[] = {
    "Position, distance(Position, Position($me)) < 6",
    "Item, HeldBy($me)",
    "Position, !Secret, ?Likes -> (Position)",
    "has(ChildOf+($me)), ?Position, up(ChildOf, Position)",
    "Position, Likes($x), Secret($x).level > 1",
    "Position",
};

typedef struct {
    viewer *who;
    bool is_player;
    size_t subscriptions[FOLLOWED];
    size_t chosen[FOLLOWED];
} attendee;

static const char *args_for(const attendee *self, size_t query)
{
    if (!strstr(queries[query], "$me"))
        return "";
    return format(",'args':{'me':%lld}", self->who->seat);
}

static void follow_another(attendee *self, rng *random, size_t which)
{
    if (self->subscriptions[which])
        ws_call(self->who->ws, "unsubscribe {'subscription':%zu}", self->subscriptions[which]);
    size_t query = self->chosen[which] = rng_below(random, COUNT_OF(queries));
    self->subscriptions[which] =
        self->is_player
            ? viewer_subscribe(self->who, "'view':'v%zu'", query)
            : viewer_subscribe(self->who, "'query':'%s'%s", queries[query], args_for(self, query));
}

static const char *some_command(rng *random, const attendee *attendees)
{
    size_t one = rng_below(random, NAMES);
    size_t number = rng_below(random, 10);
    size_t player = rng_below(random, PLAYERS);
    const char *other = rng_one_in(random, 4) ? format("%lld", attendees[player].who->seat)
                                              : format("'e%zu'", rng_below(random, NAMES));
    switch (rng_below(random, 9)) {
    case 0:
        return format("delete {'entity':'e%zu'}", one);
    case 1:
        return format("spawn {'name':'e%zu','components':{'Position':{'x':%zu}}}", one, number);
    case 2:
        return format("set {'entity':%s,'components':{'Position':{'y':%zu.1}}}", other, number);
    case 3:
        return format("set {'entity':'e%zu','components':{'Secret':{'code':'classified',"
                      "'level':%zu}}}",
                      one, number % 4);
    case 4:
        return format("remove {'entity':'e%zu','components':['%s']}", one,
                      number ? "Secret" : "Position");
    case 5:
        return format("relate {'source':'e%zu','relation':'%s','target':%s}", one,
                      number % 2 ? "Likes" : "ChildOf", other);
    case 6:
        return format("unrelate {'source':'e%zu','relation':'Likes','target':'*'}", one);
    case 7:
        return format("spawn {'components':{'Item':{'owner':'private%zu'}},"
                      "'relations':{'HeldBy':%lld}}",
                      player, attendees[player].who->seat);
    default:
        return "room.step";
    }
}

static client *set_the_scene(void)
{
    client *c = start_in_arena("");
    call(c, "component.define {'name':'Position','fields':{'x':'f32','y':'f64'}}");
    call(c, "component.define {'name':'Secret','fields':{'code':'string','level':'u8'}}");
    call(c, "component.define {'name':'Item','fields':{'owner':'string'}}");
    call(c, "relation.define {'name':'Likes'}");
    call(c, "relation.define {'name':'HeldBy','exclusive':true}");
    call(c, "system.define {'name':'drift','query':'Position',"
            "'set':{'Position.x':'(Position.x + 0.7) %% 10'}}");
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        post(c, "view.define {'name':'v%zu','query':'%s'}", i, queries[i]);
    for (int i = 0; i < NAMES; i++)
        post(c, "spawn {'name':'e%d','components':{'Position':{'x':%d}}}", i, i % 10);
    last_result(c);
    return c;
}

static void run_some_commands(client *c, rng *random, const attendee *attendees)
{
    for (size_t left = 1 + rng_below(random, 4); left > 0; left--)
        post(c, "%s", some_command(random, attendees));
    while (c->answered < c->requests.count)
        reply(c); /* many name what is not there */
}

static void assert_mirrors_are_true(const attendee *self, client *c)
{
    for (size_t i = 0; i < FOLLOWED; i++)
        viewer_assert_shows(self->who, self->subscriptions[i], c, "'query':'%s'%s",
                            queries[self->chosen[i]], args_for(self, self->chosen[i]));
}

/* The commands go on while the players, one in each encoding, are sent more than they read. */
static void outrun_the_players(client *c, rng *random, attendee *attendees)
{
    call(c, "component.define {'name':'Note','fields':{'age':'u32','text':'string'}}");
    call(c, "spawn {'name':'note','components':{'Note':{'text':'%s'}}}", repeat("x", NOTE_BYTES));
    call(c, "view.define {'name':'note','query':'Note'}");
    size_t notes[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++)
        notes[i] = viewer_subscribe(attendees[i].who, "'view':'note'");
    for (int age = 1; age <= REWRITES; age++) {
        post(c, "set {'entity':'note','components':{'Note':{'age':%d}}}", age);
        run_some_commands(c, random, attendees);
    }
    for (size_t i = 0; i < PLAYERS; i++) {
        assert_mirrors_are_true(&attendees[i], c);
        cr_assert_gt(attendees[i].who->mirrors[notes[i]].resets, 0, "it never fell behind");
    }
}

static bool has_heard(const attendee *self, const char *text)
{
    return memmem(self->who->heard.data, self->who->heard.size, text, strlen(text)) != NULL;
}

static void assert_nothing_leaked(const attendee *player, size_t number)
{
    static const char *const hidden[] = {"Secret", "classified", "level", "ChildOf"};
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        cr_assert_not(has_heard(player, hidden[i]), "a player was sent %s", hidden[i]);
    cr_assert_not(has_heard(player, format("private%zu", 1 - number)));
    cr_assert(has_heard(player, format("private%zu", number)), "its own items were never shown");
}

static void play(uint64_t seed)
{
    client *c = set_the_scene();
    rng random = {seed};
    attendee attendees[VIEWERS];
    for (size_t i = 0; i < VIEWERS; i++) {
        attendees[i] = (attendee){i < PLAYERS ? viewer_as_player(c, format("p%zu", i), i % 2)
                                              : viewer_as_admin(i % 2),
                                  i < PLAYERS};
        attendees[i].who->seat = attendees[i % PLAYERS].who->seat;
        for (size_t which = 0; which < FOLLOWED; which++)
            follow_another(&attendees[i], &random, which);
    }
    for (int round = 0; round < ROUNDS; round++) {
        if (round == ROUNDS / 2)
            outrun_the_players(c, &random, attendees);
        run_some_commands(c, &random, attendees);
        attendee *next = &attendees[rng_below(&random, VIEWERS)];
        if (rng_one_in(&random, 3))
            follow_another(next, &random, rng_below(&random, FOLLOWED));
        assert_mirrors_are_true(next, c);
    }
    for (size_t i = 0; i < PLAYERS; i++) {
        viewer_subscribe(attendees[i].who, "'view':'v1'");
        assert_nothing_leaked(&attendees[i], i);
    }
}

E2E_TEST(random, mirrors_stay_true_and_players_see_only_their_views)
{
    play(1);
}

E2E_TEST(random, and_so_they_do_with_another_seed)
{
    play(2);
}
