/* A room's C module with one system, which is the loop that system.c runs on libecs alone. */
#include "bench/common/motion.h"
#include "server/logic/ecsd_module.h"

/* Each room has its own copy of these. */
static motion step;
static ecs_query *movers;

static bool define_vector(ecs_world *world, const char *name, ecs_id *id)
{
    const ecs_field fields[] = {{"x", ECS_F32}, {"y", ECS_F32}};
    const ecs_definition wanted = {.name = name, .fields = fields, .field_count = 2};
    return ecs_define(world, &wanted, id) == ECS_OK;
}

static bool move(ecsd_room *room, const ecsd_event *event, void *context)
{
    (void)room;
    (void)context;
    step.dt = (float)event->dt;
    return ecs_query_spans(movers, NULL, motion_visit, &step) == ECS_OK;
}

static void unload(void *context)
{
    (void)context;
    ecs_query_destroy(movers);
}

bool ecsd_load(ecsd_room *room, ecs_world *world)
{
    ecsd_on_unload(room, unload, NULL);
    return define_vector(world, "Position", &step.position) &&
           define_vector(world, "Velocity", &step.velocity) &&
           ecs_query_create(world, "Position, Velocity", &movers) == ECS_OK &&
           ecsd_on(room, &(ecsd_handler){ECSD_SYSTEM, "move", move});
}
