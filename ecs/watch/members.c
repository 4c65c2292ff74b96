/* The entities that a watch last found to match: testing them again, and reporting on them. */
#include "ecs/query/plan/plan.h"
#include "ecs/watch/watch.h"

enum {
    PLACES_PER_LOOKUP = 4, /* so many are passed in order in the time that one is looked up */
    PREFETCHED_MEMBERS = 256,
};

static uint32_t place_of(const ecs_watch *watch, uint32_t slot)
{
    const map_entry *entry = map_find(&watch->places, (uint64_t)slot + 1);
    return entry ? (uint32_t)entry->number : NO_PLACE;
}

void members_clear(ecs_watch *watch)
{
    ARRAY_CLEAR(watch->group->allocator, &watch->members);
    map_clear(watch->group->allocator, &watch->places);
    watch->first_free = NO_PLACE;
}

static void leave(watch_update *update, uint32_t place)
{
    ecs_watch *watch = update->watch;
    member *gone = &watch->members.items[place];
    update->visitor->leave(update->visitor->context, place, gone->entity);
    map_remove(&watch->places, map_find(&watch->places, (uint64_t)gone->slot + 1));
    *gone = (member){.slot = watch->first_free};
    watch->first_free = place;
}

static void report(watch_update *update, uint32_t place, bool is_new)
{
    member *subject = &update->watch->members.items[place];
    subject->confirmed = update->watch->group->reading;
    subject->is_reported = true;
    if (run_charge(update_run(update), 1) &&
        !update->visitor->row(update->visitor->context, place, subject->entity, is_new))
        update_fail(update, ECS_ERR_LIMIT);
}

static bool is_reported(const ecs_watch *watch, const member *subject)
{
    return subject->is_reported && subject->confirmed == watch->group->reading;
}

static void enter(watch_update *update, uint32_t slot)
{
    ecs_watch *watch = update->watch;
    const ecs_allocator *allocator = watch->group->allocator;
    uint32_t place = watch->first_free;
    if (!map_reserve(allocator, &watch->places, 1) ||
        (place == NO_PLACE && !ARRAY_RESERVE(allocator, &watch->members, 1))) {
        update_fail(update, ECS_ERR_NO_MEMORY);
        return;
    }
    if (place == NO_PLACE)
        place = (uint32_t)watch->members.count++;
    else
        watch->first_free = watch->members.items[place].slot;
    watch->members.items[place] = (member){handle_at(&watch->group->world->entities, slot), slot};
    map_insert(&watch->places, (uint64_t)slot + 1)->number = place;
    report(update, place, true);
}

/* Lists every member's place in the scratch, rising, at a cost that free places do not add to. */
static u32_array *list_places(watch_update *update)
{
    const ecs_watch *watch = update->watch;
    u32_array *places = &update->scratch->places;
    places->count = 0;
    update->steps += watch->places.count;
    if (!ARRAY_RESERVE(watch->group->allocator, places, watch->places.count + 1)) {
        update_fail(update, ECS_ERR_NO_MEMORY);
    } else if (watch->members.count / PLACES_PER_LOOKUP / 4 <= watch->places.count) {
        size_t count = 0;
        for (uint32_t place = 0; place < watch->members.count; place++) {
            places->items[count] = place;
            count += watch->members.items[place].entity != 0;
        }
        places->count = count;
    } else {
        size_t cursor = 0;
        for (const map_entry *entry; (entry = map_next(&watch->places, &cursor));)
            ARRAY_APPEND(places, (uint32_t)entry->number);
        u32_sort(places->items, places->count);
    }
    return places;
}

/* After a gap, a dead member's slot may already be another entity's. */
void members_drop_dead(watch_update *update)
{
    const ecs_watch *watch = update->watch;
    const u32_array *places = list_places(update);
    for (size_t i = 0; i < places->count; i++) {
        const member *subject = &watch->members.items[places->items[i]];
        if (entity_index_find(&watch->group->world->entities, subject->entity) != subject->slot)
            leave(update, places->items[i]);
    }
}

