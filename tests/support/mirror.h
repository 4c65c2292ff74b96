/* A copy of some components' values that is kept up by hearing changes alone, and that insists on
 * each being a real change from what it holds. */
#ifndef TESTS_SUPPORT_MIRROR_H
#define TESTS_SUPPORT_MIRROR_H

#include "tests/support/fixture.h"

enum {
    MIRROR_INDEXES = 1024,
    MIRROR_COMPONENTS = 3,
    MIRROR_VALUE = 32,
};

typedef struct {
    ecs_entity holder;        /* 0 if there is no value */
    char bytes[MIRROR_VALUE]; /* padded with zeroes, as new fields are */
} mirror_cell;

typedef struct {
    const char *components[MIRROR_COMPONENTS]; /* names; the last may be NULL */
    mirror_cell cells[MIRROR_INDEXES][MIRROR_COMPONENTS];
} mirror;

/* Takes in what the world already has. */
void mirror_catch_up(mirror *copy, ecs_world *world);

/* `context` is the mirror. */
void mirror_hear(void *context, const ecs_change *change);
void mirror_hook(ecs_world *world, const ecs_change *change, void *context);

void assert_mirrors(const mirror *copy, ecs_world *world);

#endif
