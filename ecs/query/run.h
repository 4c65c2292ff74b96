/* One run of a query: bind its names, plan, then push blocks of bindings through the plan's steps.
 *
 * Everything that a run makes lives in its arena. Failure is sticky: after the first, allocation
 * gives NULL and steps do nothing. Whatever recurses here follows the query's text, whose size and
 * nesting are limited, and never the world's data. */
#ifndef ECS_QUERY_RUN_H
#define ECS_QUERY_RUN_H

#include "ecs/query/slot_set.h"
#include "ecs/query/syntax/syntax.h"

enum {
    BLOCK_ROWS = 256,
    ORIGIN = VARIABLE_SLOTS - 1, /* a column that leads a subplan's rows back to its input's */
    NO_VARIABLE = VARIABLE_SLOTS,
    STEPS_PER_REMEMBERED = 4, /* so that the limit on steps also bounds memory */
};

typedef struct goal goal;
typedef struct step step;
typedef struct expression expression;
typedef struct span_cache span_cache;
typedef struct query_run query_run;

/* Bindings, as a column of slots for each variable. One that ? or || left unbound is NO_SLOT. */
typedef struct {
    size_t count;
    const uint32_t *columns[VARIABLE_SLOTS];

    /* If set, the column of `scanned_variable` is of this table's rows: those in `picked_rows`, or
     * if that is NULL, all from `first_row` on. */
    const table *rows;
    const uint32_t *picked_rows;
    uint32_t first_row;
    unsigned scanned_variable;
} block;

/* One row, with nothing bound. */
extern const block no_bindings;

/* The table that all of a variable's entities are known to be in, or NULL. */
static inline const table *block_table_of(const block *bindings, unsigned variable)
{
    return bindings->rows && bindings->scanned_variable == variable ? bindings->rows : NULL;
}

/* Whether they are also side by side. */
static inline bool block_is_dense(const block *bindings, unsigned variable)
{
    return block_table_of(bindings, variable) && !bindings->picked_rows;
}

static inline uint32_t block_row(const block *bindings, size_t position)
{
    return bindings->picked_rows ? bindings->picked_rows[position]
                                 : bindings->first_row + (uint32_t)position;
}

/* Where an entity is wanted: a variable, or else a constant slot, or else (NO_SLOT) any. */
typedef struct {
    unsigned variable;
    uint32_t slot;
} operand;

#define ANY_OPERAND ((operand){NO_VARIABLE, NO_SLOT})

static inline bool operand_is_any(operand end)
{
    return end.variable == NO_VARIABLE && end.slot == NO_SLOT;
}

static inline bool operand_equals(operand a, operand b)
{
    return a.variable == b.variable && a.slot == b.slot;
}

static inline variable_set operand_variables(operand end)
{
    return end.variable == NO_VARIABLE ? 0 : variable_bit(end.variable);
}

static inline uint32_t operand_slot(operand end, const block *bindings, size_t row)
{
    return end.variable == NO_VARIABLE ? end.slot : bindings->columns[end.variable][row];
}

struct ecs_query {
    ecs_world *world;
    arena memory;
    query_run *run; /* while it is running */
    span_cache *spans;
    bool is_visiting_spans;
    query_syntax syntax;
};

/* Memory that may grow with the data, and so is not the arena's. It is freed with the run. */
typedef struct run_store {
    struct run_store *next;
    hash_map map;
    u32_array slots;
    slot_set seen;
    ARRAY(char) bytes;
} run_store;

struct query_run {
    ecs_query *query;
    ecs_world *world;
    ecs_query_options options;
    ecs_status status;
    bool is_selecting;   /* its results are bindings, and not entities */
    bool is_satisfied;   /* whoever receives the results wants no more */
    bool changes_values; /* as it goes, and so forgets its verdicts */
    bool sorts_rows;     /* as ecs_watch_row() promises */
    size_t steps;
    size_t step_limit;   /* if that is below the world's, passing it only satisfies the run */
    size_t steps_roamed; /* see plan/search.c */
    size_t empty_tables; /* that scans have passed over; see plan/generate.c */
    arena memory;
    run_store *stores;

