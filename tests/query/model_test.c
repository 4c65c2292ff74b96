/* Seeded random queries on seeded random worlds, against an oracle that tries every binding.
 * QUERY_ROUNDS=n in the environment tries n times as many. */
#include <stdlib.h>

#include "tests/query/model/check.h"

typedef struct {
    int worlds;
    int smallest;
    int largest;
    int questions; /* of each world */
    int most_variables;
} workload;

static const workload small = {150, 1, 7, 60, 4};
static const workload medium = {30, 12, 24, 30, 2};
static const workload larger_than_a_block = {4, 340, 380, 30, 1};

static void ask_many(workload load, question_kind kind)
{
    int worlds = (int)times_rounds((uint64_t)load.worlds);
    question *asked = malloc(sizeof *asked);
    cr_assert_not_null(asked);
    for (int world = 0; world < worlds; world++) {
        int size = load.smallest + world * 3 % (load.largest - load.smallest + 1);
        scene *stage = scene_create((uint64_t)world * 4 + kind, size);
        for (int i = 0; i < load.questions; i++) {
            question_invent(asked, stage, kind, load.most_variables);
            (kind == ASK_UPDATE ? check_update : check_read)(stage, asked);
        }
        scene_destroy(stage);
    }
    free(asked);
}

#define MODEL_TESTS(name, kind)                                                                    \
    Test(name, in_small_worlds)                                                                    \
    {                                                                                              \
        ask_many(small, kind);                                                                     \
    }                                                                                              \
    Test(name, in_medium_worlds)                                                                   \
    {                                                                                              \
        ask_many(medium, kind);                                                                    \
    }                                                                                              \
    Test(name, in_worlds_larger_than_a_block)                                                      \
    {                                                                                              \
        ask_many(larger_than_a_block, kind);                                                       \
    }

MODEL_TESTS(entities_and_rows_match_the_oracle, ASK_ENTITIES)
MODEL_TESTS(values_match_the_oracle, ASK_VALUES)
MODEL_TESTS(aggregates_match_the_oracle, ASK_AGGREGATES)
MODEL_TESTS(updates_match_the_oracle, ASK_UPDATE)
