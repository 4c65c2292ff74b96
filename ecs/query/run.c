#include "ecs/query/run.h"

#include "ecs/base/spelling.h"
#include "ecs/query/goal.h"
#include "ecs/query/plan/plan.h"

enum {
    RUN_BYTES_PER_SYNTAX = 16,
    MOST_FIRST_BLOCK = 60 * 1024,
};

const block no_bindings = {.count = 1};

ecs_status query_init(ecs_query *query, ecs_world *world, const ecs_allocator *allocator,
                      const ecs_query_text *text)
{
    query->world = world;
    query->memory.allocator = allocator;
    ecs_status status = syntax_parse(world, &query->memory, text, &query->syntax);
    return status == ECS_ERR_NO_MEMORY ? world_report(world, status) : status;
}

void query_clear(ecs_query *query)
{
    span_cache_destroy(query);
    arena_clear(&query->memory);
}

ecs_status ecs_query_create_with(ecs_world *world, const ecs_query_text *text, ecs_query **query)
{
    *query = memory_zeroed(world->allocator, sizeof **query);
    if (!*query)
        return world_report(world, ECS_ERR_NO_MEMORY);
    ecs_status status = query_init(*query, world, world->allocator, text);
    if (status != ECS_OK) {
        ecs_query_destroy(*query);
        *query = NULL;
    }
    return status;
}

ecs_status ecs_query_create(ecs_world *world, const char *terms, ecs_query **query)
{
    return ecs_query_create_with(world, &(ecs_query_text){.terms = terms}, query);
}

void ecs_query_destroy(ecs_query *query)
{
    if (!query)
        return;
    query_clear(query);
    memory_free(query->world->allocator, query, sizeof *query);
}

bool ecs_query_is_random(const ecs_query *query)
{
    return query->syntax.is_random;
}

bool ecs_query_has_variable(const ecs_query *query, const char *name)
{
    return syntax_find_variable(&query->syntax, name) != 0;
}

bool ecs_query_next_plain_term(const ecs_query *query, const void **cursor, ecs_plain_term *term)
{
    const syntax_term *last = *cursor;
    for (const syntax_term *next = last ? last->next : query->syntax.terms->children; next;
         next = next->next) {
        const syntax_term *inner = next->kind == TERM_OPTIONAL ? next->children : next;
        const syntax_pattern *pattern = inner->kind == TERM_PATTERN ? inner->pattern : NULL;
        if (pattern && pattern->name.text && !pattern->inherited.text && !pattern->argument_count &&
            !pattern->is_transitive) {
            *cursor = next;
            *term = (ecs_plain_term){pattern->name.text, inner != next};
            return true;
        }
    }
    return false;
}

bool run_fail(query_run *run, ecs_status status)
{
    if (run_is_sound(run))
        run->status = status == ECS_ERR_NO_MEMORY ? world_report(run->world, status) : status;
    return false;
}

bool run_exceed_steps(query_run *run)
{
    if (run->steps <= run->world->max_query_steps) {
        run->is_satisfied = true;
        return false;
    }
    return run_is_sound(run) && run_fail(run, world_fail(run->world, ECS_ERR_LIMIT,
                                                         "the query is past the limit of %zu steps",
                                                         run->world->max_query_steps));
}

void *run_alloc(query_run *run, size_t size)
{
    void *bytes = run_is_sound(run) ? arena_alloc(&run->memory, size) : NULL;
    if (!bytes)
        run_fail(run, ECS_ERR_NO_MEMORY);
    return bytes;
}

void *run_zeroed(query_run *run, size_t size)
{
    void *bytes = run_alloc(run, size);
    return bytes ? memset(bytes, 0, size) : NULL;
}

run_store *run_new_store(query_run *run)
{
    run_store *store = run_zeroed(run, sizeof *store);
    if (store) {
        store->next = run->stores;
        run->stores = store;
    }
    return store;
}

void run_empty_store(query_run *run, run_store *store)
{
    const ecs_allocator *allocator = run->world->allocator;
    map_clear(allocator, &store->map);
    ARRAY_CLEAR(allocator, &store->slots);
    slot_set_clear(allocator, &store->seen);
    ARRAY_CLEAR(allocator, &store->bytes);
}

