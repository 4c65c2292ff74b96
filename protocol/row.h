/* Writing the members of a row: an entity with its name, components, edges and inherited values. */
#ifndef PROTOCOL_ROW_H
#define PROTOCOL_ROW_H

#include "ecs/ecs.h"

#define ROW_HANDLE_KEY "\"entity\":"
#define ROW_COMPONENTS_OPENING ",\"components\":{"

typedef enum {
    SECTION_NONE,
    SECTION_COMPONENTS,
    SECTION_RELATIONS,
    SECTION_UP,
} row_section;

typedef struct {
    ecs_row_visitor visitor; /* for the world to fill the row through */
    ecs_buffer *out;
    const ecs_world *world;
    row_section section; /* the member that is open in the innermost row */
    size_t depth;        /* of that row, within matches */
    const ecs_definition *relations[ECS_MAX_QUERY_NESTING + 1]; /* whose list is open, by depth */
} row_writer;

/* `out` ends inside the row's open object, and does so again after row_end(). */
void row_begin(row_writer *row, ecs_buffer *out, const ecs_world *world, ecs_entity entity);
void row_end(row_writer *row);

/* The member that follows the handle, if the entity has a name. */
void row_write_name(ecs_buffer *out, const char *name);

/* Begins a row of a delta's `change`, which has no name. The rest say what it no longer has: a null
 * component, and a list of edges or an `up` that stays empty unless more is visited. */
void row_begin_change(row_writer *row, ecs_buffer *out, const ecs_world *world, ecs_entity entity);
void row_drop_component(row_writer *row, const ecs_definition *component);
void row_open_relation(row_writer *row, const ecs_definition *relation);
void row_open_inherited(row_writer *row);

#endif
