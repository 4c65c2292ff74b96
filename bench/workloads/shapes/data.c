/* Shapes with no edges: many definitions, many archetypes, a wide entity, many names, and long
 * texts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/workloads/measure.h"
#include "bench/workloads/shapes/shapes.h"
#include "ecs/base/memory.h"

enum {
    ITEMS_PER_KIND = 10, /* entities of one definition or archetype */
    ARCHETYPE_TAGS = 24,
    NAME_DIGITS = 200, /* so that all names begin alike */
    TEXTS = 100,
};

static size_t count_kinds(const shape_trial *run)
{
    return size_max(run->size / ITEMS_PER_KIND, 1);
}

/* A component of one field, or a tag if that is NULL. */
static ecs_id define_numbered(shape_trial *run, size_t number, const ecs_field *field)
{
    char name[32];
    (void)snprintf(name, sizeof name, "Kind%zu", number);
    ecs_id id = 0;
    check(
        ecs_define(run->world, &(ecs_definition){ECS_COMPONENT, name, field, field != NULL}, &id));
    return id;
}

static void count_change(void *context, const ecs_change *change)
{
    *(size_t *)context += change->kind == ECS_CHANGE_SPAWN;
}

/* Commits a transaction that has spawned `count` entities, as a room would: having read it. */
static void commit_spawns(shape_trial *run, ecs_transaction transaction, size_t count)
{
    size_t spawns = 0;
    check(ecs_changes_visit(run->world, count_change, &spawns));
    verify("spawns", spawns, count);
    check(ecs_commit(run->world, transaction));
}

static double run_definitions(shape_trial *run)
{
    size_t count = count_kinds(run);
    ecs_id *tags = allocate(count, sizeof *tags);
    ecs_entity *entities = allocate(run->size, sizeof *entities);
    size_t *order = shuffled_numbers(&run->random, count);

    double start = cpu_time();
    ecs_transaction building = ecs_begin(run->world);
    for (size_t i = 0; i < count; i++)
        tags[i] = define_numbered(run, i, NULL);
    for (size_t i = 0; i < run->size; i++) {
        check(ecs_spawn(run->world, NULL, &entities[i]));
        check(ecs_set(run->world, entities[i], tags[random_below(&run->random, count)], NULL));
    }
    commit_spawns(run, building, run->size);
    for (size_t i = 0; i < count; i++)
        check(ecs_undefine(run->world, tags[order[i]], NULL));
    delete_in_random_order(run, entities, run->size);
    double time = cpu_time() - start;

    free(tags);
    free(entities);
    free(order);
    return time;
}

/* The bits of a number say which tags an archetype has. */
static double run_archetypes(shape_trial *run)
{
    ecs_id tags[ARCHETYPE_TAGS];
    for (size_t i = 0; i < ARCHETYPE_TAGS; i++)
        tags[i] = define_numbered(run, i, NULL);
    ecs_entity *entities = allocate(run->size, sizeof *entities);

    double start = cpu_time();
    ecs_transaction building = ecs_begin(run->world);
    for (size_t i = 0; i < run->size; i++) {
        random_stream kind = {random_below(&run->random, count_kinds(run))};
        size_t bits = random_below(&kind, (size_t)1 << ARCHETYPE_TAGS);
        ecs_value values[ARCHETYPE_TAGS];
        size_t count = 0;
        for (; bits; bits &= bits - 1)
            values[count++] = (ecs_value){tags[__builtin_ctzll(bits)], NULL};
        check(ecs_spawn(run->world, &(ecs_spawn_options){NULL, values, count}, &entities[i]));
        check(ecs_remove(run->world, entities[i], tags[0]));
    }
    commit_spawns(run, building, run->size);
    delete_in_random_order(run, entities, run->size);
    double time = cpu_time() - start;

    free(entities);
    return time;
}

static void gain_and_lose(shape_trial *run, ecs_entity entity, const ecs_id *components,
                          const size_t *gains, const size_t *losses)
{
    for (size_t i = 0; i < count_kinds(run); i++)
        check(ecs_set(run->world, entity, components[gains[i]], &(uint64_t){gains[i]}));
    for (size_t i = 0; i < count_kinds(run); i++) {
        const uint64_t *number = ecs_get(run->world, entity, components[losses[i]]);
        verify("number", *number, losses[i]);
        check(ecs_remove(run->world, entity, components[losses[i]]));
    }
}