void *run_new_array(query_run *run, size_t count, size_t item_size)
{
    run_store *store = run_new_store(run);
    void *items = store ? run_extend(run, store, count * item_size) : NULL;
    return items ? memset(items, 0, count * item_size) : NULL;
}

map_entry *run_remember(query_run *run, run_store *store, uint64_t key)
{
    if (!run_charge(run, STEPS_PER_REMEMBERED))
        return NULL;
    if (map_reserve(run->world->allocator, &store->map, 1))
        return map_insert(&store->map, key);
    run_fail(run, ECS_ERR_NO_MEMORY);
    return NULL;
}

bool run_add_slot(query_run *run, run_store *store, uint32_t slot)
{
    if (!slot_set_reserve(&run->world->entities, &store->seen))
        return run_fail(run, ECS_ERR_NO_MEMORY);
    return slot_set_add(&store->seen, slot) && run_charge(run, STEPS_PER_REMEMBERED);
}

void *run_extend(query_run *run, run_store *store, size_t size)
{
    if (!run_is_sound(run) || !ARRAY_RESERVE(run->world->allocator, &store->bytes, size)) {
        run_fail(run, ECS_ERR_NO_MEMORY);
        return NULL;
    }
    store->bytes.count += size;
    return store->bytes.items + store->bytes.count - size;
}

page page_of(const query_run *run)
{
    return (page){run->options.offset, run->options.limit ? *run->options.limit : UINT64_MAX};
}

size_t page_take(page *window, size_t count, size_t *skipped)
{
    *skipped = size_min(count, window->to_skip);
    window->to_skip -= *skipped;
    size_t kept = size_min(count - *skipped, window->left);
    window->left -= kept;
    return kept;
}

static void assign_arg(query_run *run, const ecs_arg *arg)
{
    const query_syntax *syntax = &run->query->syntax;
    spelling search = spelling_begin(arg->name);
    for (unsigned i = 0; i < syntax->variable_count; i++) {
        const char *name = syntax->variables[i].name;
        if (name && strcmp(name, arg->name) == 0) {
            run->args[i] = &arg->value;
            return;
        }
        if (name)
            spelling_consider(&search, name);
    }
    run_refuse(run, (text_place){0},
               "the arg \"%.255s\" is not used: the query has no such $variable", arg->name);
    world_suggest(run->world, &search);
}

/* A forgotten arg must not turn into a wildcard. */
static void check_args(query_run *run)
{
    for (size_t i = 0; run_is_sound(run) && i < run->options.arg_count; i++)
        assign_arg(run, &run->options.args[i]);
    const query_syntax *syntax = &run->query->syntax;
    for (unsigned i = 0; i < syntax->variable_count; i++) {
        const syntax_variable *variable = &syntax->variables[i];
        if (variable->name && variable->uses == 1 && !run->args[i])
            run_refuse(run, variable->first_use,
                       "$%.255s has no value and appears only once: give it in args, or write *",
                       variable->name);
    }
}

void run_begin(query_run *run, ecs_query *query, const ecs_query_options *options)
{
    ecs_world *world = query->world;
    arena_prefetch(&query->memory); /* binding follows every pointer of the syntax */
    *run = (query_run){
        .query = query,
        .world = world,
        .options = options ? *options : (ecs_query_options){0},
        .step_limit = world->max_query_steps,
        .memory.allocator = world->allocator,
        .variable_count = query->syntax.variable_count,
    };
    if (query->run)
        run_fail(run, world_fail(world, ECS_ERR_BUSY, "the query is already running"));
    else
        query->run = run;
    world->readers++;

    /* One block that is likely to be enough spares it several small ones. */
    run_alloc(run, size_min(query->memory.used * RUN_BYTES_PER_SYNTAX, MOST_FIRST_BLOCK));
    arena_rewind(&run->memory, 0);

    run->verdicts = run_new_store(run);
    run->ancestors = run_new_store(run);
    run->row_parts = run_new_store(run);
    check_args(run);
    run->root = goal_bind(run, query->syntax.terms);
}

ecs_status run_end(query_run *run)
{
    if (run_is_sound(run) && run->options.explain)
        plan_explain(run, run->plan);
    for (run_store *store = run->stores; store; store = store->next)
        run_empty_store(run, store);
    arena_clear(&run->memory);
    run->world->readers--;
    if (run->query->run == run)
        run->query->run = NULL;
    return run->status;
}
