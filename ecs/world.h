/* The inside of a world, and how its calls check their arguments and report failure. */
#ifndef ECS_WORLD_H
#define ECS_WORLD_H

#include "ecs/base/arena.h"
#include "ecs/base/spelling.h"
#include "ecs/change/log.h"
#include "ecs/storage/cycle.h"
#include "ecs/storage/depth.h"
#include "ecs/storage/id_space.h"
#include "ecs/storage/property_store.h"
#include "ecs/storage/table_store.h"

typedef struct write_request write_request;
typedef struct cascade_frame cascade_frame;

typedef struct {
    size_t depth;
    ecs_transaction scope; /* spans the outermost scope */
    ARRAY(write_request) writes;
    arena values;
    hash_map promised; /* the handles of queued spawns */
} defer_queue;

/* Values that the next saved delta must hold; see format/postponed.h. */
typedef struct {
    hash_map places;
    bool is_saved; /* by the open transaction, so committing it clears them */
} postponed_set;

/* Working memory, kept between calls so that small ones allocate nothing. */
typedef struct {
    u32_array ids;
    ARRAY(ecs_value) values;
    ARRAY(char) value_bytes;
    u32_array doomed;
    ARRAY(cascade_frame) frames;
    cycle_scratch cycles;
    u32_array net_cells;
} world_scratch;

struct ecs_world {
    const ecs_allocator *allocator;
    ecs_id_space *ids;
    bool owns_ids;
    entity_index entities;
    table_store tables;
    registry definitions;
    property_store properties;

    change_log log;
    postponed_set postponed;
    size_t open_transactions;
    size_t readers; /* visitors in progress, under which the world must hold still */
    bool is_in_hooks;
    defer_queue deferred;
    world_scratch scratch;

    void *context;
    size_t max_entities;
    size_t max_query_steps;
    ecs_error error;
};

/* A world without even the built-in definitions, for loading into. NULL without memory. */
ecs_world *world_create_bare(const ecs_world_options *options);

/* Records the error. Use world_fail(), which also gives its status. */
PRINTF_LIKE(3) void world_set_error(ecs_world *world, ecs_status status, const char *format, ...);
#define world_fail(world, status, ...) (world_set_error(world, status, __VA_ARGS__), (status))

/* Records an error that needs no more than its status's own text, and gives the status. */
static inline ecs_status world_report(ecs_world *world, ecs_status status)
{
    return status == ECS_OK ? ECS_OK : world_fail(world, status, "%s", ecs_status_text(status));
}

/* These add the nearest name to the error just recorded. */
void world_suggest(ecs_world *world, const spelling *search);
void world_suggest_among(ecs_world *world, const char *typed, const hash_map *names);

/* An entity as a message names it: "ship" with its quotes, or #42. */
typedef struct {
    char text[ECS_MAX_NAME + 3];
} entity_label;

entity_label world_label(const ecs_world *world, uint32_t slot);

void world_set_dead_error(ecs_world *world, ecs_entity entity);
void world_set_definition_error(ecs_world *world, ecs_id id, ecs_kind kind);

ECS_NODISCARD static inline ecs_status world_require_slot(ecs_world *world, ecs_entity entity,
                                                          uint32_t *slot)
{
    *slot = entity_index_find(&world->entities, entity);
    if (*slot != NO_SLOT)
        return ECS_OK;
    world_set_dead_error(world, entity);
    return ECS_ERR_NO_ENTITY;
}

/* The definition with this id and kind, or NULL. */
static inline definition *world_definition(const ecs_world *world, ecs_id id, ecs_kind kind)
{
    definition *found = registry_get(&world->definitions, id);
    return found && found->view.kind == kind ? found : NULL;
}

ECS_NODISCARD static inline ecs_status world_require_definition(ecs_world *world, ecs_id id,
                                                                ecs_kind kind, definition **found)
{
    *found = world_definition(world, id, kind);
    if (*found)
        return ECS_OK;
    world_set_definition_error(world, id, kind);
    return ECS_ERR_NO_DEFINITION;
}

static inline entity_record *world_record(const ecs_world *world, uint32_t slot)
{
    return record_at(&world->entities, slot);
}

/* Passes over NO_SLOT. */
ALWAYS_INLINE void world_prefetch_records(const ecs_world *world, const uint32_t *slots,
                                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (slots[i] != NO_SLOT)
            record_prefetch(world_record(world, slots[i]));
    }
}

/* The same, and then the lists that have spilled from those records. */
ALWAYS_INLINE void world_prefetch_lists(const ecs_world *world, const uint32_t *slots, size_t count)
{
    world_prefetch_records(world, slots, count);
    for (size_t i = 0; i < count; i++) {
        if (slots[i] != NO_SLOT && record_is_spilled(world_record(world, slots[i])))
            record_prefetch_lists(world_record(world, slots[i]));
    }
}

static inline definition *world_relation_of(const ecs_world *world, const edge_list *list)
{
    return registry_at(&world->definitions, list_relation(list));
}

static inline table *world_table_of(const ecs_world *world, uint32_t slot)
{
    return table_at(&world->tables, world_record(world, slot)->table);
}

/* The column of a component that the living entity is known to have. */
static inline table_column *world_column_of(const ecs_world *world, uint32_t slot, ecs_id component)
{
    table_column *values = table_find_column(world_table_of(world, slot), component);
    ECS_ASSERT(values);
    return values;
}

/* The living entity's value of a component, or NULL. */
static inline void *world_cell(const ecs_world *world, uint32_t slot, ecs_id component)
{
    const table_column *values = table_find_column(world_table_of(world, slot), component);
    return values ? table_cell(values, world_record(world, slot)->row) : NULL;
}

/* The same for many entities, most of which are in the same table as the one before. */
typedef struct {
    const ecs_world *world;
    ecs_id component;
    uint64_t table; /* plus one */
    const char *cells;
    size_t size;
} cell_finder;

ALWAYS_INLINE const void *cell_find(cell_finder *finder, uint32_t slot)
{
    const entity_record *record = world_record(finder->world, slot);
    if (finder->table != (uint64_t)record->table + 1) {
        const table_column *values =
            table_find_column(world_table_of(finder->world, slot), finder->component);
        finder->table = (uint64_t)record->table + 1;
        finder->cells = values ? table_cell(values, 0) : NULL;
        finder->size = values ? values->component->layout.size : 0;
    }
    return finder->cells ? finder->cells + record->row * finder->size : NULL;
}

#endif
