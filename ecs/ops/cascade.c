#include "ecs/ops/cascade.h"

/* What becomes of the entities in a list when its owner dies. */
static ecs_policy policy_of(const ecs_world *world, const edge_list *list)
{
    const ecs_definition *traits = &world_relation_of(world, list)->view;
    bool lists_sources = list_side(list) == SIDE_IN || traits->symmetric;
    return lists_sources ? traits->on_delete_target : ECS_REMOVE;
}

/* Whether those in a list die with its owner. */
static bool is_followed(cascade *search, const edge_list *list)
{
    ecs_policy policy = policy_of(search->world, list);
    search->met_restriction |= policy == ECS_RESTRICT;
    return policy == ECS_DELETE &&
           (!search->follows_only_children || list_relation(list) == ECS_CHILD_OF);
}

bool cascade_has_dependants(const ecs_world *world, const entity_record *record)
{
    RECORD_EACH_LIST (list, record) {
        if (list->count > 0 && policy_of(world, list) == ECS_DELETE)
            return true;
    }
    return false;
}

static uint32_t next_dependant(cascade *search, cascade_frame *frame)
{
    list_order order = record_list_order(world_record(search->world, frame->slot));
    for (; frame->list < order.count; frame->list++, frame->position = 0) {
        const edge_list *list = list_order_at(order, frame->list);
        if (!is_followed(search, list) || frame->position == list->count)
            continue;
        const half_edge *next = &list_halves(list)[frame->position++];
        size_t later = size_min(list->count - frame->position, ENTITIES_AHEAD);
        for (size_t i = frame->position == 1 ? 1 : later; i <= later; i++)
            record_prefetch(world_record(search->world, next[i].other));
        return next->other;
    }
    return NO_SLOT;
}

static void enter(cascade *search, uint32_t slot)
{
    ecs_world *world = search->world;
    world_scratch *scratch = &world->scratch;
    entity_record *record = world_record(world, slot);
    search->met_cycle |= record_is(record, RECORD_VISITING);
    if (record_is(record, RECORD_DOOMED) || search->status != ECS_OK)
        return;
    /* Every marked entity has its place in the list waiting, so that it can be unmarked. */
    if (ARRAY_RESERVE(world->allocator, &scratch->doomed, scratch->frames.count + 1) &&
        ARRAY_PUSH(world->allocator, &scratch->frames, (cascade_frame){.slot = slot}))
        record_mark(record, RECORD_DOOMED | RECORD_VISITING);
    else
        search->status = ECS_ERR_NO_MEMORY;
}

SIDE_PATH HOT_PATH void doom_slot(cascade *search, uint32_t root)
{
    world_scratch *scratch = &search->world->scratch;
    enter(search, root);
    while (scratch->frames.count > 0) {
        cascade_frame *frame = &scratch->frames.items[scratch->frames.count - 1];
        uint32_t dependant = next_dependant(search, frame);
        if (dependant != NO_SLOT) {
            enter(search, dependant);
            continue;
        }
        record_unmark(world_record(search->world, frame->slot), RECORD_VISITING);
        ECS_ASSERT(scratch->doomed.items); /* see enter() */
        ARRAY_APPEND(&scratch->doomed, frame->slot);
        scratch->frames.count--;
    }
}

static void add_candidates(cascade *search, const edge_list *list)
{
    u32_array *doomed = &search->world->scratch.doomed;
    if (!ARRAY_RESERVE(search->world->allocator, doomed, list->count)) {
        search->status = ECS_ERR_NO_MEMORY;
        return;
    }
    const half_edge *halves = list_halves(list);
    for (uint32_t position = 0; position < list->count; position++)
        ARRAY_APPEND(doomed, halves[position].other);
}

static void doom_candidate(cascade *search, uint32_t slot)
{
    entity_record *record = world_record(search->world, slot);
    search->fewest_entries += 1 + world_table_of(search->world, slot)->column_count;
    record_mark(record, RECORD_DOOMED); /* only now, or reading the table would wait for it */
    list_order order = record_list_order(record);
    for (size_t nth = 0; nth < order.count; nth++) {
        const edge_list *list = list_order_at(order, nth);
        const ecs_definition *traits = &world_relation_of(search->world, list)->view;
        if (list_side(list) == SIDE_OUT && !traits->symmetric)
            search->fewest_entries += list->count;
        if (traits->on_delete_target != ECS_DELETE)
            search->stray_halves += list->count;
        if (is_followed(search, list))
            add_candidates(search, list);
    }
}

/* Dooms those who are listed and their dependants, breadth first. A dependant is listed unseen, and
 * perhaps twice, so that its record can be asked for before its turn comes. */
static void spread_doom(cascade *search)
{
    u32_array *doomed = &search->world->scratch.doomed;
    size_t kept = 0;
    for (size_t next = 0; search->status == ECS_OK && next < doomed->count; next++) {
        if (doomed->count - next > (size_t)2 * ENTITIES_AHEAD) {
            const uint32_t *later = &doomed->items[next + ENTITIES_AHEAD];
            record_prefetch(world_record(search->world, later[ENTITIES_AHEAD]));
            record_prefetch_lists(world_record(search->world, *later));
        }
        uint32_t slot = doomed->items[next];
        if (record_is(world_record(search->world, slot), RECORD_DOOMED)) {
            search->met_twice = true;
            continue;
        }
        doomed->items[kept++] = slot;
        doom_candidate(search, slot);
    }
    doomed->count = kept;
}