/* The matches are listed as entering, until those that are members have been struck off. */
static void list_matches(query_run *run, const block *matches)
{
    watch_update *update = run->receiver;
    u32_array *found = &update->scratch->entering;
    if (!ARRAY_RESERVE(update->watch->group->allocator, found, matches->count)) {
        update_fail(update, ECS_ERR_NO_MEMORY);
        return;
    }
    for (size_t row = 0; row < matches->count; row++) {
        uint32_t slot = matches->columns[THIS_VARIABLE][row];
        ARRAY_APPEND(found, slot);
        /* A scan reads no records, and these are about to be marked and have their rows found. */
        __builtin_prefetch(world_record(run->world, slot), 1);
    }
}

static void confirm_by_look_up(ecs_watch *watch, u32_array *matches)
{
    size_t entering = 0;
    for (size_t i = 0; i < matches->count; i++) {
        uint32_t place = place_of(watch, matches->items[i]);
        if (place == NO_PLACE) {
            matches->items[entering++] = matches->items[i];
        } else {
            watch->members.items[place].confirmed = watch->group->reading;
            watch->members.items[place].is_reported = false;
        }
    }
    matches->count = entering;
}

/* Keeps the matches that are no members, and the places of the members that are no matches. With a
 * pass over all of both to make anyway, marks are quicker than look-ups. */
static void keep_differences(const ecs_watch *watch, u32_array *places, u32_array *matches)
{
    const ecs_world *world = watch->group->world;
    const member *members = watch->members.items;
    for (size_t i = 0; i < matches->count; i++)
        record_mark(world_record(world, matches->items[i]), RECORD_LISTED);
    size_t leaving = 0;
    for (size_t i = 0; i < places->count; i++) {
        entity_record *record = world_record(world, members[places->items[i]].slot);
        if (record_is(record, RECORD_LISTED))
            record_unmark(record, RECORD_LISTED);
        else
            places->items[leaving++] = places->items[i];
    }
    size_t marked = matches->count - (places->count - leaving);
    size_t entering = 0;
    for (size_t i = 0; i < matches->count && entering < marked; i++) {
        entity_record *record = world_record(world, matches->items[i]);
        matches->items[entering] = matches->items[i];
        entering += record_is(record, RECORD_LISTED);
        record_unmark(record, RECORD_LISTED);
    }
    places->count = leaving;
    matches->count = entering;
}

/* Lists those of the suspects that match, or with NULL, all that do. */
static void test(watch_update *update, const u32_array *suspects)
{
    query_run *run = &update->run;
    variable_set self = variable_bit(THIS_VARIABLE);
    run->deliver = list_matches;
    run->receiver = update;
    step *plan = plan_delivery(run, (plan_request){&run->root, 1, suspects ? self : 0, self});
    if (!suspects) {
        plan_start(run, plan);
        return;
    }
    uint32_t living[BLOCK_ROWS];
    block bindings = {.columns[THIS_VARIABLE] = living};
    for (size_t next = 0; plan && next < suspects->count;) {
        for (bindings.count = 0; next < suspects->count && bindings.count < BLOCK_ROWS; next++) {
            living[bindings.count] = suspects->items[next];
            bindings.count +=
                record_is(world_record(run->world, suspects->items[next]), RECORD_ALIVE);
        }
        if (bindings.count > 0)
            plan_execute(run, plan, &bindings);
    }
}

static void leave_unless_confirmed(watch_update *update, uint32_t place)
{
    const ecs_watch *watch = update->watch;
    if (place != NO_PLACE && watch->members.items[place].confirmed != watch->group->reading)
        leave(update, place);
}

