/* Random writes of every kind to a scene's world. They go by name, so they go on whatever has been
 * deleted, and names that the scene began with come back on new entities. */
#ifndef TESTS_LIVE_UPHEAVAL_H
#define TESTS_LIVE_UPHEAVAL_H

#include "tests/query/model/scene.h"

typedef struct {
    scene *stage;
    int name_count;
    const char *names[MOST_ENTITIES + 4];
} upheaval;

/* Also commits what the scene has left open. */
void upheaval_begin(upheaval *self, scene *stage);

/* Makes a few writes, some of which it takes back. A transaction must be open. */
void upheaval_write(upheaval *self);

/* For ecs_query_options, with the upheaval as its context. */
ecs_scalar upheaval_look_up(void *self, const char *path);

#endif
