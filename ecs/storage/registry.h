/* A world's components and relations, by id and by name.
 *
 * A deleted definition loses its name at once, but keeps its id until the deletion is committed,
 * because the change set still speaks of it. */
#ifndef ECS_STORAGE_REGISTRY_H
#define ECS_STORAGE_REGISTRY_H

#include "ecs/base/list.h"
#include "ecs/storage/graph.h"

typedef struct definition definition;
typedef struct table_column table_column;

/* Finds a place among a component's columns; see holders.h. */
typedef struct {
    table_column *root;
    uint64_t last_rank; /* it has the columns of just the tables up to this one */
} column_tree;

struct definition {
    ecs_definition view; /* what users see */
    value_layout layout; /* an inverse name uses its declared relation's */
    bool is_deleted;
    definition *declared; /* itself, unless this is an inverse name */
    definition *inverse;
    ecs_hooks hooks;
    list_node columns; /* of a component: one in each table that has it */
    column_tree column_tree;
    graph edges; /* of a declared relation */
    char name[];
};

typedef struct {
    const ecs_allocator *allocator;
    ARRAY(definition *) by_id; /* with gaps */
    ecs_id no_gap_before;
    hash_map by_name;
    size_t hooked; /* how many definitions have hooks */
} registry;

/* The definition with an id that is known to be in use, deleted or not. */
static inline definition *registry_at(const registry *known, ecs_id id)
{
    return known->by_id.items[id];
}

/* These give NULL if there is none, or if it is deleted. */
static inline definition *registry_get(const registry *known, ecs_id id)
{
    definition *found = id < known->by_id.count ? registry_at(known, id) : NULL;
    return found && !found->is_deleted ? found : NULL;
}

definition *registry_find(const registry *known, const char *name);
definition *registry_next(const registry *known, ecs_id after);

/* The lowest unused id above `after`. */
ecs_id registry_unused_id(registry *known, ecs_id after);

/* Adds a definition, and its inverse name if it has one, under the ids given. The description has
 * been checked. Gives NULL without memory. */
definition *registry_add(registry *known, const ecs_definition *description, ecs_id id,
                         ecs_id inverse_id);

/* These act on both names of a declared definition. Before it is freed, it must be deleted and its
 * tables and lists gone. */
void registry_set_deleted(registry *known, definition *declared, bool is_deleted);
void registry_free(registry *known, definition *declared);

void registry_set_hooks(registry *known, definition *subject, ecs_hooks hooks);
void registry_clear(registry *known);

/* Updates the views of both names after the layout has changed. */
void definition_publish_layout(definition *declared);

bool definition_has_hooks(const definition *subject);

static inline const definition *definition_of(const ecs_definition *view)
{
    return CONTAINER_OF(view, definition, view);
}

/* The side of the declared relation's graph that lists the targets under this name. */
static inline edge_side definition_side(const definition *relation)
{
    return relation->declared == relation ? SIDE_OUT : SIDE_IN;
}

/* The value of an edge that exists. */
static inline const void *edge_value(const definition *declared, edge link)
{
    const void *value =
        edge_values_find(&declared->edges.values, declared->layout.size, link.source, link.target);
    return value ? value : &zero_value;
}

#endif
