/* Following edges for a query, with every edge counted against its limit on steps. */
#ifndef ECS_QUERY_WALK_H
#define ECS_QUERY_WALK_H

#include "ecs/ops/read.h"
#include "ecs/query/goal.h"

/* A relation, or any relation if that is NULL, read forwards or backwards. */
typedef struct {
    const definition *relation;
    bool is_backwards;
} direction;

static inline const edge_list *direction_list(const ecs_world *world, direction way, uint32_t slot)
{
    return way.is_backwards ? read_sources(world, way.relation, slot)
                            : read_targets(world, way.relation, slot);
}

/* The slots that have such edges, among some whose lists are empty. */
const u32_array *direction_roster(direction way);

/* Steps through the slot's lists that lead this way. Start `cursor` at 0. */
const edge_list *direction_next_list(const ecs_world *world, direction way, uint32_t slot,
                                     size_t *cursor);

size_t direction_degree(const ecs_world *world, direction way, uint32_t slot);

/* As direction_list() for many slots, whose cache misses overlap. It also asks for the halves. */
void direction_lists(const ecs_world *world, direction way, const uint32_t *slots, size_t count,
                     const edge_list **lists);

/* Whether there is an edge from one slot to another. */
bool walk_has_edge(const ecs_world *world, const definition *relation, uint32_t from, uint32_t to);

/* Lists what one or more edges reach from `start`, stopping early at `wanted` or after `most`. */
void walk_closure(query_run *run, direction way, uint32_t start, uint32_t wanted, size_t most,
                  u32_array *reached);

/* Lists in the store's slots what `start` reaches, and no earlier call with that store did. */
void walk_further(query_run *run, direction way, uint32_t start, run_store *seen);

/* The nearest ancestor that has the component of a GOAL_UP, or NO_SLOT. */
uint32_t walk_up(query_run *run, const goal *up, uint32_t slot);

/* The same for many, which may be NO_SLOT too. `ancestors` may be `slots`. */
void walk_up_all(query_run *run, const goal *up, const uint32_t *slots, size_t count,
                 uint32_t *ancestors);

#endif
