#include "ecs/watch/watch.h"

static void release_query(ecs_watch_group *group, shared_query *asked)
{
    if (!asked || --asked->users > 0)
        return;
    map_remove_name(&group->queries, asked->terms);
    query_clear(&asked->query);
    memory_free_named(group->allocator, asked, offsetof(shared_query, terms));
}

/* Whatever comes of it, release what it gives. */
static ecs_status acquire_query(ecs_watch_group *group, const char *terms, shared_query **asked)
{
    char *known = map_find_name(&group->queries, terms);
    if (known) {
        *asked = CONTAINER_OF(known, shared_query, terms);
        (*asked)->users++;
        return ECS_OK;
    }
    if (!map_reserve(group->allocator, &group->queries, 1) ||
        !(*asked = memory_named(group->allocator, offsetof(shared_query, terms), terms)))
        return world_report(group->world, ECS_ERR_NO_MEMORY);
    (*asked)->users = 1;
    map_insert_name(&group->queries, (*asked)->terms);
    return query_init(&(*asked)->query, group->world, group->allocator,
                      &(ecs_query_text){.terms = terms});
}

ecs_status ecs_watch_create(ecs_watch_group *group, const char *terms, ecs_watch **watch)
{
    *watch = memory_zeroed(group->allocator, sizeof **watch);
    if (!*watch)
        return world_report(group->world, ECS_ERR_NO_MEMORY);
    (*watch)->group = group;
    (*watch)->first_free = NO_PLACE;
    ecs_status status = acquire_query(group, terms ? terms : "", &(*watch)->asked);
    if (status != ECS_OK) {
        ecs_watch_destroy(*watch);
        *watch = NULL;
    }
    return status;
}

static void drop_index(ecs_watch *watch)
{
    grid_release(watch->group, watch->index);
    watch->index = NULL;
}

static void forget(ecs_watch *watch)
{
    members_clear(watch);
    drop_index(watch);
    dependencies_clear(watch->group, &watch->needs);
    watch->is_bound = false;
}

void ecs_watch_destroy(ecs_watch *watch)
{
    if (!watch)
        return;
    forget(watch);
    release_query(watch->group, watch->asked);
    memory_free(watch->group->allocator, watch, sizeof *watch);
}

static void run_require_steady(query_run *run)
{
    if (run->unsteady)
        run_refuse(run, *run->unsteady,
                   "a query cannot be followed if it uses dt or random(), which change by "
                   "themselves");
}

ecs_status ecs_watch_check(ecs_query *query, const ecs_query_options *options)
{
    query_run run;
    run_begin(&run, query, options);
    run_require_steady(&run);
    return run_end(&run);
}

query_run *update_run(watch_update *update)
{
    query_run *run = &update->run;
    if (update->is_running)
        return run;
    update->is_running = true;
    run_begin(run, &update->watch->asked->query, update->options);
    run->options.explain = NULL;
    run->sorts_rows = true;
    run_require_steady(run);
    return run;
}

bool update_fail(watch_update *update, ecs_status status)
{
    if (update_is_sound(update))
        update->status = world_report(update->watch->group->world, status);
    update->run.is_satisfied = true;
    return false;
}

static bool may_mean_something_else(const ecs_watch *watch)
{
    const ecs_watch_group *group = watch->group;
    const dependencies *needs = &watch->needs;
    for (size_t i = 0; group->has_deletions && i < needs->constants.count; i++) {
        if (!record_is(world_record(group->world, needs->constants.items[i]), RECORD_ALIVE))
            return true;
    }
    return group->has_definitions || (group->has_properties && needs->reads_context) ||
           (group->has_spawns && needs->lacks_entity);
}

/* Looks the query's names up again, and says whether they mean what they did. */
static bool rebind(watch_update *update)
{
    ecs_watch *watch = update->watch;
    dependencies fresh = {0};
    dependencies_find(watch->group, update_run(update), &fresh);
    const ecs_buffer *before = &watch->needs.signature;
    bool is_same = watch->is_bound && update_is_sound(update) &&
                   fresh.signature.size == before->size &&
                   memcmp(fresh.signature.data, before->data, before->size) == 0;
    dependencies_clear(watch->group, &watch->needs);
    watch->needs = fresh;
    watch->is_bound = true;
    return is_same && !(fresh.reads_any_relation && watch->group->has_extensions);
}

static void choose_suspects(watch_update *update)
{
    ecs_watch *watch = update->watch;
    bool has_gap = !watch->is_bound || !group_follows(watch->group, watch->reading);
    if (has_gap)
        members_drop_dead(update);
    bool is_same = !(has_gap || may_mean_something_else(watch)) || rebind(update);
    if (is_same && !has_gap)
        suspects_find(update);
    else
        update->on_everybody = EFFECT_ANY;
}

static void perform(watch_update *update)
{
    const dependencies *needs = &update->watch->needs;
    choose_suspects(update);
    if (update_is_sound(update))
        members_retest(update);
    if (update_is_sound(update))
        members_rebuild(update);
    for (size_t i = 0; i < needs->all.count && update_is_sound(update); i++) {
        if ((needs->all.items[i].on_value & EFFECT_PATCH) &&
            !(update->on_everybody & EFFECT_REBUILD))
            members_patch(update, needs->all.items[i].subject);
    }
}

/* In most ticks most watches are, so this reads nothing beyond the watch itself. */
static bool is_untouched(const ecs_watch *watch)
{
    const ecs_watch_group *group = watch->group;
    return group_follows(group, watch->reading) && group->lives.count == 0 &&
           !(watch->needs.topic_bits & group->touched_bits) && !may_mean_something_else(watch);
}

ecs_status ecs_watch_update(ecs_watch *watch, const ecs_query_options *options,
                            const ecs_watch_visitor *visitor)
{
    ecs_watch_group *group = watch->group;
    watch->steps = 0;
    group_read(group);
    if (watch->is_bound && (watch->reading == group->reading || is_untouched(watch))) {
        watch->reading = group->reading;
        return ECS_OK;
    }

    memory_prefetch(watch->needs.all.items, watch->needs.all.count * sizeof(dependency));
    watch_update update = {watch, options, visitor, &group->scratch};
    group->world->readers++;
    perform(&update);
    group->world->readers--;
    ecs_status status = update.is_running ? run_end(&update.run) : ECS_OK;
    status = update.status != ECS_OK ? update.status : status;
    group_recycle_scratch(group);
    watch->reading = group->reading;
    watch->steps = update.steps + update.run.steps;
    if (status != ECS_OK)
        forget(watch);
    return status;
}

void ecs_watch_row(ecs_watch *watch, ecs_entity entity, const ecs_row_visitor *visitor)
{
    ecs_query_row(&watch->asked->query, entity, visitor);
}

void ecs_watch_prefetch(const ecs_watch *watch)
{
    memory_prefetch(watch, sizeof *watch);
}

size_t ecs_watch_steps(const ecs_watch *watch)
{
    return watch->steps;
}
