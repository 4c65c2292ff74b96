/* What a query's result depends on, and how to get from a change to the entities that it affects.
 *
 * A term about another variable is led back to $this along the edges that must hold beside it. It
 * is enough to do that in the graph as it is now: if an edge on the way has changed, then that is a
 * change of its own, with a shorter way back. */
#ifndef ECS_WATCH_DEPENDENCY_H
#define ECS_WATCH_DEPENDENCY_H

#include "ecs/query/walk.h"
#include "ecs/watch/group.h"

enum {
    EFFECT_RETEST = 1 << 0,  /* the entity may have begun or ceased to match */
    EFFECT_REBUILD = 1 << 1, /* its row may differ */
    EFFECT_PATCH = 1 << 2,   /* its row may show this very value, and nothing else differs */
    EFFECT_ANY = EFFECT_RETEST | EFFECT_REBUILD,

    NO_END = 2,
};

typedef struct {
    direction way;
    bool is_closure; /* any number of edges, or none */
} hop;

/* Something that an entity may have: a component, or an edge between it and one given entity. */
typedef struct {
    const definition *subject; /* NULL for any relation */
    uint32_t ends[2];          /* NO_SLOT for the entity itself */
    enum {
        NO_BADGE,
        BADGE_COMPONENT,
        BADGE_EDGE
    } kind;
} badge;

typedef struct {
    topic *subject;
    uint32_t wanted[2]; /* the slot that each end of a touch must be, or NO_SLOT */
    unsigned end;       /* where the way back starts; with NO_END, anybody may be affected */
    badge required;     /* of an entity, for its touch to matter; losing it is a touch too */
    size_t first_hop;
    size_t hop_count;
    unsigned on_presence;
    unsigned on_value;
} dependency;

/* It starts zeroed. */
typedef struct {
    uint64_t topic_bits;
    ARRAY(dependency) all;
    ARRAY(hop) hops;
    u32_array constants;  /* the slots of the entities that the query names */
    ecs_buffer signature; /* differs once any name or context value means something else */
    bool lacks_entity;
    bool reads_context;
    bool reads_any_relation;
    bool matches_bare;    /* $this may match without having anything */
    bool ranges_over_all; /* and so may another variable */
} dependencies;

/* Fails the run if it cannot. Clear them either way. */
void dependencies_find(ecs_watch_group *group, query_run *run, dependencies *found);
void dependencies_clear(ecs_watch_group *group, dependencies *held);

#endif
