/* Finding what a deletion takes with it, and whether the cleanup policies allow that.
 *
 * What will die is marked RECORD_DOOMED, and listed with each entity after those that depend on it,
 * unless the cascade is unordered. Nothing else changes, and nothing here recurses. */
#ifndef ECS_OPS_CASCADE_H
#define ECS_OPS_CASCADE_H

#include "ecs/world.h"

enum {
    ENTITIES_AHEAD = 24, /* of a list of them, how far on each further pointer is followed */
    LARGE_CASCADE = 64,  /* from here on, the order of deaths is chosen to suit memory */
};

/* An entity whose dependants are being searched, and how far the search has come. */
struct cascade_frame {
    uint32_t slot;
    uint32_t list;
    uint32_t position;
};

typedef struct {
    log_cause ends;
    ecs_id relation;
} cascade_cause;

/* One deletion. What it dooms is listed in the world's scratch. Start with the first two members.
 */
typedef struct {
    ecs_world *world;
    bool is_unordered; /* nobody can tell in which order entities die */
    ecs_status status;
    size_t fewest_entries; /* that it will add to the log */
    size_t stray_halves;   /* that the doomed have of relations that do not cascade */
    bool follows_only_children;
    bool met_twice; /* so the doomed are not a forest */
    bool met_cycle;
    bool met_restriction;
    ARRAY(cascade_cause) causes; /* only after a cycle: of each, before its target's */
} cascade;

/* These doom entities and their dependants. Only the first is for an unordered cascade too. */
void doom_entities(cascade *search, const ecs_entity *entities, size_t count);
void doom_slot(cascade *search, uint32_t root);
void doom_table(cascade *search, const table *rows);

/* Whether anybody still has an edge by which it would die with this entity. */
bool cascade_has_dependants(const ecs_world *world, const entity_record *record);

/* Completes the list of the doomed, and asks the policies. */
void cascade_judge(cascade *search);

/* After a cycle, the order of deaths no longer tells what followed what. This has the log's latest
 * deletions, which are those of the doomed, hold the causes in their own order. */
void cascade_log_causes(const cascade *search, change_log *log);

/* Unmarks whoever is listed, empties the list, and gives the status. */
ecs_status cascade_finish(cascade *search);

#endif
