/* A query: its parsed terms, and what they are bound to while it runs. */
#ifndef ECS_QUERY_QUERY_H
#define ECS_QUERY_QUERY_H

#include "ecs/world.h"

typedef enum {
    TERM_REQUIRED,
    TERM_EXCLUDED, /* !T */
    TERM_OPTIONAL, /* ?T */
} term_mode;

typedef struct {
    term_mode mode;
    const char *name;
    size_t offset;
    bool has_argument;
    const char *target_name; /* or `target_handle`, or neither for any target */
    ecs_entity target_handle;
    size_t target_offset;

    /* Bound for a run. */
    const definition *subject;
    uint32_t target; /* NO_SLOT for any */
} query_term;

struct ecs_query {
    ecs_world *world;
    arena texts;
    ARRAY(query_term) terms;
    ARRAY(query_term) shown; /* what a row gets, in its order, each thing once */
};

ECS_NODISCARD ecs_status query_parse(ecs_query *query, const char *text);

/* Looks up the terms' names in the world as it is now. */
ECS_NODISCARD ecs_status query_bind(ecs_query *query);

#endif
