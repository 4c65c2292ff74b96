/* Making, moving and removing edges, and recording that, whatever the traits of their relation.
 *
 * These give false for want of memory. With no log they have then changed nothing, and a removal
 * needs none. */
#ifndef ECS_OPS_EDGE_H
#define ECS_OPS_EDGE_H

#include "ecs/world.h"

/* The edge is absent, and its positions are not used. */
ECS_NODISCARD bool edge_link(ecs_world *world, change_log *log, graph *edges, edge link);

/* The edge is at its positions. The second is for a source's only edge, which is not symmetric. */
ECS_NODISCARD bool edge_unlink(ecs_world *world, change_log *log, definition *declared, edge link);
ECS_NODISCARD bool edge_retarget(ecs_world *world, change_log *log, definition *declared, edge old,
                                 uint32_t target);

/* Removes the edges in one of an entity's lists. */
ECS_NODISCARD bool edge_unlink_all(ecs_world *world, change_log *log, definition *declared,
                                   uint32_t slot, edge_side side);

/* The same for all the lists of an entity that is being deleted. Ends marked RECORD_DOOMED are
 * logged as dying. If each of those is sure to die after all its dependants, they do less work. */
ECS_NODISCARD bool edge_unlink_dying(ecs_world *world, change_log *log, uint32_t slot,
                                     bool dependants_go_first);

/* A quicker way for most of a large cascade: entities whose only edge leads to a doomed target,
 * which they die with and before. The test may miss some. */
bool edge_is_sole_tie(const ecs_world *world, const entity_record *record);
ECS_NODISCARD bool edge_cut_sole_tie(ecs_world *world, change_log *log, uint32_t slot);

/* Sets the value of an edge that exists. `value` is not borrowed from another edge. */
ECS_NODISCARD bool edge_set_value(ecs_world *world, definition *declared, edge link,
                                  const void *value);

#endif
