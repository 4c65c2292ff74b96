#include "ecs/ops/cleanup.h"

#include "ecs/ops/cascade.h"
#include "ecs/ops/defer.h"
#include "ecs/ops/edge.h"
#include "ecs/ops/move.h"
#include "ecs/storage/prefetch.h"

enum {
    SWEPT_SHARE = 8, /* a deletion of one in this many goes through the tables */
    VICTIMS_IN_A_BATCH = 16,
    ROWS_AHEAD = 64,
    ROWS_A_PREFETCH = 4,
};

/* Deletes an entity that has no edges left. */
static bool bury(ecs_world *world, change_log *log, table *rows, uint32_t slot,
                 bool releases_handle)
{
    entity_record *record = world_record(world, slot);
    for (size_t i = 0; (log || rows->may_have_text) && i < rows->column_count; i++) {
        if (!component_record_loss(world, log, slot, table_nth_column(rows, i)))
            return false;
    }
    if (!write_reserve(world, log, 1, 0) ||
        (releases_handle && !id_space_release(world->ids, record->handle)))
        return false;

    log_entry entry = log_departure(LOG_DELETE, slot, record, rows->count);
    entry.flags = releases_handle ? LOG_USED_ID_SPACE : 0;
    table_store_note_departure(&world->tables, rows);
    table_remove(&world->entities, rows, record->row);
    entity_index_kill(&world->entities, slot);
    record_unmark(record, RECORD_DOOMED);
    write_record(world, log, entry);
    if (log)
        log->deletions++;
    return true;
}

/* Without a log it cannot fail, so long as the id space has room. A replay has no `search`. */
static bool destroy(ecs_world *world, change_log *log, uint32_t slot, const cascade *search)
{
    return edge_unlink_dying(world, log, slot, search && !search->met_cycle) &&
           bury(world, log, world_table_of(world, slot), slot, search != NULL);
}

/* Asks for the far ends of the next few victims' edges, of which each may have too few for its own
 * waits to overlap. */
SIDE_PATH static void prefetch_strays(const ecs_world *world, const uint32_t *slot, ptrdiff_t step)
{
    removal_batch batch;
    batch.count = 0;
    for (ptrdiff_t i = 0; i < VICTIMS_IN_A_BATCH; i++) {
        const entity_record *record = world_record(world, slot[i * step]);
        RECORD_EACH_LIST (list, record) {
            const definition *declared = world_relation_of(world, list);
            if (record_is(record, RECORD_DOOMED) && declared->view.on_delete_target != ECS_DELETE)
                removal_batch_add(&batch, &declared->edges, list);
        }
    }
    removal_batch_prefetch(&world->entities, &batch);
}

/* Asks for what later victims will need: a record, what that points to, and the parent's record.
 * There are `left` more after `slot`, each `step` from the one before. */
ALWAYS_INLINE void prefetch_victims(const cascade *search, const uint32_t *slot, ptrdiff_t step,
                                    size_t left)
{
    if (left < (size_t)2 * ENTITIES_AHEAD)
        return;
    const ecs_world *world = search->world;
    ptrdiff_t stride = step * ENTITIES_AHEAD;
    record_prefetch(world_record(world, slot[2 * stride]));
    if (search->is_unordered || search->stray_halves > 0)
        record_prefetch_lists(world_record(world, slot[stride]));
    else /* a parent's list is only counted down */
        record_prefetch_spilled(world_record(world, slot[stride]));
    record_prefetch(likely_parent(&world->entities, slot[stride / 2]));
    if (search->stray_halves >= world->scratch.doomed.count && left % VICTIMS_IN_A_BATCH == 0)
        prefetch_strays(world, slot, step);
}

/* Asks for the values of earlier rows, and for the room in the log that they will take. A sweep has
 * more such streams than the processor follows by itself. */
ALWAYS_INLINE void prefetch_saving(const change_log *log, const table *rows, uint32_t row)
{
    for (size_t i = 0; row >= ROWS_AHEAD && i < rows->column_count; i++)
        __builtin_prefetch(table_cell(&rows->columns[i], row - ROWS_AHEAD));
    log_prefetch_room(log);
}

/* Destroys those of a table's doomed that need not wait for a dependant, and counts them. Going
 * from the last row, few rows have to move, memory is read more or less in order, and children
 * mostly come before their parents, which are older. */
static size_t sweep_table(cascade *search, change_log *log, table *rows)
{
    ecs_world *world = search->world;
    size_t destroyed = 0;
    for (uint32_t row = rows->count; search->status == ECS_OK && row-- > 0;) {
        const uint32_t *slot = &table_slots(rows)[row];
        prefetch_victims(search, slot, -1, row);
        if (log && row % ROWS_A_PREFETCH == 0)
            prefetch_saving(log, rows, row);
        const entity_record *record = world_record(world, *slot);
        if (!record_is(record, RECORD_DOOMED))
            continue;
        bool has_sole_tie = log && LIKELY(edge_is_sole_tie(world, record));
        if (!has_sole_tie && log && cascade_has_dependants(world, record))
            continue;
        bool is_unlinked = has_sole_tie ? edge_cut_sole_tie(world, log, *slot)
                                        : edge_unlink_dying(world, log, *slot, true);
        if (!is_unlinked || !bury(world, log, rows, *slot, true))
            search->status = ECS_ERR_NO_MEMORY;
        destroyed++;
    }
    return destroyed;
}

