/* Random writes of every kind to a scene's world. They go by name, so they go on whatever has been
 * deleted, and names that the scene began with come back on new entities. */
#ifndef TESTS_QUERY_MODEL_UPHEAVAL_H
#define TESTS_QUERY_MODEL_UPHEAVAL_H

#include "tests/query/model/scene.h"

enum {
    SPARE_NAMES = 4, /* extra0 and so on, which nobody has at first */
};

typedef struct {
    scene *stage;
    int name_count;
    char names[MOST_ENTITIES + SPARE_NAMES][24];
} upheaval;

/* Also commits what the scene has left open. */
void upheaval_begin(upheaval *self, scene *stage);

/* Makes a few writes, some of which it takes back. A transaction must be open. */
void upheaval_write(upheaval *self);

/* For ecs_query_options, with the upheaval as its context. */
ecs_scalar upheaval_look_up(void *self, const char *path);

#endif