    /* What binding met that the goals do not show. */
    bool lacks_entity;
    bool reads_context;
    const text_place *unsteady; /* a dt or a random() */

    const ecs_scalar *args[ECS_MAX_QUERY_VARIABLES]; /* by variable; NULL if it has none */
    unsigned variable_count;
    goal *root;
    step *plan;
    expression *aggregates;
    uint32_t step_count;

    run_store *verdicts;  /* what subplans found for an entity, for as long as no value changes */
    run_store *ancestors; /* what up() found */
    run_store *row_parts;
    const struct row_shape *row_shape; /* once a row has been asked for */

    void (*deliver)(query_run *run, const block *bindings);
    void *receiver;
};

/* Parses into a zeroed query, whose syntax is to come from `allocator`. Whatever comes of it,
 * query_clear() frees that. */
ECS_NODISCARD ecs_status query_init(ecs_query *query, ecs_world *world,
                                    const ecs_allocator *allocator, const ecs_query_text *text);
void query_clear(ecs_query *query);

/* Checks the args and binds the terms. End the run whatever comes of it. */
void run_begin(query_run *run, ecs_query *query, const ecs_query_options *options);
ECS_NODISCARD ecs_status run_end(query_run *run);

static inline bool run_is_sound(const query_run *run)
{
    return run->status == ECS_OK;
}

static inline bool run_goes_on(const query_run *run)
{
    return run->status == ECS_OK && !run->is_satisfied;
}

/* Keeps the first failure, which the world's error already describes. Gives false. */
bool run_fail(query_run *run, ecs_status status);

/* Fails with ECS_ERR_BAD_QUERY, unless the run has failed already. */
#define run_refuse(run, at, ...)                                                                   \
    (run_is_sound(run) ? syntax_set_error((run)->world, at, __VA_ARGS__) : (void)0,                \
     run_fail(run, ECS_ERR_BAD_QUERY))

bool run_exceed_steps(query_run *run);

/* Counts work against the limit, and says whether the run goes on. */
static inline bool run_charge(query_run *run, size_t steps)
{
    run->steps += steps;
    return run->steps <= run->step_limit ? run_goes_on(run) : run_exceed_steps(run);
}

/* These give NULL on failure. All but run_alloc() zero what they give. An array is not taken from
 * the arena, so it may be as large as the data. */
void *run_alloc(query_run *run, size_t size);
void *run_zeroed(query_run *run, size_t size);
run_store *run_new_store(query_run *run);
void *run_new_array(query_run *run, size_t count, size_t item_size);

void run_empty_store(query_run *run, run_store *store);

/* Adds an entry to a store's map, or gives NULL on failure. */
map_entry *run_remember(query_run *run, run_store *store, uint64_t key);

/* Adds to what a store has seen. Gives false if it had this one, or on failure. */
bool run_add_slot(query_run *run, run_store *store, uint32_t slot);

/* Appends to one of the stores' arrays, or gives false on failure. */
static inline bool run_push(query_run *run, u32_array *array, uint32_t item)
{
    return ARRAY_PUSH(run->world->allocator, array, item) || run_fail(run, ECS_ERR_NO_MEMORY);
}

/* Room for `size` more bytes at the end of a store's, which may move; or NULL on failure. */
void *run_extend(query_run *run, run_store *store, size_t size);

/* Applies the offset and limit to some results. Gives how many to keep, after `skipped`. */
typedef struct {
    uint64_t to_skip;
    uint64_t left;
} page;

page page_of(const query_run *run);
size_t page_take(page *window, size_t count, size_t *skipped);

void span_cache_destroy(ecs_query *query);

#endif
