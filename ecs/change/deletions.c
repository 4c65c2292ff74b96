/* Reading cascades back from the log. An entity's deletion follows the loss of its edges, and
 * dependants go first, so an edge that it lost then, to one doomed with it, is why it died. */
#include "ecs/world.h"

size_t ecs_deletion_count(const ecs_world *world)
{
    return world->log.deletions;
}

size_t ecs_deletions_standing(ecs_world *world)
{
    size_t standing = world->log.fewest_deletions;
    world->log.fewest_deletions = world->log.deletions;
    return standing;
}

static bool is_cascade_edge(const ecs_world *world, const log_entry *entry, uint32_t dying)
{
    unsigned both_died = LOG_SOURCE_DIED | LOG_TARGET_DIED;
    if (entry->kind != LOG_UNLINK || (entry->flags & both_died) != both_died ||
        entry->slot == entry->other)
        return false;
    const ecs_definition *traits = &registry_at(&world->definitions, entry->definition)->view;
    return traits->on_delete_target == ECS_DELETE &&
           (entry->slot == dying || (traits->symmetric && entry->other == dying));
}

static ecs_deletion describe(const ecs_world *world, const log_entry *first, const log_entry *death)
{
    ecs_deletion deletion = {world_record(world, death->slot)->handle,
                             name_at(&world->entities, death->slot)};
    for (const log_entry *entry = first; entry < death && !deletion.through; entry++) {
        if (!is_cascade_edge(world, entry, death->slot))
            continue;
        uint32_t target = entry->slot == death->slot ? entry->other : entry->slot;
        deletion.through = world_record(world, target)->handle;
        deletion.relation = registry_at(&world->definitions, entry->definition)->name;
    }
    return deletion;
}

void ecs_deletions_visit(const ecs_world *world,
                         void (*visit)(void *context, const ecs_deletion *deletion), void *context)
{
    const log_entry_array *entries = &world->log.entries;
    for (size_t first = 0, i = 0; i < entries->count; i++) {
        if (entries->items[i].kind != LOG_DELETE)
            continue;
        ecs_deletion deletion = describe(world, &entries->items[first], &entries->items[i]);
        visit(context, &deletion);
        first = i + 1;
    }
}
