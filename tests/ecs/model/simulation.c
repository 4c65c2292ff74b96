/* The shape of a run: transactions that hold writes, defer scopes and more transactions. */
#include "tests/ecs/model/simulation.h"

#include <stdlib.h>
#include <string.h>

#include "ecs/world.h"
#include "tests/ecs/model/check.h"
#include "tests/ecs/model/padding.h"
#include "tests/ecs/model/replica.h"
#include "tests/support/heap.h"
#include "tests/support/inspect.h"

enum {
    DEEPEST_NESTING = 3,
    MOST_DEFERRED = 6,
    MOST_HOOK_WRITES = 5,
    NEIGHBOUR_ENTITIES = 8,
};

typedef struct {
    const scenario *plan;
    coverage *reached;
    rng random;
    test_heap *heap;
    ecs_world *world;
    model expected;
    replica copy;

    model heard; /* the facts, as the hooks have been told them */
    size_t hook_writes_left;
    bool is_in_hook;

    ecs_id_space *space;
    ecs_world *neighbour;
    ecs_entity neighbours[NEIGHBOUR_ENTITIES];
    ecs_entity issued[MODEL_INDEXES]; /* the last handle that each index has had for good */
} simulation;

static void write_once(simulation *s);

static void hear(ecs_world *world, const ecs_change *change, void *context)
{
    simulation *s = context;
    cr_assert_eq(world, s->world);
    replay_fact_change(&s->heard, change);
    if (s->hook_writes_left > 0 && rng_one_in(&s->random, 3)) {
        s->hook_writes_left--;
        s->is_in_hook = true;
        write_once(s);
        s->is_in_hook = false;
    }
}

static void listen_to(simulation *s, uint32_t slot)
{
    const ecs_definition *defined = ecs_definition_find(s->world, slot_names[slot]);
    ecs_hooks hooks = {.on_add = hear, .on_set = hear, .on_remove = hear, .context = s};
    if (defined && s->plan->hooks)
        ASSERT_OK(ecs_hooks_set(s->world, defined->id, &hooks));
}

static void assert_fresh(const simulation *s, ecs_entity entity)
{
    cr_assert_gt(entity, s->issued[index_of(entity)], "a handle was issued again");
}

/* Tries the call with one allocation refused, if the scenario asks for that. */
static outcome perform(simulation *s, operation *op)
{
    if (s->plan->scarce_memory && rng_one_in(&s->random, 2))
        heap_fail_once(s->heap, rng_below(&s->random, 4));
    outcome result = operation_perform(s->world, op);
    cr_assert(heap_recover(s->heap) || result.status != ECS_ERR_NO_MEMORY);
    s->reached->statuses[result.status]++;
    if (op->kind == OP_SPAWN && result.status == ECS_OK)
        assert_fresh(s, op->entity);
    return result;
}

static void write_once(simulation *s)
{
    operation op = operation_choose(&s->random, &s->expected, &s->plan->load);
    outcome actual = perform(s, &op);
    bool is_hook_extending = s->is_in_hook && op.kind == OP_DEFINE && actual.status == ECS_ERR_BUSY;
    if (actual.status == ECS_ERR_NO_MEMORY || is_hook_extending)
        return;
    outcome expected = operation_predict(&s->expected, &op);
    cr_assert_eq(actual.status, expected.status, "operation %d: \"%s\", not \"%s\"", op.kind,
                 ecs_status_text(actual.status), ecs_status_text(expected.status));
    cr_assert(actual.status != ECS_OK || actual.deleted == expected.deleted);

    if (op.kind == OP_DEFINE) {
        listen_to(s, op.parts[0].slot);
        if (op.definition.has_inverse)
            listen_to(s, op.parts[0].slot + RELATION_SLOTS);
    }
}

/* Applies a queued write to the model, as the end of the scope should. */
static ecs_status predict_deferred(model *m, operation op)
{
    if (op.kind == OP_DELETE && !model_is_alive(m, op.other))
        op.other = 0;
    if (op.kind == OP_DELETE && !model_is_alive(m, op.entity)) {
        op.entity = op.other;
        op.other = 0;
    }
    bool names_target = op.kind == OP_RELATE || op.kind == OP_UNRELATE;
    bool names_the_dead = (op.kind != OP_SPAWN && !model_is_alive(m, op.entity)) ||
                          (names_target && !model_is_alive(m, op.other));
    return names_the_dead ? ECS_OK : operation_predict(m, &op).status;
}

