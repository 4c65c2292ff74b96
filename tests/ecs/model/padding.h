/* Tags that go with the ballast and make its tables vast. They never change, and the model, which
 * would be slow with so many facts, is not told of them. */
#ifndef TESTS_ECS_MODEL_PADDING_H
#define TESTS_ECS_MODEL_PADDING_H

#include "ecs/ecs.h"

enum {
    PADDING_TAGS = 224,
};

void padding_define(ecs_world *world);

/* Gives a value for each of the tags, and counts them: none if they are not defined. */
size_t padding_list(const ecs_world *world, ecs_value *values);

bool is_padding(const ecs_definition *subject);

#endif
