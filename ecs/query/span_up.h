/* Where the values are that a query's entities inherit under one up() term.
 *
 * The pointers hold for as long as no row moves. A column may be swapped for another block
 * meanwhile, and those into it are then shifted as they are next asked for. One that is swapped on
 * every tick mostly goes to and fro between two blocks, so there are two sets of pointers, and
 * neither then has to be shifted. */
#ifndef ECS_QUERY_SPAN_UP_H
#define ECS_QUERY_SPAN_UP_H

#include "ecs/world.h"

enum {
    POINTER_SETS = 2,
};

/* Consecutive entities whose ancestors' values are in one column. */
typedef struct {
    const table_column *source;    /* NULL if they have no ancestor */
    uintptr_t bases[POINTER_SETS]; /* the block that each set points into */
    size_t start;
    size_t end;
} inherited_run;

/* Start with only the component. */
typedef struct {
    ecs_id component;
    ARRAY(const void *) sets[POINTER_SETS]; /* each has a pointer for each entity */
    ARRAY(inherited_run) runs;
    size_t latest_set;
    size_t latest_run; /* the first of the latest slice */
} inherited_values;

/* Makes room for `count` entities. Adding one can still fail. */
ECS_NODISCARD bool inherited_reserve(const ecs_allocator *allocator, inherited_values *found,
                                     size_t count);

/* Adds the next entity, whose ancestor may be NO_SLOT. */
ECS_NODISCARD bool inherited_add(const ecs_world *world, inherited_values *found,
                                 uint32_t ancestor);
void inherited_clear(const ecs_allocator *allocator, inherited_values *found);

/* The pointers of one or more entities. It is quickest to ask for them in order. */
const void *const *inherited_slice(inherited_values *found, size_t first, size_t count);

#endif
