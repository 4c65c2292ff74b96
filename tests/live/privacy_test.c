/* Seeded random games of scripts/cards.lua, in which no byte sent to a player holds anything
 * outside its views. A move changes the room in one tick at most, and every player is audited after
 * each. */
#include "tests/live/witness.h"
#include "tests/support/rng.h"

enum {
    PLAYERS = 3,
    MOVES = 400,
    FIRST_NAME = 100, /* the markers before these have fixed meanings */
    NAMES = 8,
};

typedef struct {
    rng random;
    client *admin;
    witness players[PLAYERS];
    size_t last_marker;
    long long snapshot;
} game;

static size_t below(game *self, size_t bound)
{
    return rng_below(&self->random, bound);
}

#define ANY_OF(self, choices) ((choices)[below(self, COUNT_OF(choices))])

static const char *new_marker(game *self)
{
    return format(MARKER, ++self->last_marker);
}

static const char *some_card(game *self)
{
    return format("'" MARKER "'", FIRST_NAME + below(self, NAMES));
}

static void join(game *self, witness *player)
{
    witness_join(player, self->admin, below(self, 2));
    for (size_t view = 0; view < WITNESSED_VIEWS; view++) {
        if (below(self, 4) > 0)
            witness_toggle(player, view);
    }
}

static void drop(witness *player)
{
    disconnect(player->link->ws->wire);
    player->link = NULL;
}

/* Many of these fail, by naming what is not there. */
static void attempt(game *self, const char *request)
{
    post(self->admin, "%s", request);
    reply(self->admin);
}

static void change_a_card(game *self, witness *player)
{
    const char *card = some_card(self);
    const char *other = some_card(self);
    const char *text = new_marker(self);
    long long seat = player->link->seat;
    const char *const requests[] = {
        format("spawn {'name':%s,'components':{'Card':{'face':'%s'},'Rank':{},'Played':{}}}", card,
               text),
        format("spawn {'name':%s,'components':{'Card':{'face':'%s'},'Rank':{}},"
               "'relations':{'HeldBy':%lld}}",
               card, text, seat),
        format("set {'entity':%s,'components':{'Card':{'face':'%s'}}}", card, text),
        format("set {'entity':%s,'components':{'Rank':{'value':%zu}}}", card, below(self, 9)),
        format("set {'entity':%s,'components':{'zq2_':{'zq3_':'%s'}}}", card, text),
        format("set {'entity':%s,'components':{'zq4_':{'zq5_':'%s'}}}", card, text),
        format("relate {'source':%s,'relation':'HeldBy','target':%lld}", card, seat),
        format("relate {'source':%s,'relation':'ChildOf','target':%s}", card, other),
        format("delete {'entity':%s}", card),
    };
    attempt(self, ANY_OF(self, requests));
}

/* The player holds the card only in the middle of the tick. */
static void flash_a_card(game *self, witness *player)
{
    const char *card = some_card(self);
    BATCH(
        self->admin,
        format("relate {'source':%s,'relation':'HeldBy','target':%lld}", card, player->link->seat),
        format("set {'entity':%s,'components':{'Card':{'face':'%s'}}}", card, new_marker(self)),
        format("unrelate {'source':%s,'relation':'HeldBy','target':'*'}", card));
}

/* Those who come while it is gone must not hear of its type from the feed that they share. */
static void toggle_the_dealer(game *self, witness *player)
{
    (void)player;
    call(self->admin, count_of(self->admin, "zq11_") ? "delete {'query':'zq11_'}"
                                                     : "spawn {'components':{'zq11_':{}}}");
}

static void change_trust(game *self, witness *player)
{
    const witness *other = &ANY_OF(self, self->players);
    const char *edge = format("'source':%lld,'relation':'Trusts','target':%lld", player->link->seat,
                              other->link ? other->link->seat : player->link->seat);
    attempt(self, below(self, 3)
                      ? format("relate {%s,'data':{'oath':'%s'}}", edge, new_marker(self))
                      : format("unrelate {%s}", edge));
}

/* An action, with or without a reply. What the last two show and emit is undone. */
static void act(game *self, witness *player)
{
    const char *const actions[] = {format("'draw','args':{'face':'%s'}", new_marker(self)),
                                   "'play'", "'bluff'", "'crash'"};
    const char *params =
        format("{'action':%s,'input':%zu}", ANY_OF(self, actions), self->last_marker);
    if (below(self, 2))
        viewer_ask(player->link, "call %s", params);
    else
        ws_send_json(player->link->ws,
                     format("{'jsonrpc':'2.0','method':'call','params':%s}", params));
    viewer_sync(player->link);
}

/* Each is refused. The misspellings are one letter from a marker, which anybody else is offered. */
static void blunder(game *self, witness *player)
{
    static const char *const requests[] = {
        "subscribe {'view':'zq6-'}",
        "call {'action':'zq8-'}",
        "subscribe {'query':'Card'}",
        "subscribe {'view':'hand','args':{'me':1}}",
        "call {'action':'play','seat':1}",
        "call {'action':'whisper','args':{'to':'zq100-','text':''}}",
        "query {'query':'Card'}",
        "observe",
        "schema",
        "context.get",
        "room.info",
    };
    at(viewer_ask(player->link, "%s", ANY_OF(self, requests)), "error");
}

