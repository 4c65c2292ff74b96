/* Runs some cases in one shape, and prints a line for each: its items, and the nanoseconds of each
 * run. With no arguments, it lists the cases and their shapes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/workloads/heap.h"
#include "bench/workloads/library/cases.h"
#include "ecs/base/memory.h"

enum {
    FIRST_CASE_ARGUMENT = 5,
    HEAP_BYTES_PER_ITEM = 500,
    REPEAT_NANOSECONDS = 100000000, /* a case that takes less, with its building, is run again */
    LARGEST_VALIDATED = 10000,
};

static const library_case *const tables[] = {
    entity_cases, component_cases, relation_cases, definition_cases, query_cases,
    change_cases, watch_cases,     world_cases,    saving_cases,
};

static void list_cases(void)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const library_case *next = tables[i]; next->name; next++)
            printf("%s\t%s\n", next->name, next->shapes);
    }
}

static const library_case *find_case(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const library_case *next = tables[i]; next->name; next++) {
            if (strcmp(next->name, name) == 0)
                return next;
        }
    }
    fail("there is no case \"%s\"", name);
}

static void prepare(trial *run, const library_case *chosen)
{
    if (chosen->given == GIVEN_NO_WORLD)
        return;
    build_world(run, NULL, chosen->on_delete_target);
    if (chosen->given == GIVEN_DEFINITIONS)
        return;
    build_entities(run);
    if (chosen->given == GIVEN_ENTITIES)
        return;
    build_edges(run);
    build_numbered_relations(run);
}

/* Each run has a new world, so none gains by what an earlier one left cached. */
static trial run_once(const library_case *chosen, const model *shape)
{
    trial run = {shape, .tags = allocate(shape->kinds + 1, sizeof *run.tags)};
    trial_limit_untimed(&run);
    prepare(&run, chosen);
    chosen->body(&run);
    if (run.world) {
        if (shape->size <= LARGEST_VALIDATED)
            check(ecs_world_validate(run.world));
        ecs_world_destroy(run.world);
    }
    free(run.tags);
    return run;
}

/* The line is flushed only when it is whole, so a case that is cut short prints none of it. */
static void measure(const library_case *chosen, const model *shape, size_t repetitions)
{
    double deadline = cpu_time() + REPEAT_NANOSECONDS;
    trial first = run_once(chosen, shape);
    printf("%zu %.0f", first.items, first.nanoseconds);
    for (size_t done = 1; done < repetitions && cpu_time() < deadline; done++)
        printf(" %.0f", run_once(chosen, shape).nanoseconds);
    putchar('\n');
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        list_cases();
        return 0;
    }
    if (argc <= FIRST_CASE_ARGUMENT)
        fail("expected: SHAPE FILE SEED REPETITIONS CASE...");
    random_stream random = {parse_number(argv[3], 0, UINT64_MAX)};
    size_t repetitions = parse_number(argv[4], 1, SIZE_MAX);
    const model shape = model_read(argv[1], argv[2], &random);
    heap_prepare(model_items(&shape) * HEAP_BYTES_PER_ITEM);
    for (int i = FIRST_CASE_ARGUMENT; i < argc; i++)
        measure(find_case(argv[i]), &shape, repetitions);
    return 0;
}
