#include "ecs/query/span_up.h"

static uintptr_t base_of(const table_column *source)
{
    return source ? (uintptr_t)source->cells.data : 0;
}

bool inherited_reserve(const ecs_allocator *allocator, inherited_values *found, size_t count)
{
    return ARRAY_RESERVE(allocator, &found->sets[0], count) &&
           ARRAY_RESERVE(allocator, &found->sets[1], count);
}

bool inherited_add(const ecs_world *world, inherited_values *found, uint32_t ancestor)
{
    const table_column *source =
        ancestor == NO_SLOT ? NULL
                            : table_find_column(world_table_of(world, ancestor), found->component);
    if (found->runs.count == 0 || found->runs.items[found->runs.count - 1].source != source) {
        inherited_run run = {source, {base_of(source), base_of(source)}, found->sets[0].count};
        if (!ARRAY_PUSH(world->allocator, &found->runs, run))
            return false;
    }
    const void *value = source ? table_cell(source, world_record(world, ancestor)->row) : NULL;
    for (size_t set = 0; set < POINTER_SETS; set++)
        ARRAY_APPEND(&found->sets[set], value);
    found->runs.items[found->runs.count - 1].end = found->sets[0].count;
    return true;
}

void inherited_clear(const ecs_allocator *allocator, inherited_values *found)
{
    for (size_t set = 0; set < POINTER_SETS; set++)
        ARRAY_CLEAR(allocator, &found->sets[set]);
    ARRAY_CLEAR(allocator, &found->runs);
}

/* The pointers are shifted as numbers, since their block may have been freed. */
static void follow_column(const void **pointers, inherited_run *run, size_t set)
{
    uintptr_t distance = base_of(run->source) - run->bases[set];
    for (size_t i = run->start; distance != 0 && i < run->end; i++)
        pointers[i] = (const void *)((uintptr_t)pointers[i] + distance); // NOLINT(*-int-to-ptr)
    run->bases[set] += distance;
}

/* Turns to the other set, and makes it right from the latest run up to entity `end`. */
SIDE_PATH static void change_sets(inherited_values *found, size_t end)
{
    size_t set = found->latest_set = (found->latest_set + 1) % POINTER_SETS;
    inherited_run *run = &found->runs.items[found->latest_run];
    do
        follow_column(found->sets[set].items, run, set);
    while (run++->end < end);
}

const void *const *inherited_slice(inherited_values *found, size_t first, size_t count)
{
    if (first < found->runs.items[found->latest_run].start)
        found->latest_run = 0;
    while (found->runs.items[found->latest_run].end <= first)
        found->latest_run++;

    const inherited_run *run = &found->runs.items[found->latest_run];
    bool is_right = true;
    do
        is_right &= run->bases[found->latest_set] == base_of(run->source);
    while (run++->end < first + count);
    if (!is_right)
        change_sets(found, first + count);
    return found->sets[found->latest_set].items + first;
}
