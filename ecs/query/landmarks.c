#include "ecs/query/landmarks.h"

#include "ecs/base/hash.h"

enum {
    LANDMARKS = 512,
    WORDS = LANDMARKS / 64,
};

struct landmark_view {
    uint64_t ahead[WORDS];  /* a bit for each landmark that the group is or reaches */
    uint64_t behind[WORDS]; /* and for each that it is or is reached by */
};

/* One from each of so many equal stretches, but not from the same place in each, which in a lattice
 * could line them up. */
static void choose_landmarks(uint32_t count, landmark_view *views)
{
    for (uint64_t i = 0; i < LANDMARKS; i++) {
        landmark_view *chosen = &views[(i * count + hash_mix(hash_mix(i)) % count) / LANDMARKS];
        chosen->ahead[i / 64] |= UINT64_C(1) << i % 64;
        chosen->behind[i / 64] |= UINT64_C(1) << i % 64;
    }
}

static void add_all(uint64_t *restrict to, const uint64_t *restrict from)
{
    for (size_t i = 0; i < WORDS; i++)
        to[i] |= from[i];
}

static void spread(const group_links *links, landmark_view *views)
{
    for (uint32_t group = 0; group < links->group_count; group++) {
        for (uint32_t i = links->starts[group]; i < links->starts[group + 1]; i++)
            add_all(views[group].ahead, views[links->ends[i]].ahead);
    }
    for (uint32_t group = links->group_count; group-- > 0;) {
        for (uint32_t i = links->starts[group]; i < links->starts[group + 1]; i++)
            add_all(views[links->ends[i]].behind, views[group].behind);
    }
}

size_t landmarks_cost(const group_links *links)
{
    return (size_t)links->group_count * STEPS_PER_REMEMBERED +
           (size_t)links->starts[links->group_count] * 2;
}

const landmark_view *landmarks_survey(query_run *run, const group_links *links)
{
    landmark_view *views = run_charge(run, landmarks_cost(links))
                               ? run_new_array(run, links->group_count, sizeof *views)
                               : NULL;
    if (views) {
        choose_landmarks(links->group_count, views);
        spread(links, views);
    }
    return views;
}

verdict landmarks_judge(const landmark_view *views, uint32_t from, uint32_t to)
{
    const landmark_view *source = &views[from];
    const landmark_view *target = &views[to];
    uint64_t between = 0;
    uint64_t unshared = 0; /* by one end, though a path would have shared them with the other */
    for (size_t i = 0; i < WORDS; i++) {
        between |= source->ahead[i] & target->behind[i];
        unshared |= target->ahead[i] & ~source->ahead[i];
        unshared |= source->behind[i] & ~target->behind[i];
    }
    if (between)
        return REACHABLE;
    return unshared ? UNREACHABLE : UNDECIDED;
}
