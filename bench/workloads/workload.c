/* Steps that several workloads take. */
#include "bench/workloads/workload.h"

#include "bench/common/support.h"
#include "bench/workloads/measure.h"

vector nth_velocity(size_t index)
{
    return (vector){(float)(1 + index % 8), (float)(1 + index / 8 % 8)};
}

handle *spawn_entities(subject *world, size_t count)
{
    handle *entities = allocate(count, sizeof *entities);
    for (size_t i = 0; i < count; i++)
        entities[i] = subject_spawn(world, (vector){0, 0}, nth_velocity(i));
    return entities;
}

double relate_edges(subject *world, const edge *edges, size_t count)
{
    double start = cpu_time();
    for (size_t i = 0; i < count; i++) {
        subject_foresee_relate(world, edges, i, count);
        subject_relate(world, edges[i].source, edges[i].target);
    }
    return cpu_time() - start;
}

size_t count_alive(const subject *world, const handle *entities, size_t count)
{
    size_t alive = 0;
    for (size_t i = 0; i < count; i++)
        alive += subject_is_alive(world, entities[i]);
    return alive;
}

size_t count_arrived(const subject *world, const handle *entities, size_t count, float duration)
{
    size_t arrived = 0;
    for (size_t i = 0; i < count; i++) {
        vector expected = vector_scaled(nth_velocity(i), duration);
        arrived += vector_equals(subject_position(world, entities[i]), expected);
    }
    return arrived;
}
