/* Fetching a world's own bookkeeping, which every call reads one pointer after another. Each pass
 * follows one more pointer, to what the pass before has asked for. */
#include "ecs/world.h"

enum {
    MOST_FETCHED = 16, /* definitions, and tables; of more, a tick is unlikely to use them all */
    USUAL_COLUMNS = 3,
    LOG_BYTES = 256,
};

static void prefetch_fields(const definition *subject)
{
    for (size_t i = 0; i < size_min(subject->view.field_count, MOST_FETCHED); i++)
        prefetch_surely(subject->view.fields[i].name);
}

void ecs_world_prefetch(const ecs_world *world)
{
    memory_prefetch(world, offsetof(ecs_world, error)); /* which is last, and long */
    const registry *known = &world->definitions;
    size_t definitions = size_min(known->by_id.count, MOST_FETCHED);
    size_t tables = size_min(world->tables.by_id.count, MOST_FETCHED);
    memory_prefetch(known->by_name.entries,
                    size_min(known->by_name.capacity, definitions * 2) * sizeof(map_entry));
    memory_prefetch(world->log.entries.items, LOG_BYTES);
    memory_prefetch(world->log.saved.items, LOG_BYTES);
    for (uint32_t id = 0; id < tables; id++) /* an unused id gives NULL, which is passed over */
        memory_prefetch(table_at(&world->tables, id), table_bytes(USUAL_COLUMNS));
    for (ecs_id id = 0; id < definitions; id++) {
        if (registry_at(known, id)) {
            memory_prefetch(registry_at(known, id), offsetof(definition, edges));
            prefetch_surely(registry_at(known, id)->name);
        }
    }
    for (ecs_id id = 0; id < definitions; id++) {
        if (registry_at(known, id))
            prefetch_fields(registry_at(known, id));
    }
}
