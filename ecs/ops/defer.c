#include "ecs/ops/defer.h"

#include "ecs/ops/entity.h"
#include "ecs/ops/relation.h"

static ecs_status require_alive_or_promised(ecs_world *world, ecs_entity entity)
{
    uint32_t slot;
    if (entity && map_find(&world->deferred.promised, entity))
        return ECS_OK;
    return world_require_slot(world, entity, &slot);
}

/* Checks the definition, and points `value` at a copy that the queue owns. */
static ecs_status keep_value(ecs_world *world, ecs_id id, ecs_kind kind, const void **value)
{
    definition *type;
    ecs_status status = world_require_definition(world, id, kind, &type);
    if (status != ECS_OK || !*value)
        return status;
    *value = value_copy_to_arena(&world->deferred.values, &type->declared->layout, *value);
    return *value ? ECS_OK : ECS_ERR_NO_MEMORY;
}

static ecs_status keep_values(ecs_world *world, write_request *kept)
{
    ecs_value *values =
        arena_copy(&world->deferred.values, kept->values, kept->count * sizeof *values);
    ecs_status status = values ? ECS_OK : ECS_ERR_NO_MEMORY;
    for (size_t i = 0; status == ECS_OK && i < kept->count; i++)
        status = keep_value(world, values[i].component, ECS_COMPONENT, &values[i].value);
    kept->values = values;
    return status;
}

static ecs_status keep_components(ecs_world *world, write_request *kept)
{
    kept->components =
        arena_copy(&world->deferred.values, kept->components, kept->count * sizeof(ecs_id));
    ecs_status status = kept->components ? ECS_OK : ECS_ERR_NO_MEMORY;
    definition *type;
    for (size_t i = 0; status == ECS_OK && i < kept->count; i++)
        status = world_require_definition(world, kept->components[i], ECS_COMPONENT, &type);
    return status;
}

static ecs_status keep_entities(ecs_world *world, write_request *kept)
{
    kept->entities =
        arena_copy(&world->deferred.values, kept->entities, kept->count * sizeof(ecs_entity));
    ecs_status status = kept->entities ? ECS_OK : ECS_ERR_NO_MEMORY;
    for (size_t i = 0; status == ECS_OK && i < kept->count; i++)
        status = require_alive_or_promised(world, kept->entities[i]);
    return status;
}

SIDE_PATH static ecs_status keep_spawn(ecs_world *world, write_request *kept)
{
    if (kept->name) {
        kept->name = arena_copy_text(&world->deferred.values, kept->name, strlen(kept->name));
        if (!kept->name)
            return ECS_ERR_NO_MEMORY;
    }
    ecs_status status = keep_values(world, kept);
    if (status != ECS_OK)
        return status;
    if (!map_reserve(world->allocator, &world->deferred.promised, 1) ||
        !log_reserve(world->allocator, &world->log, 1, 0))
        return ECS_ERR_NO_MEMORY;

    status = entity_take_handle(world, &kept->entity);
    if (status == ECS_OK) {
        log_append(&world->log, (log_entry){.kind = LOG_TAKE_HANDLE, .handle = kept->entity});
        map_insert(&world->deferred.promised, kept->entity);
    }
    return status;
}

static ecs_status keep(ecs_world *world, write_request *kept)
{
    if (kept->shape == WRITE_SPAWN)
        return keep_spawn(world, kept);
    if (kept->shape == WRITE_ENTITIES)
        return keep_entities(world, kept);

    ecs_status status = require_alive_or_promised(world, kept->entity);
    if (status == ECS_OK && kept->shape == WRITE_EDGE)
        status = require_alive_or_promised(world, kept->target);
    if (status != ECS_OK)
        return status;
    if (kept->shape == WRITE_SET)
        return keep_values(world, kept);
    if (kept->shape == WRITE_REMOVE)
        return keep_components(world, kept);
    return keep_value(world, kept->relation, ECS_RELATION, &kept->edge_value);
}

ecs_status defer_admit(ecs_world *world, write_request *kept)
{
    ecs_status status = keep(world, kept);
    world->deferred.writes.count += status == ECS_OK;
    return status == ECS_ERR_NO_MEMORY ? world_report(world, status) : status;
}

SIDE_PATH ecs_status write_aside(ecs_world *world, change_log *log, write_request *request)
{
    ecs_transaction write = ecs_begin(world);
    ecs_status status = write_permitted(world);
    if (status == ECS_OK)
        status = request->apply(world, log, request);
    return write_end(world, write, status);
}

void defer_queue_truncate(ecs_world *world, size_t count)
{
    defer_queue *queue = &world->deferred;
    while (queue->writes.count > count) {
        const write_request *dropped = &queue->writes.items[--queue->writes.count];
        if (dropped->shape == WRITE_SPAWN)
            map_remove(&queue->promised, map_find(&queue->promised, dropped->entity));
    }
}

void defer_queue_clear(ecs_world *world)
{
    defer_queue *queue = &world->deferred;
    ARRAY_CLEAR(world->allocator, &queue->writes);
    map_clear(world->allocator, &queue->promised);
    arena_clear(&queue->values);
}

void ecs_defer_begin(ecs_world *world)
{
    if (world->deferred.depth++ == 0)
        world->deferred.scope = ecs_begin(world);
}

static void forget_the_dead(const ecs_world *world, write_request *request)
{
    ecs_entity *entities = (ecs_entity *)request->entities; /* the queue's own copy */
    size_t count = request->count;
    request->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (ecs_is_alive(world, entities[i]))
            entities[request->count++] = entities[i];
    }
}

HOT_PATH ecs_status ecs_defer_end(ecs_world *world)
{
    defer_queue *queue = &world->deferred;
    ECS_ASSERT(queue->depth > 0);
    if (--queue->depth > 0)
        return ECS_OK;

    ecs_status status = queue->writes.count > 0 ? write_permitted(world) : ECS_OK;
    for (size_t i = 0; status == ECS_OK && i < queue->writes.count; i++) {
        write_request *request = &queue->writes.items[i];
        if (request->shape == WRITE_ENTITIES)
            forget_the_dead(world, request);
        if (i + 1 < queue->writes.count && relation_is_overtaken(world, request, request + 1))
            continue;
        status = request->apply(world, &world->log, request);
        if (status == ECS_ERR_NO_ENTITY)
            status = ECS_OK;
    }
    ARRAY_RECYCLE(world->allocator, &queue->writes);
    map_clear(world->allocator, &queue->promised);
    arena_rewind(&queue->values, 0);
    return write_end(world, queue->scope, status);
}