/* The order of deaths decides which handles come next, so it depends on nothing that differs once
 * a world has been loaded. */
static void destroy_doomed(cascade *search, change_log *log)
{
    ecs_world *world = search->world;
    const u32_array *doomed = &world->scratch.doomed;
    size_t left = doomed->count;
    if (left >= size_max(LARGE_CASCADE, world->entities.alive / SWEPT_SHARE) &&
        !search->met_cycle) {
        LIST_EACH (node, &world->tables.all)
            left -= sweep_table(search, log, CONTAINER_OF(node, table, siblings));
    }
    for (size_t i = 0; search->status == ECS_OK && left > 0; i++) {
        prefetch_victims(search, &doomed->items[i], 1, doomed->count - i - 1);
        if (!record_is(world_record(world, doomed->items[i]), RECORD_DOOMED))
            continue;
        if (!destroy(world, log, doomed->items[i], search))
            search->status = ECS_ERR_NO_MEMORY;
        left--;
    }
}

static ecs_status carry_out(cascade *search, change_log *log, size_t *deleted)
{
    ecs_world *world = search->world;
    u32_array *doomed = &world->scratch.doomed;
    *deleted = doomed->count;
    cascade_judge(search);
    if (search->status == ECS_OK && doomed->count > 0)
        search->status = write_borrow_ids(world);
    if (search->status == ECS_OK && (!id_space_reserve(world->ids, doomed->count) ||
                                     !write_reserve(world, log, search->fewest_entries, 0)))
        search->status = ECS_ERR_NO_MEMORY;
    destroy_doomed(search, log);
    if (log && search->status == ECS_OK && search->met_cycle)
        cascade_log_causes(search, log);
    if (search->status == ECS_OK)
        doomed->count = 0; /* their marks died with them */
    return cascade_finish(search);
}

HOT_PATH static ecs_status apply_delete(ecs_world *world, change_log *log, write_request *request)
{
    cascade search = {.world = world, .is_unordered = !log};
    doom_entities(&search, request->entities, request->count);
    return carry_out(&search, log, &request->deleted);
}

HOT_PATH ecs_status ecs_delete_many(ecs_world *world, const ecs_entity *entities, size_t count,
                                    size_t *deleted)
{
    write_request request = {
        .apply = apply_delete, .shape = WRITE_ENTITIES, .entities = entities, .count = count};
    ecs_status status = write_submit(world, &request);
    if (deleted)
        *deleted = status == ECS_OK ? request.deleted : 0;
    return status;
}

ecs_status ecs_delete(ecs_world *world, ecs_entity entity, size_t *deleted)
{
    return ecs_delete_many(world, &entity, 1, deleted);
}

ecs_status ecs_delete_preview(ecs_world *world, const ecs_entity *entities, size_t count,
                              ecs_entities_visitor visit, void *context)
{
    cascade search = {.world = world};
    doom_entities(&search, entities, count);
    cascade_judge(&search);

    /* The visitor hears only after the marks are gone, as it may well preview another deletion. */
    const u32_array *doomed = &world->scratch.doomed;
    u64_array handles = {0};
    if (search.status == ECS_OK && !ARRAY_RESERVE(world->allocator, &handles, doomed->count))
        search.status = ECS_ERR_NO_MEMORY;
    for (size_t i = 0; search.status == ECS_OK && i < doomed->count; i++)
        ARRAY_APPEND(&handles, world_record(world, doomed->items[i])->handle);
    ecs_status status = cascade_finish(&search);

    world->readers++;
    if (handles.count > 0)
        visit(context, handles.items, handles.count);
    world->readers--;
    ARRAY_CLEAR(world->allocator, &handles);
    return status == ECS_ERR_NO_MEMORY ? world_report(world, status) : status;
}

ecs_status cleanup_delete_holders(ecs_world *world, const definition *subject, size_t *deleted)
{
    cascade search = {.world = world};
    LIST_EACH (node, &subject->columns)
        doom_table(&search, CONTAINER_OF(node, table_column, siblings)->owner);
    const u32_array *sources = &subject->edges.rosters[SIDE_OUT];
    for (size_t i = 0; i < sources->count; i++) {
        if (graph_degree(&world->entities, &subject->edges, sources->items[i], SIDE_OUT) > 0)
            doom_slot(&search, sources->items[i]);
    }
    return carry_out(&search, &world->log, deleted);
}

ecs_status cleanup_replay_delete(ecs_world *world, ecs_entity entity)
{
    uint32_t slot;
    ecs_status status = world_require_slot(world, entity, &slot);
    if (status != ECS_OK)
        return status;
    return destroy(world, &world->log, slot, NULL) ? ECS_OK : ECS_ERR_NO_MEMORY;
}

static ecs_status delete_everything(ecs_world *world)
{
    cascade search = {.world = world};
    LIST_EACH (node, &world->tables.all)
        doom_table(&search, CONTAINER_OF(node, table, siblings));
    size_t deleted;
    return carry_out(&search, &world->log, &deleted);
}

ecs_status ecs_world_reset(ecs_world *world)
{
    ecs_transaction write = ecs_begin(world);
    ecs_status status = write_permitted(world);
    return write_end(world, write, status == ECS_OK ? delete_everything(world) : status);
}