static void whisper(game *self, witness *player)
{
    witness *hearer = &ANY_OF(self, self->players);
    const char *text = new_marker(self);
    if (!hearer->link)
        call(self->admin, "emit {'name':'whisper','data':'%s','to':[]}", text);
    else if (find(viewer_ask(player->link,
                             "call {'action':'whisper','args':{'to':%lld,'text':'%s'}}",
                             hearer->link->seat, text),
                  "result"))
        hearer->message = text;
}

static void toggle_a_view(game *self, witness *player)
{
    witness_toggle(player, below(self, WITNESSED_VIEWS));
}

/* While the context holds text, the first two are refused, and so the view stays deleted. */
static void define_spare(game *self)
{
    static const char *const texts[] = {"Card, Played, !HeldBy, Rank.value < context.zq1_",
                                        "Card, HeldBy($me), Rank.value < context.zq1_",
                                        "HeldBy, !HeldBy($me)"};
    BATCH(self->admin, "view.delete {'name':'spare'}",
          format("view.define {'name':'spare','query':'%s'}", ANY_OF(self, texts)));
}

/* The error that ends its subscriptions names a marker. In the first tick it has no rows. */
static void break_spare(game *self)
{
    BATCH(self->admin, "component.delete {'name':'zq10_'}", "relation.define {'name':'zq10_'}",
          "view.delete {'name':'spare'}", "view.define {'name':'spare','query':'zq10_(*, $this)'}");
    BATCH(self->admin, "relation.delete {'name':'zq10_'}", "component.define {'name':'zq10_'}");
}

/* A step runs a system that fails. Text in the context ends the subscriptions that compare with it.
 */
static void administer(game *self, witness *player)
{
    const char *const requests[] = {
        "room.step",
        format("context.set {'values':{'zq1_':'%s'}}", new_marker(self)),
        format("context.set {'values':{'zq1_':%zu}}", below(self, 9)),
        format("context.set {'values':{'zq1_':%zu}}", below(self, 9)),
        format("delete {'entity':%lld}", player->link->seat),
    };
    if (below(self, 3))
        attempt(self, ANY_OF(self, requests));
    else if (below(self, 4))
        define_spare(self);
    else
        break_spare(self);
}

/* The player's next move is to join again. */
static void come_and_go(game *self, witness *player)
{
    size_t way = below(self, 3);
    if (way == 0) {
        join(self, player); /* which takes its seat over */
        return;
    }
    if (way == 1) {
        at(viewer_ask(player->link, "leave"), "result");
        memset(player->subscriptions, 0, sizeof player->subscriptions);
        witness_audit(player, self->admin);
    }
    drop(player);
}

static void save_or_restore(game *self, witness *player)
{
    (void)player;
    if (self->snapshot && below(self, 2))
        call(self->admin, "room.restore {'snapshot':%lld}", self->snapshot);
    else
        self->snapshot = number_at(call(self->admin, "room.snapshot"), "snapshot");
}

static void restart(game *self)
{
    self->admin = restart_in_arena(SIGKILL);
    for (size_t i = 0; i < PLAYERS; i++) {
        if (self->players[i].link)
            drop(&self->players[i]);
    }
}

static void make_a_move(game *self)
{
    static void (*const moves[])(game *, witness *) = {
        change_a_card,
        change_a_card,
        change_a_card,
        change_a_card,
        change_a_card,
        change_a_card,
        flash_a_card,
        change_trust,
        act,
        act,
        blunder,
        blunder,
        whisper,
        toggle_a_view,
        administer,
        administer,
        come_and_go,
        save_or_restore,
        toggle_the_dealer,
    };
    witness *player = &ANY_OF(self, self->players);
    if (player->link)
        ANY_OF(self, moves)(self, player);
    else
        join(self, player);
}

static void play(uint64_t seed)
{
    daemon_start("--scripts " SCRIPTS_DIRECTORY " --max-player-rate 1000000");
    call(connect_admin(), "room.create {'name':'arena','script':'cards'}");
    game self = {{seed},
                 connect_room("arena"),
                 {{"ann"}, {"ben"}, {"cy"}},
                 .last_marker = FIRST_NAME + NAMES};
    define_spare(&self);
    for (int move = 0; move < MOVES; move++) {
        if (move == MOVES / 2)
            restart(&self);
        make_a_move(&self);
        for (size_t i = 0; i < PLAYERS; i++)
            witness_audit(&self.players[i], self.admin);
    }
    for (size_t i = 0; i < PLAYERS; i++)
        cr_assert_gt(self.players[i].markers_seen, 20, "the game showed too little to prove much");
}

E2E_TEST(privacy, no_byte_sent_to_a_player_is_from_outside_its_views)
{
    play(1);
}

E2E_TEST(privacy, nor_with_a_second_seed)
{
    play(2);
}

E2E_TEST(privacy, nor_with_a_third)
{
    play(3);
}
