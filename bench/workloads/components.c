/* No relations: N entities are spawned with two components, then gain and lose a third. */
#include <stdlib.h>

#include "bench/common/support.h"
#include "bench/workloads/measure.h"
#include "bench/workloads/workload.h"

/* Values differ from one entity to the next, so that a mix-up of rows shows. */
static vector position_of(size_t index)
{
    return (vector){(float)index, 1};
}

static vector velocity_of(size_t index)
{
    return (vector){2, (float)index};
}

static void verify_entities(const trial *run, const handle *entities, bool with_health,
                            const char *what)
{
    size_t intact = 0;
    for (size_t i = 0; i < run->size; i++) {
        intact += vector_equals(subject_position(run->world, entities[i]), position_of(i)) &&
                  vector_equals(subject_velocity(run->world, entities[i]), velocity_of(i)) &&
                  subject_has_health(run->world, entities[i]) == with_health;
    }
    verify(what, intact, run->size);
}

static void measure_spawn(trial *run, handle *entities)
{
    double start = cpu_time();
    for (size_t i = 0; i < run->size; i++)
        entities[i] = subject_spawn(run->world, position_of(i), velocity_of(i));
    double time = cpu_time() - start;

    verify_entities(run, entities, false, "spawn");
    report("spawn", time, run->size);
}

static void measure_add_and_remove(trial *run, const handle *entities)
{
    double start = cpu_time();
    for (size_t i = 0; i < run->size; i++)
        subject_add_health(run->world, entities[i]);
    double time = cpu_time() - start;
    verify_entities(run, entities, true, "add");

    start = cpu_time();
    for (size_t i = 0; i < run->size; i++)
        subject_remove_health(run->world, entities[i]);
    time += cpu_time() - start;
    verify_entities(run, entities, false, "remove");

    report("add_or_remove", time, 2 * run->size);
}

void workload_components(trial *run)
{
    handle *entities = allocate(run->size, sizeof *entities);
    measure_spawn(run, entities);
    measure_add_and_remove(run, entities);
    free(entities);
}
