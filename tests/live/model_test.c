/* Seeded random writes under seeded random queries: after every tick, the first rows and the deltas
 * equal a fresh query, in both encodings. LIVE_ROUNDS=n in the environment tries n times as many.
 */
#include <stdlib.h>

#include "tests/live/audience.h"
#include "tests/protocol/support/text.h"
#include "tests/query/model/upheaval.h"
#include "tests/query/model/wording.h"

enum {
    FEEDS = 12,
};

/* What the inventor of queries never says. */
static const char *const written_by_hand[] = {
    "",
    "Position, Health, ?Label",
    "Label, ?Position, !Frozen",
    "Position, Health.hp >= context.floor",
    "Position, distance(Position, Position(extra0)) < 2",
    "?Position, Likes($x), distance(Position, Position($x)) <= context.floor",
    "*, ?Health",
    "* -> (Position, ?Label, ?Owns -> (Health))",
    "ChildOf+(extra1), up(ChildOf, Label), ?up(Serves, Position)",
    "Health, depth(ChildOf, target(Serves)) > 0",
    "name(target(ChildOf)) > \"e8\" || Label.text == \"a\"",
    "?Health, Position || Health.hp > 1 || !Frozen",
    "(Position, Health.hp > 1) || !Likes || (Label, !Frozen)",
    "Position, Position.more2 > 0 || Frozen",
    "Likes($x), Near($x, $y), Needs+($y, $z), Health($z).hp > 1",
    "Married($x), !(Likes($x, $y), !Frozen($y)), Position",
    "Likes($x) || OwnedBy($x, $this) || Near($x), Health($x).hp > 1",
    "Commands($x) || Needs($x, $this), Likes($x, $y) || Owns($x, $y), Position($y).x > 1",
    "Likes($x) || Likes($x, $this), Health($x).hp > 1",
    "Likes($x) || OwnedBy($x), Health($x).hp > 1",
    "Likes(extra0, $x), Health.hp < Health($x).hp",
    "Position, !(*($x, extra1), Frozen($x), distance(Position, Position($x)) < 2)",
};

static audience *invent_audience(theatre *house, upheaval *chaos, question *asked)
{
    scene *stage = chaos->stage;
    ecs_query_options options = {.lookup = upheaval_look_up, .lookup_context = chaos};
    if (scene_below(stage, 5) == 0)
        return audience_create(
            house, written_by_hand[scene_below(stage, COUNT_OF(written_by_hand))], &options);
    do
        question_invent(asked, stage, ASK_ENTITIES, stage->count > 30 ? 1 : 4);
    while (asked->key_count > 0);
    wording worded;
    wording_create(&worded, stage, asked);
    ecs_query_destroy(worded.query);
    ecs_arg *args = arena_copy(test_memory(), worded.args, worded.options.arg_count * sizeof *args);
    for (size_t i = 0; i < worded.options.arg_count; i++) {
        args[i].name = format("%s", args[i].name);
        if (args[i].value.type == ECS_SCALAR_STRING)
            args[i].value.text = args[i].name;
    }
    options.args = args;
    options.arg_count = worded.options.arg_count;
    return audience_create(house, format("%s", strstr(worded.summary, "terms: ") + 7), &options);
}

/* Listeners fall behind and come back, and now and then a feed misses a tick altogether. */
static size_t attend(scene *stage, audience *crowd)
{
    size_t which = (size_t)scene_below(stage, LISTENERS * 12);
    if (which < LISTENERS)
        crowd->listeners[which].is_present = false;
    if (scene_below(stage, 40) == 0)
        return 0;
    bool has_news = audience_update(crowd);
    which = (size_t)scene_below(stage, LISTENERS * 2);
    if (which < LISTENERS && !crowd->listeners[which].is_present)
        audience_admit(crowd, which);
    return has_news;
}

static size_t run_tick(upheaval *chaos, audience *const *crowds)
{
    scene *stage = chaos->stage;
    size_t deltas = 0;
    ecs_transaction tick = ecs_begin(stage->f->world);
    do {
        upheaval_write(chaos);
        for (size_t i = 0; i < FEEDS; i++)
            deltas += attend(stage, crowds[i]);
    } while (scene_below(stage, 20) == 0);
    if (scene_below(stage, 50) > 0) {
        ASSERT_OK(ecs_commit(stage->f->world, tick));
        return deltas;
    }
    ecs_rollback(stage->f->world, tick);
    for (size_t i = 0; i < FEEDS; i++)
        audience_update(crowds[i]);
    return deltas;
}

static void run_worlds(int worlds, int smallest, int largest, int ticks)
{
    const char *rounds = getenv("LIVE_ROUNDS");
    question *asked = malloc(sizeof *asked);
    cr_assert_not_null(asked);
    size_t deltas = 0;
    for (long world = 0; world < worlds * (rounds ? strtol(rounds, NULL, 10) : 1); world++) {
        scene *stage =
            scene_create((uint64_t)world, smallest + (int)(world * 3 % (largest - smallest + 1)));
        upheaval chaos;
        upheaval_begin(&chaos, stage);
        theatre *house = theatre_create(stage->f->world);
        audience *crowds[FEEDS];
        for (size_t i = 0; i < FEEDS; i++)
            crowds[i] = invent_audience(house, &chaos, asked);
        for (int tick = 0; tick < ticks; tick++)
            deltas += run_tick(&chaos, crowds);
        theatre_destroy(house);
        scene_destroy(stage);
    }
    free(asked);
    cr_assert_gt(deltas, (size_t)worlds * (size_t)ticks / 2, "too little has changed to tell");
}

Test(deltas_equal_a_fresh_query, in_small_worlds)
{
    run_worlds(80, 2, 8, 50);
}

Test(deltas_equal_a_fresh_query, in_medium_worlds)
{
    run_worlds(16, 12, 24, 50);
}

Test(deltas_equal_a_fresh_query, in_worlds_whose_columns_are_saved_whole)
{
    run_worlds(3, 110, 140, 30);
}
