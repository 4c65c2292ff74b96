/* Cases that read, write, add and remove components, for every entity in random order. */
#include <string.h>

#include "bench/workloads/library/cases.h"

static void get(trial *run)
{
    uint64_t sum = 0;
    trial_start(run, run->shape->size);
    for (size_t i = 0; i < run->shape->size; i++)
        sum += x_of(ecs_get(run->world, trial_drawn(run, i), run->position));
    trial_stop(run);
    verify("positions", sum, model_sum_of_entities(run->shape));
}

/* Times a write to each entity, after which all must match the terms. */
static void write_each(trial *run, void (*write)(const trial *run, ecs_entity entity),
                       const char *terms)
{
    trial_start_tick(run, run->shape->size);
    for (size_t i = 0; i < run->shape->size; i++)
        write(run, trial_drawn(run, i));
    trial_stop_tick(run);
    verify(terms, trial_count(run, terms), run->shape->size);
}

static void set_value(const trial *run, ecs_entity entity)
{
    check(ecs_set(run->world, entity, run->position, &(vector){0, 1}));
}

static void add_tag(const trial *run, ecs_entity entity)
{
    check(ecs_set(run->world, entity, run->extra, NULL));
}

static void add_several(const trial *run, ecs_entity entity)
{
    const ecs_value values[] = {{run->extra}, {run->theme, &(uint8_t){1}}};
    check(ecs_set_many(run->world, entity, values, 2));
}

static void remove_one(const trial *run, ecs_entity entity)
{
    check(ecs_remove(run->world, entity, run->health));
}

static void remove_several(const trial *run, ecs_entity entity)
{
    check(ecs_remove_many(run->world, entity, (ecs_id[]){run->health, run->position}, 2));
}

static void edit_value(const trial *run, ecs_entity entity)
{
    void *position = NULL;
    check(ecs_edit(run->world, entity, run->position, &position));
    ((vector *)position)->y = 1;
}

static void edit_in_range(const trial *run, ecs_entity entity)
{
    ecs_range range;
    check(ecs_edit_range(run->world, entity, run->position, &range));
    size_t row = range.size > sizeof(vector) ? ecs_locate(run->world, entity).row : 0;
    ((vector *)range.start)[row].y = 1;
}

#define WRITES(X)                                                                                  \
    X("ecs_set of a value", set_value, "Position.y == 1")                                          \
    X("ecs_set that adds", add_tag, "Extra")                                                       \
    X("ecs_set_many", add_several, "Extra, Theme.hue == 1")                                        \
    X("ecs_remove", remove_one, "Position, !Health")                                               \
    X("ecs_remove_many", remove_several, "!Position, !Health")                                     \
    X("ecs_edit", edit_value, "Position.y == 1")                                                   \
    X("ecs_edit_range", edit_in_range, "Position.y == 1")

#define DEFINE_BODY(name, write, terms)                                                            \
    static void write##_for_each(trial *run)                                                       \
    {                                                                                              \
        write_each(run, write, terms);                                                             \
    }
WRITES(DEFINE_BODY)

/* The new text differs from the old only at its end. */
static void set_texts(trial *run)
{
    char label[LABEL_BYTES + 1] = "";
    memset(label, 'a', LABEL_BYTES - 1);
    label[LABEL_BYTES - 1] = 'b';
    const char *text = label;
    size_t size = run->shape->size;
    trial_start_tick(run, size / MARKED_EVERY * (LABEL_BYTES / BYTES_PER_ITEM));
    for (size_t number = MARKED_EVERY; number <= size; number += MARKED_EVERY)
        check(ecs_set(run->world, trial_entity(run, number), run->label, &text));
    trial_stop_tick(run);
    const char *const *stored = ecs_get(run->world, MARKED_EVERY, run->label);
    verify("text", strcmp(*stored, label) == 0, true);
}

static void widen_the_root(trial *run)
{
    size_t kinds = run->shape->kinds;
    trial_start_tick(run, 2 * kinds);
    for (size_t i = 0; i < kinds; i++)
        check(ecs_set(run->world, ROOT, run->tags[i], NULL));
    verify("tag", ecs_get(run->world, ROOT, run->tags[0]) != NULL, true);
    for (size_t i = 0; i < kinds; i++)
        check(ecs_remove(run->world, ROOT, run->tags[i]));
    trial_stop_tick(run);
    verify("tag", ecs_get(run->world, ROOT, run->tags[0]) != NULL, false);
}

#define LIST_CASE(name, write, terms) {name, "trees", write##_for_each},
const library_case component_cases[] = {
    {"ecs_get", "trees", get},
    {"ecs_set of long texts", "long_strings", set_texts},
    {"ecs_set, ecs_remove of every tag on one entity", "definitions", widen_the_root},
    WRITES(LIST_CASE){0},
};
