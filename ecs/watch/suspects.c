/* From what was touched to the entities that it may affect. Where listing them would cost more than
 * looking at everybody, it says to do that. */
#include "ecs/watch/watch.h"

enum {
    STEPS_TO_BEGIN = 256,  /* what binding and planning cost, though they count for less */
    STEPS_PER_SUSPECT = 4, /* as suspects are scattered, where a scan reads in order */
    TOUCHES_PER_STEP = 4,  /* when most are passed over for being about somebody else */
    TOUCHES_PER_REBUILD = 16,
};

static void unmark(const ecs_world *world, const u32_array *slots)
{
    for (size_t i = 0; i < slots->count; i++)
        record_unmark(world_record(world, slots->items[i]), RECORD_LISTED);
}

/* Leaves each entity once, and marked. */
static void mark_distinct(const ecs_world *world, u32_array *slots)
{
    size_t kept = 0;
    for (size_t i = 0; i < slots->count; i++) {
        entity_record *record = world_record(world, slots->items[i]);
        if (!record_is(record, RECORD_LISTED)) {
            record_mark(record, RECORD_LISTED);
            slots->items[kept++] = slots->items[i];
        }
    }
    slots->count = kept;
}

static void make_distinct(const ecs_world *world, u32_array *slots)
{
    mark_distinct(world, slots);
    unmark(world, slots);
}

static void add_neighbours(watch_update *update, direction way, uint32_t slot, u32_array *marked)
{
    query_run *run = update_run(update);
    size_t cursor = 0;
    for (const edge_list *list; (list = direction_next_list(run->world, way, slot, &cursor));) {
        for (uint32_t i = 0; i < list->count && run_charge(run, 1); i++) {
            uint32_t other = list_halves(list)[i].other;
            entity_record *record = world_record(run->world, other);
            if (!record_is(record, RECORD_LISTED) && update_push(update, marked, other))
                record_mark(record, RECORD_LISTED);
        }
    }
}

/* The effects for which so many suspects are not worth listing. */
static unsigned outnumbered(const ecs_watch *watch, size_t count)
{
    bool retests = count * STEPS_PER_SUSPECT > watch->full_steps + STEPS_TO_BEGIN;
    bool rebuilds = count > watch->places.count * TOUCHES_PER_REBUILD + STEPS_TO_BEGIN;
    return (retests ? EFFECT_RETEST : 0U) | (rebuilds ? EFFECT_REBUILD : 0U);
}

/* Says whether so many suspects are worth listing for any of the effects. The rest are taken to be
 * on everybody. */
static bool are_worth_listing(watch_update *update, size_t count, unsigned effects)
{
    update->on_everybody |= effects & outnumbered(update->watch, count);
    return (effects & ~update->on_everybody) != 0;
}

/* Moves the first frontier along one hop, unless that leads to too many. */
static void take_hop(watch_update *update, hop next, unsigned effects)
{
    const ecs_world *world = update->watch->group->world;
    u32_array *from = &update->scratch->frontiers[0];
    u32_array *to = next.is_closure ? from : &update->scratch->frontiers[1];
    mark_distinct(world, from);
    if (!next.is_closure) {
        unmark(world, from);
        to->count = 0;
    }
    for (size_t i = 0; i < from->count && update_is_sound(update); i++) {
        size_t degree = direction_degree(world, next.way, from->items[i]);
        if (degree == 0)
            continue;
        if (!are_worth_listing(update, to->count + degree, effects))
            break;
        add_neighbours(update, next.way, from->items[i], to);
    }
    unmark(world, to);
    u32_array reached = *to;
    *to = *from;
    *from = reached;
}

static void suspect(watch_update *update, const u32_array *slots, unsigned effects)
{
    watch_scratch *scratch = update->scratch;
    for (size_t i = 0; i < slots->count && update_is_sound(update); i++) {
        if (effects & EFFECT_RETEST)
            update_push(update, &scratch->retests, slots->items[i]);
        if (effects & EFFECT_REBUILD)
            update_push(update, &scratch->rebuilds, slots->items[i]);
    }
}

static bool has_badge(const ecs_world *world, const badge *required, uint32_t slot)
{
    if (!record_is(world_record(world, slot), RECORD_ALIVE))
        return false;
    if (required->kind == BADGE_COMPONENT)
        return world_cell(world, slot, required->subject->view.id) != NULL;
    const uint32_t *ends = required->ends;
    return walk_has_edge(world, required->subject, ends[0] == NO_SLOT ? slot : ends[0],
                         ends[1] == NO_SLOT ? slot : ends[1]);
}

static bool is_wanted(const ecs_world *world, const dependency *need, touch touched)
{
    if (need->required.kind != NO_BADGE)
        return has_badge(world, &need->required, touched.ends[0]);
    return (need->wanted[0] == NO_SLOT || need->wanted[0] == touched.ends[0]) &&
           (need->wanted[1] == NO_SLOT || need->wanted[1] == touched.ends[1]);
}

static void follow(watch_update *update, const dependency *need, const touch_array *touched,
                   unsigned effects)
{
    bool is_choosy = need->wanted[0] != NO_SLOT || need->wanted[1] != NO_SLOT;
    size_t weight = touched->count / (is_choosy ? TOUCHES_PER_STEP * STEPS_PER_SUSPECT : 1);
    if (touched->count == 0 || !are_worth_listing(update, weight, effects))
        return;

    u32_array *frontier = &update->scratch->frontiers[0];
    frontier->count = 0;
    update->steps += weight;
    for (size_t i = 0; i < touched->count; i++) {
        if (!is_wanted(update->watch->group->world, need, touched->items[i]))
            continue;
        if (need->end == NO_END) {
            update->on_everybody |= effects;
            return;
        }
        if (!update_push(update, frontier, touched->items[i].ends[need->end]))
            return;
    }
    for (size_t i = 0; i < need->hop_count; i++)
        take_hop(update, update->watch->needs.hops.items[need->first_hop + i], effects);
    suspect(update, frontier, effects & ~update->on_everybody);
}

void suspects_find(watch_update *update)
{
    ecs_watch *watch = update->watch;
    ecs_watch_group *group = watch->group;
    if (group->lives.count > 0 && watch->needs.ranges_over_all)
        update->on_everybody = EFFECT_ANY;
    else if (watch->needs.matches_bare)
        suspect(update, &group->lives, EFFECT_RETEST);

    for (size_t i = 0; i < watch->needs.all.count && update_is_sound(update); i++) {
        const dependency *need = &watch->needs.all.items[i];
        if (list_is_empty(&need->subject->touched))
            continue;
        follow(update, need, &need->subject->presence, need->on_presence);
        if (!(need->on_value & EFFECT_ANY))
            continue;
        const touch_array *values = topic_values(group, need->subject);
        if (values)
            follow(update, need, values, need->on_value & EFFECT_ANY);
        else
            update_fail(update, ECS_ERR_NO_MEMORY);
    }
    make_distinct(group->world, &update->scratch->retests);
    update->on_everybody |= EFFECT_RETEST & outnumbered(watch, update->scratch->retests.count);
}
