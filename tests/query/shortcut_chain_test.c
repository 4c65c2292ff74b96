/* The least and greatest ends of a chain answer for all of its ends. */
#include "tests/query/shortcut.h"

enum {
    COMPARISONS = 16,
};

/* Guards leads down a line, so that listing its paths soon brings on an index. */
static scene *scene_with_a_line(uint64_t seed)
{
    scene *stage = scene_create(seed, SMALL_WORLD);
    scatter(stage);
    for (int i = 1; i < stage->count; i++)
        relate(stage->f, stage->handles[i], stage->f->guards, stage->handles[i - 1]);
    return stage;
}

Test(query_shortcut, the_best_that_a_chain_reaches_is_as_good_as_all)
{
    static const char *const chains[][2] = {
        {"Likes+($x), ", ""},
        {"!(Guards+($x), ", ")"},
        {"Health, !(Guards+($x, $this), !Frozen($x), Likes($x, $y), Health($y).hp > 0, ", ")"},
        {"ChildOf($y), Guards+($y, $x), ", ""},
        {"Guards+($y), Guards+($x, $y), $x != $this, ", ""},
        {"Guards+($y), Guards($x, $y), $x != $this, ", ""},
        {"Guards+($y), Health($y).hp > 50, Guards+($x, $y), ", ""},
        {"Guards+($y), Health($y).hp > 50, Likes($y, $x), ", ""},
        {"!(Guards+($y), !(Likes($y, $z), Frozen($z)), Near($y, $w), *($w, $x), ", ")"},
        {"Guards+($y), Likes($y, $x) || Guards+($x, $y), Health($x).hp > 60, ", ""},
        {"Guards+($y) || !Likes($y), Likes($y, $x), ", ""},
        /* The best may fail these. */
        {"Guards+($x), (Health.hp + Health($x).hp) % 16 == 0, ", ""},
        {"Guards+($y), Near+($y, $x), $x != $y, ", ""},
        {"Guards+($y), Guards+($y, $x), Near($y, $x), ", ""},
    };
    for (uint64_t seed = 1; seed <= times_rounds(2); seed++) {
        scene *stage = scene_with_a_line(seed);
        size_t answered = 0;
        for (size_t asked = 0; asked < COMPARISONS * COUNT_OF(chains); asked++) {
            terms indexed = {""};
            terms scanned = {""};
            add_comparison(stage, &indexed, &scanned);
            const char *const *setting = chains[asked % COUNT_OF(chains)];
            terms plain = put_between(setting, indexed.text);
            terms disguised = put_between(setting, scanned.text);
            digest expected = answer(stage, QUERY(disguised.text));
            assert_digest(stage, QUERY(plain.text), expected);
            answered += expected.count > 0;
        }
        cr_assert_gt(answered, COMPARISONS * COUNT_OF(chains) / 2);
        scene_destroy(stage);
    }
}