static void unmark_all(const ecs_world *world, const u32_array *doomed)
{
    for (size_t i = 0; i < doomed->count; i++)
        record_unmark(world_record(world, doomed->items[i]), RECORD_DOOMED);
}

static void reverse(u32_array *slots)
{
    for (size_t low = 0, high = slots->count; low + 1 < high; low++) {
        uint32_t slot = slots->items[--high];
        slots->items[high] = slots->items[low];
        slots->items[low] = slot;
    }
}

void doom_entities(cascade *search, const ecs_entity *entities, size_t count)
{
    ecs_world *world = search->world;
    u32_array *doomed = &world->scratch.doomed;
    for (size_t i = 0; search->status == ECS_OK && i < count; i++) {
        uint32_t slot;
        search->status = world_require_slot(world, entities[i], &slot);
        if (search->status == ECS_OK && !ARRAY_PUSH(world->allocator, doomed, slot))
            search->status = ECS_ERR_NO_MEMORY;
    }
    spread_doom(search);

    bool is_flat = doomed->count == count && !search->met_twice;
    if (search->status != ECS_OK || search->is_unordered || is_flat)
        return;
    if (doomed->count >= LARGE_CASCADE && !search->met_twice) {
        reverse(doomed); /* in a forest, the deepest level first will do */
        return;
    }
    unmark_all(world, doomed);
    doomed->count = 0;
    for (size_t i = 0; i < count; i++)
        doom_slot(search, entity_index_find(&world->entities, entities[i]));
}

void doom_table(cascade *search, const table *rows)
{
    for (uint32_t row = rows->count; row-- > 0;)
        doom_slot(search, table_slots(rows)[row]);
}

/* Its last cascading edge to one that is still marked. */
static cascade_cause find_cause(const ecs_world *world, uint32_t slot)
{
    list_order order = record_list_order(world_record(world, slot));
    for (size_t nth = 0; nth < order.count; nth++) {
        const edge_list *list = list_order_at(order, nth);
        const ecs_definition *traits = &world_relation_of(world, list)->view;
        bool lists_targets = list_side(list) == SIDE_OUT || traits->symmetric;
        if (!lists_targets || traits->on_delete_target != ECS_DELETE)
            continue;
        for (uint32_t position = list->count; position-- > 0;) {
            uint32_t target = list_halves(list)[position].other;
            if (record_is(world_record(world, target), RECORD_DOOMED))
                return (cascade_cause){{slot, target}, traits->id};
        }
    }
    return (cascade_cause){{slot, NO_SLOT}};
}

/* In a cycle somebody has to go before a dependant. This sees that it is never a parent before its
 * child, by listing the same entities again along ChildOf alone. */
SIDE_PATH static void put_children_first(cascade *search)
{
    ecs_world *world = search->world;
    u32_array first_order = world->scratch.doomed;
    if (!ARRAY_RESERVE(world->allocator, &search->causes, first_order.count)) {
        search->status = ECS_ERR_NO_MEMORY;
        return;
    }
    world->scratch.doomed = (u32_array){0};
    for (size_t i = 0; i < first_order.count; i++) {
        record_unmark(world_record(world, first_order.items[i]), RECORD_DOOMED);
        ARRAY_APPEND(&search->causes, find_cause(world, first_order.items[i]));
    }
    search->follows_only_children = true;
    for (size_t i = 0; i < first_order.count; i++)
        doom_slot(search, first_order.items[i]);
    ARRAY_CLEAR(world->allocator, &first_order);
}

SIDE_PATH static ecs_status check_restrictions(ecs_world *world, uint32_t slot)
{
    list_order order = record_list_order(world_record(world, slot));
    for (size_t nth = 0; nth < order.count; nth++) {
        const edge_list *list = list_order_at(order, nth);
        uint32_t count = policy_of(world, list) == ECS_RESTRICT ? list->count : 0;
        for (uint32_t position = 0; position < count; position++) {
            uint32_t source = list_halves(list)[position].other;
            if (!record_is(world_record(world, source), RECORD_DOOMED))
                return world_fail(world, ECS_ERR_RESTRICTED,
                                  "%s cannot be deleted while %s has a %s edge to it: that "
                                  "relation's on_delete_target is restrict",
                                  world_label(world, slot).text, world_label(world, source).text,
                                  world_relation_of(world, list)->name);
        }
    }
    return ECS_OK;
}

void cascade_judge(cascade *search)
{
    const u32_array *doomed = &search->world->scratch.doomed;
    if (search->status == ECS_OK && search->met_cycle)
        put_children_first(search);
    for (size_t i = 0; search->met_restriction && search->status == ECS_OK && i < doomed->count;
         i++)
        search->status = check_restrictions(search->world, doomed->items[i]);
}

SIDE_PATH void cascade_log_causes(const cascade *search, change_log *log)
{
    log_entry *entry = log->entries.items + log->entries.count;
    for (size_t left = search->causes.count; left > 0;) {
        if ((--entry)->kind != LOG_DELETE)
            continue;
        const cascade_cause *cause = &search->causes.items[--left];
        entry->flags |= LOG_HAS_CAUSE;
        entry->definition = cause->relation;
        entry->cause = cause->ends;
    }
}

ecs_status cascade_finish(cascade *search)
{
    ecs_world *world = search->world;
    unmark_all(world, &world->scratch.doomed);
    ARRAY_RECYCLE(world->allocator, &world->scratch.doomed);
    ARRAY_RECYCLE(world->allocator, &world->scratch.frames);
    if (search->met_cycle)
        ARRAY_CLEAR(world->allocator, &search->causes);
    return search->status;
}