/* One entity gains N/10 components one at a time, and loses them, each in random order. It does so
 * in one transaction, and then with a transaction for each write. */
static double run_wide_entity(shape_trial *run)
{
    const ecs_field field = {"number", ECS_I64};
    size_t count = count_kinds(run);
    ecs_id *components = allocate(count, sizeof *components);
    for (size_t i = 0; i < count; i++)
        components[i] = define_numbered(run, i, &field);
    size_t *gains = shuffled_numbers(&run->random, count);
    size_t *losses = shuffled_numbers(&run->random, count);
    ecs_entity entity = 0;
    check(ecs_spawn(run->world, NULL, &entity));

    double start = cpu_time();
    ecs_transaction whole = ecs_begin(run->world);
    gain_and_lose(run, entity, components, gains, losses);
    check(ecs_commit(run->world, whole));
    gain_and_lose(run, entity, components, gains, losses);
    double time = cpu_time() - start;

    free(components);
    free(gains);
    free(losses);
    return time;
}

static double run_names(shape_trial *run)
{
    ecs_entity *entities = allocate(run->size, sizeof *entities);
    size_t *order = shuffled_numbers(&run->random, run->size);
    char name[ECS_MAX_NAME];

    double start = cpu_time();
    ecs_transaction building = ecs_begin(run->world);
    for (size_t i = 0; i < run->size; i++) {
        (void)snprintf(name, sizeof name, "%0*zu", NAME_DIGITS, i);
        check(ecs_spawn(run->world, &(ecs_spawn_options){.name = name}, &entities[i]));
    }
    commit_spawns(run, building, run->size);
    for (size_t i = 0; i < run->size; i++) {
        (void)snprintf(name, sizeof name, "%0*zu", NAME_DIGITS, order[i]);
        verify("lookup", ecs_lookup(run->world, name), entities[order[i]]);
    }
    delete_in_random_order(run, entities, run->size);
    double time = cpu_time() - start;

    free(entities);
    free(order);
    return time;
}

/* Each text is N bytes long, and is replaced by one that differs only at its end. */
static double run_texts(shape_trial *run)
{
    const ecs_field field = {"text", ECS_STRING};
    ecs_id label = 0;
    check(ecs_define(run->world, &(ecs_definition){ECS_COMPONENT, "Label", &field, 1}, &label));
    char *text = memset(allocate(run->size + 1, 1), 'a', run->size);
    ecs_entity entities[TEXTS];

    double start = cpu_time();
    ecs_transaction building = ecs_begin(run->world);
    for (size_t i = 0; i < TEXTS; i++) {
        check(ecs_spawn(run->world, NULL, &entities[i]));
        check(ecs_set(run->world, entities[i], label, &text));
    }
    commit_spawns(run, building, TEXTS);
    text[run->size - 1] = 'b';
    for (size_t i = 0; i < TEXTS; i++) {
        check(ecs_set(run->world, entities[i], label, &text));
        const char *const *stored = ecs_get(run->world, entities[i], label);
        verify("text", strcmp(*stored, text) == 0, true);
    }
    delete_in_random_order(run, entities, TEXTS);
    double time = cpu_time() - start;

    free(text);
    return time;
}

/* No libecs: a tour of N cache lines in random order, whose growth is the memory's alone. */
static double run_control(shape_trial *run)
{
    struct {
        size_t next;
        char rest[CACHE_LINE - sizeof(size_t)];
    } *lines = allocate(run->size, sizeof *lines);
    size_t *order = shuffled_numbers(&run->random, run->size);
    for (size_t i = 0; i < run->size; i++)
        lines[order[i]].next = order[(i + 1) % run->size];

    size_t steps = 1;
    double start = cpu_time();
    for (size_t at = lines[0].next; at != 0; at = lines[at].next)
        steps++;
    double time = cpu_time() - start;

    verify("steps", steps, run->size);
    free(lines);
    free(order);
    return time;
}

const shape data_shapes[] = {
    {"definitions", run_definitions},
    {"archetypes", run_archetypes},
    {"wide_entity", run_wide_entity},
    {"names", run_names},
    {"texts", run_texts},
    {"control", run_control},
    {0},
};