static void write_deferred(simulation *s)
{
    model nameable = s->expected; /* the world as it holds still, and the promised spawns */
    model result = s->expected;
    ecs_status status = ECS_OK;

    ecs_defer_begin(s->world);
    for (size_t left = 1 + rng_below(&s->random, MOST_DEFERRED); left > 0; left--) {
        operation op = operation_choose(&s->random, &nameable, &s->plan->load);
        ecs_status queued = perform(s, &op).status;
        if (queued == ECS_ERR_NO_MEMORY)
            continue;
        ASSERT_STATUS(queued, op.kind < OP_DEFINE ? ECS_OK : ECS_ERR_BUSY);
        if (op.kind == OP_SPAWN)
            model_add_entity(&nameable, op.entity, 0);
        if (queued == ECS_OK && status == ECS_OK)
            status = predict_deferred(&result, op);
    }
    cr_assert_eq(ecs_entity_count(s->world), s->expected.entity_count);
    ASSERT_STATUS(ecs_defer_end(s->world), status);
    if (status == ECS_OK)
        s->expected = result;
}

static void write_steps(simulation *s, size_t count, size_t depth);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_NESTING
static void write_and_roll_back(simulation *s, size_t count, size_t depth)
{
    model before = s->expected;
    fingerprint print = fingerprint_of(s->world);
    ecs_transaction transaction = ecs_begin(s->world);
    write_steps(s, count, depth + 1);
    if (rng_one_in(&s->random, 4))
        check_state(s->world, &s->expected);

    heap_fail_after(s->heap, 0);
    ecs_rollback(s->world, transaction);
    heap_recover(s->heap);
    assert_fingerprint(s->world, print);
    s->expected = before;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST_NESTING
static void write_steps(simulation *s, size_t count, size_t depth)
{
    for (size_t step = 0; step < count; step++) {
        size_t inner_count = 1 + rng_below(&s->random, count / 2 + 1);
        size_t choice = rng_below(&s->random, s->plan->most_steps + 10);
        if (choice == 0 && depth < DEEPEST_NESTING) {
            write_and_roll_back(s, inner_count, depth);
        } else if (choice == 1 && depth < DEEPEST_NESTING) {
            ecs_transaction inner = ecs_begin(s->world);
            write_steps(s, inner_count, depth + 1);
            ASSERT_OK(ecs_commit(s->world, inner));
        } else if (choice == 2) {
            write_deferred(s);
        } else {
            write_once(s);
        }
    }
}

static void count_reshapes(simulation *s)
{
    const log_entry_array *entries = &s->world->log.entries;
    for (size_t i = 0; i < entries->count; i++) {
        s->reached->columns_added += entries->items[i].kind == LOG_ADD_COLUMN;
        s->reached->columns_dropped += entries->items[i].kind == LOG_DROP_COLUMN;
    }
}

static void write_and_commit(simulation *s, size_t count)
{
    model before = s->expected;
    ecs_transaction transaction = ecs_begin(s->world);
    write_steps(s, count, 1);

    s->hook_writes_left = rng_below(&s->random, MOST_HOOK_WRITES);
    ASSERT_OK(ecs_hooks_run(s->world));
    s->hook_writes_left = 0;

    count_reshapes(s);
    check_changes(s->world, &before, &s->expected);
    ecs_buffer changes = {0};
    ASSERT_OK(ecs_changes_save(s->world, &changes));
    ASSERT_OK(ecs_commit(s->world, transaction));
    replica_follow(&s->copy, s->world, s->space, &changes);
    ecs_buffer_clear(&changes);
}

/* Spawns or deletes in another world, so that the shared sequence moves on behind our back. */
static void stir_neighbour(simulation *s)
{
    ecs_entity *entity = &s->neighbours[rng_below(&s->random, NEIGHBOUR_ENTITIES)];
    if (*entity) {
        ASSERT_OK(ecs_delete(s->neighbour, *entity, NULL));
        *entity = 0;
        return;
    }
    ASSERT_OK(ecs_spawn(s->neighbour, NULL, entity));
    assert_fresh(s, *entity);
    s->issued[index_of(*entity)] = *entity;
}

static void take_note(simulation *s)
{
    const model *m = &s->expected;
    for (size_t index = 0; index < MODEL_INDEXES; index++) {
        if (!m->living[index])
            continue;
        s->issued[index] = m->living[index];
        size_t relations = 0;
        for (uint32_t slot = 0; slot < RELATION_SLOTS; slot++) {
            const fact *first;
            size_t targets = model_range(m, m->living[index], slot, &first);
            s->reached->most_targets = size_max(s->reached->most_targets, targets);
            relations += targets > 0;
        }
        s->reached->most_relations = size_max(s->reached->most_relations, relations);
        uint32_t place = entity_index_find(&s->world->entities, m->living[index]);
        s->reached->private_tables += world_table_of(s->world, place)->is_private;
    }
}

static void tidy(simulation *s)
{
    fingerprint print = fingerprint_of(s->world);
    if (s->plan->scarce_memory)
        heap_fail_once(s->heap, rng_below(&s->random, 4));
    ecs_world_tidy(s->world);
    heap_recover(s->heap);
    assert_fingerprint(s->world, print);
}

static void run_round(simulation *s)
{
    size_t count = 1 + rng_below(&s->random, s->plan->most_steps);
    if (rng_one_in(&s->random, 8)) {
        write_and_roll_back(s, count, 0);
    } else if (rng_one_in(&s->random, 8) != s->plan->lone_writes) {
        /* Each of these writes is its own transaction, and so is not journalled. */
        for (size_t step = 0; step < count; step++)
            (rng_one_in(&s->random, 8) ? write_deferred : write_once)(s);
        replica_reload(&s->copy, s->world, s->space);
    } else {
        write_and_commit(s, count);
    }
    check_state(s->world, &s->expected);
    check_query(s->world, &s->expected, &s->random);
    check_query(s->copy.world, &s->expected, &s->random);
    if (s->plan->hooks)
        assert_same_facts(&s->heard, &s->expected);
    take_note(s);
    if (rng_one_in(&s->random, 16))
        tidy(s);
    if (s->neighbour)
        stir_neighbour(s);
}

static void define_ballast(simulation *s)
{
    for (uint32_t slot = FIRST_BALLAST_SLOT; slot < MODEL_SLOTS; slot++) {
        operation op = {.kind = OP_DEFINE,
                        .parts = {{.slot = slot}},
                        .part_count = 1,
                        .definition = {slot, slot % 4 == 0, {ECS_I32}}};
        ASSERT_OK(operation_perform(s->world, &op).status);
        operation_predict(&s->expected, &op);
        listen_to(s, slot);
    }
}

void simulate(const scenario *plan, uint64_t seed, coverage *reached)
{
    simulation s = {.plan = plan, .reached = reached, .random = {seed}, .heap = heap_create()};
    ecs_world_options options = {.allocator = &s.heap->allocator};
    if (plan->shared_id_space) {
        ASSERT_OK(ecs_id_space_create(options.allocator, &s.space));
        options.id_space = s.space;
        ASSERT_OK(ecs_world_create(&options, &s.neighbour));
    }
    ASSERT_OK(ecs_world_create(&options, &s.world));
    model_init(&s.expected);
    listen_to(&s, 0);
    if (plan->load.has_ballast)
        define_ballast(&s);
    if (plan->has_padding)
        padding_define(s.world);
    replica_reload(&s.copy, s.world, s.space);

    for (size_t round = 0; round < plan->transactions; round++)
        run_round(&s);

    replica_clear(&s.copy);
    ecs_world_destroy(s.world);
    if (plan->shared_id_space) {
        ecs_world_destroy(s.neighbour);
        ecs_id_space_destroy(s.space);
    }
    heap_destroy(s.heap);
}
