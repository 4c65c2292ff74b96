/* Assertions on statuses and on whole worlds, through the public interface alone. */
#ifndef TESTS_SUPPORT_INSPECT_H
#define TESTS_SUPPORT_INSPECT_H

#include <criterion/criterion.h>

#include "ecs/ecs.h"

#define ASSERT_STATUS(call, expected) assert_status_at(call, expected, #call, __FILE__, __LINE__)
#define ASSERT_OK(call) assert_status_at(call, ECS_OK, #call, __FILE__, __LINE__)

void assert_status_at(ecs_status status, ecs_status expected, const char *call, const char *file,
                      int line);

void assert_valid(ecs_world *world);

/* All that a user can see of a world. */
typedef struct {
    uint64_t digest;
    uint64_t order; /* a hash of the order of entities, rows, targets and sources */
    ecs_entity next_handle;
} fingerprint;

fingerprint fingerprint_of(ecs_world *world);

/* Also asserts that the world is valid. */
void assert_fingerprint(ecs_world *world, fingerprint expected);

/* The handle that the next spawn would get, or 0 if it would fail. */
ecs_entity peek_next_handle(ecs_world *world);

/* Creates a query, runs it once and destroys it. */
ECS_NODISCARD ecs_status visit_matches(ecs_world *world, const char *text,
                                       ecs_entities_visitor visit, void *context);

/* Saves the world and loads the bytes with `options`. */
ecs_world *reloaded(ecs_world *world, const ecs_world_options *options);

#endif
