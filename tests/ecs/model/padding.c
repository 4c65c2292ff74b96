#include "tests/ecs/model/padding.h"

#include <stdio.h>

#include "ecs/storage/table.h"
#include "tests/support/inspect.h"

_Static_assert(PADDING_TAGS == VAST_TABLE - WIDE_TABLE, "what would be wide is vast instead");

void padding_define(ecs_world *world)
{
    for (size_t i = 0; i < PADDING_TAGS; i++) {
        char name[16];
        snprintf(name, sizeof name, "P%zu", i);
        ASSERT_OK(ecs_define(world, &(ecs_definition){.kind = ECS_COMPONENT, .name = name}, NULL));
    }
}

size_t padding_list(const ecs_world *world, ecs_value *values)
{
    const ecs_definition *first = ecs_definition_find(world, "P0");
    if (!first)
        return 0;
    for (ecs_id i = 0; i < PADDING_TAGS; i++)
        values[i] = (ecs_value){first->id + i, NULL};
    return PADDING_TAGS;
}

bool is_padding(const ecs_definition *subject)
{
    return subject->name[0] == 'P';
}
