/* A module that uses each function of ecsd_module.h. It is built with two values of STRIDE. */
#include <ecsd_module.h>
#include <stdio.h>

static int total; /* each room has its own */

static bool add(ecsd_room *room, const ecsd_event *event, void *context)
{
    (void)context;
    ecs_entity spawned;
    double amount = ecsd_arg(room, "amount").number;
    if (ecs_spawn(event->world, NULL, &spawned) != ECS_OK ||
        !ecsd_command(room, "emit", ECSD_JSON({"name" : "added"})))
        return false;
    if (amount < 0)
        return ecsd_refuse(room, "only upwards");
    if (amount > ecsd_context(room, "rules.most").number)
        return ecsd_fail(room, "%g is too much", amount);
    char text[32];
    snprintf(text, sizeof text, "%d", total += (int)amount * STRIDE);
    return ecsd_reply(room, text);
}

static bool ring(ecsd_room *room, const ecsd_event *event, void *context)
{
    (void)event;
    (void)context;
    ecsd_log(room, ecsd_arg(room, NULL).text);
    return ecsd_random(room) < 1 && ecsd_command(room, "delete", "{\"entity\":\"nobody\"}");
}

static bool begin(ecsd_room *room, const ecsd_event *event, void *context)
{
    (void)event;
    (void)context;
    return ecsd_after(room, 0, "ring", "\"kept\"") &&
           ecsd_cancel(room, ecsd_after(room, 0, "ring", "\"cancelled\""));
}

bool ecsd_load(ecsd_room *room, ecs_world *world)
{
    (void)world;
    return ecsd_command(room, "context.set", "{\"values\":{\"rules\":{\"most\":9}}}") &&
           ecsd_on(room, &(ecsd_handler){ECSD_ACTION, "add", add, .args = "{\"amount\":\"i8\"}"}) &&
           ecsd_on(room, &(ecsd_handler){ECSD_TIMER, "ring", ring}) &&
           ecsd_on(room, &(ecsd_handler){ECSD_ON_CREATE, .run = begin});
}
