#include "tests/query/cost.h"

fixture *fixture_with_steps(size_t steps)
{
    return fixture_create_with((ecs_world_options){.max_query_steps = steps});
}

void add_crowd(fixture *f)
{
    ecs_entity crowd = spawn(f, "crowd");
    for (ecs_entity i = 0, previous = crowd; i < CROWD; i++) {
        ecs_entity member = spawn_child(f, NULL, crowd);
        set_health(f, member, (int32_t)i);
        relate(f, member, f->likes, previous);
        previous = member;
    }
}
