/* Runs one shape once, at one size, and holds the steps that the shapes share. */
#include <stdlib.h>
#include <string.h>

#include "bench/workloads/heap.h"
#include "bench/workloads/measure.h"
#include "bench/workloads/shapes/shapes.h"
#include "ecs/base/memory.h"

enum {
    LEAST_SIZE = 10,
    MOST_SIZE = 100000000,
};

void delete_in_random_order(shape_trial *run, const ecs_entity *entities, size_t count)
{
    size_t *order = shuffled_numbers(&run->random, count);
    ecs_transaction deletions = ecs_begin(run->world);
    for (size_t i = 0; i < count; i++)
        check(ecs_delete(run->world, entities[order[i]], NULL));
    check(ecs_commit(run->world, deletions));
    verify("entities left", ecs_entity_count(run->world), 0);
    free(order);
}

static const shape *find_shape(const char *name)
{
    const shape *const families[] = {graph_shapes, data_shapes};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        for (const shape *next = families[i]; next->name; next++) {
            if (strcmp(next->name, name) == 0)
                return next;
        }
    }
    fail("there is no shape \"%s\"", name);
}

int main(int argc, char **argv)
{
    if (argc != 5)
        fail("expected: SHAPE SIZE SEED HEAP_BYTES");
    const shape *chosen = find_shape(argv[1]);
    shape_trial run = {
        .size = parse_number(argv[2], LEAST_SIZE, MOST_SIZE),
        .random = {parse_number(argv[3], 0, UINT64_MAX)},
    };
    heap_prepare(parse_number(argv[4], 0, PTRDIFF_MAX));
    check(ecs_world_create(NULL, &run.world));
    report(chosen->name, chosen->run(&run), run.size);
    return 0;
}