static void retest_everybody(watch_update *update)
{
    const ecs_watch *watch = update->watch;
    memory_prefetch(watch->members.items,
                    size_min(watch->members.count, PREFETCHED_MEMBERS) * sizeof(member));
    size_t steps_before = update->run.steps;
    test(update, near_search(update) ? &update->scratch->frontiers[0] : NULL);
    update->watch->full_steps = update->run.steps - steps_before;
    u32_array *places = list_places(update);
    keep_differences(watch, places, &update->scratch->entering);
    for (size_t i = 0; i < places->count && update_is_sound(update); i++)
        leave(update, places->items[i]);
}

void members_retest(watch_update *update)
{
    ecs_watch *watch = update->watch;
    watch_scratch *scratch = update->scratch;
    bool is_of_everybody = update->on_everybody & EFFECT_RETEST;
    if ((!is_of_everybody && scratch->retests.count == 0) || !run_is_sound(update_run(update)))
        return;
    if (is_of_everybody) {
        retest_everybody(update);
    } else {
        test(update, &scratch->retests);
        confirm_by_look_up(watch, &scratch->entering);
        for (size_t i = 0; i < scratch->retests.count && update_is_sound(update); i++)
            leave_unless_confirmed(update, place_of(watch, scratch->retests.items[i]));
    }
    if (watch->places.count == 0)
        members_clear(watch);
    for (size_t i = 0; i < scratch->entering.count && update_is_sound(update); i++)
        enter(update, scratch->entering.items[i]);
    map_trim(watch->group->allocator, &watch->places);
}

void members_rebuild(watch_update *update)
{
    const ecs_watch *watch = update->watch;
    bool is_of_everybody = update->on_everybody & EFFECT_REBUILD;
    const u32_array *listed = is_of_everybody ? list_places(update) : &update->scratch->rebuilds;
    for (size_t i = 0; i < listed->count && update_is_sound(update); i++) {
        uint32_t place = is_of_everybody ? listed->items[i] : place_of(watch, listed->items[i]);
        if (place != NO_PLACE && !is_reported(watch, &watch->members.items[place]))
            report(update, place, false);
    }
}

static void list_touched_places(watch_update *update, const touch_array *touched)
{
    u32_array *places = &update->scratch->places;
    places->count = 0;
    update->steps += touched->count;
    for (size_t i = 0; i < touched->count; i++) {
        uint32_t place = place_of(update->watch, touched->items[i].ends[0]);
        if (place != NO_PLACE && !update_push(update, places, place))
            return;
    }
    u32_sort(places->items, places->count);
}

void members_patch(watch_update *update, topic *subject)
{
    const ecs_watch *watch = update->watch;
    ecs_watch_group *group = watch->group;
    watch_scratch *scratch = update->scratch;
    if (watch->places.count == 0 || list_is_empty(&subject->touched))
        return;
    const touch_array *touched = topic_values(group, subject);
    if (touched && touched->count * PLACES_PER_LOOKUP < watch->places.count)
        list_touched_places(update, touched);
    else if (!touched || touched->count > 0)
        list_places(update);
    else
        return;
    if (!ARRAY_RESERVE(group->allocator, &scratch->values, scratch->places.count))
        update_fail(update, ECS_ERR_NO_MEMORY);
    if (!update_is_sound(update))
        return;

    cell_finder cells = {group->world, subject->definition};
    uint32_t *places = scratch->places.items;
    size_t count = 0;
    for (size_t i = 0, last = NO_PLACE; i < scratch->places.count; last = places[i++]) {
        const member *holder = &watch->members.items[places[i]];
        const void *value = cell_find(&cells, holder->slot);
        if (value && places[i] != last && !is_reported(watch, holder)) {
            places[count] = places[i];
            scratch->values.items[count++] = value;
        }
    }
    const definition *component = registry_at(&group->world->definitions, subject->definition);
    if (count > 0 && !update->visitor->values(update->visitor->context, &component->view, places,
                                              scratch->values.items, count))
        update_fail(update, ECS_ERR_LIMIT);
}
