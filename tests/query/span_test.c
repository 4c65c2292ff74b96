/* Spans: what they hold, and that kept ones are found afresh when they must be. */
#include <stdio.h>
#include <string.h>

#include "tests/query/ask.h"

typedef struct {
    fixture *f;
    ecs_query *query;
    char text[256];
} reader;

static float inherited_x(ecs_inherited above, size_t i)
{
    return ((const position *)above.values)[above.rows[i]].x;
}

/* Adds "name health" for each entity, and ":x" if it inherits a position. */
static bool describe(void *context, ecs_span *span)
{
    reader *in = context;
    const int32_t *health = ecs_span_read(span, in->f->health);
    ecs_inherited above = ecs_span_up(span, in->f->position);
    for (size_t i = 0; i < span->count; i++) {
        char *end = in->text + strlen(in->text);
        end += sprintf(end, "%s%s %d", end > in->text ? "; " : "",
                       ecs_name(in->f->world, span->entities[i]), health ? health[i] : -1);
        if (above.values)
            sprintf(end, ":%g", (double)inherited_x(above, i));
    }
    return true;
}

static reader reader_create(fixture *f, ecs_query_text text)
{
    reader in = {f};
    fixture_populate(f);
    ASSERT_OK(ecs_query_create_with(f->world, &text, &in.query));
    return in;
}

static void assert_spans(reader *in, const char *expected)
{
    in->text[0] = '\0';
    ASSERT_OK(ecs_query_spans(in->query, NULL, describe, in));
    cr_assert_str_eq(in->text, expected, "<%s> and not <%s>", in->text, expected);
}

WORLD_TEST(span, kept_spans_follow_the_entities)
{
    reader in = reader_create(f, QUERY("Health, !Frozen"));
    assert_spans(&in, "pilot 10; bob 20; eve 30");
    set_health(f, named(f, "bob"), 21);
    size_t allocations = f->heap->allocations;
    assert_spans(&in, "pilot 10; bob 21; eve 30");
    cr_assert_eq(f->heap->allocations, allocations, "a new value need not find them afresh");

    ASSERT_OK(ecs_set(f->world, named(f, "eve"), f->frozen, NULL));
    assert_spans(&in, "pilot 10; bob 21");
    ecs_transaction trial = ecs_begin(f->world);
    set_health(f, spawn(f, "dan"), 40);
    assert_spans(&in, "pilot 10; bob 21; dan 40");
    delete_entity(f, named(f, "bob"));
    assert_spans(&in, "pilot 10; dan 40");
    ecs_rollback(f->world, trial);
    assert_spans(&in, "pilot 10; bob 21");
    ASSERT_OK(ecs_world_reset(f->world));
    assert_spans(&in, "");
    ASSERT_OK(ecs_undefine(f->world, f->frozen, NULL));
    ASSERT_STATUS(ecs_query_spans(in.query, NULL, describe, &in), ECS_ERR_BAD_QUERY);
    ecs_query_destroy(in.query);
}

WORLD_TEST(span, comparisons_and_orders_by_value_are_not_kept)
{
    reader in = reader_create(f, QUERY("!(Health.hp < 15), Health"));
    reader sorted = {f};
    ASSERT_OK(
        ecs_query_create_with(f->world, &QUERY("Married", ORDER_BY("Health.hp")), &sorted.query));
    assert_spans(&in, "bob 20; eve 30");
    assert_spans(&sorted, "bob 20; eve 30");
    set_health(f, named(f, "eve"), 1);
    assert_spans(&in, "bob 20");
    assert_spans(&sorted, "eve 1; bob 20");
    ecs_query_destroy(sorted.query);
    ecs_query_destroy(in.query);
}

WORLD_TEST(span, up_and_depth_follow_the_edges)
{
    reader in =
        reader_create(f, QUERY("Health, ?up(ChildOf, Position)", ORDER_BY("depth(ChildOf)")));
    relate(f, named(f, "bob"), ECS_CHILD_OF, named(f, "pilot"));
    assert_spans(&in, "eve 30; pilot 10:1; bob 20:1");
    ASSERT_OK(ecs_set(f->world, named(f, "pilot"), f->position, &(position){5, 0}));
    assert_spans(&in, "eve 30; pilot 10:1; bob 20:5");
    ASSERT_OK(ecs_unrelate_all(f->world, named(f, "pilot"), ECS_CHILD_OF));
    relate(f, named(f, "eve"), ECS_CHILD_OF, named(f, "bob"));
    assert_spans(&in, "pilot 10; bob 20:5; eve 30:5");
    ecs_query_destroy(in.query);
}

WORLD_TEST(span, up_follows_a_column_that_moves)
{
    reader in = reader_create(f, QUERY("Health, up(ChildOf, Position)"));
    ecs_value values[] = {{f->position}, {f->label}};
    assert_spans(&in, "pilot 10:1");
    for (int i = 0; i < 100; i++) {
        ASSERT_OK(ecs_spawn(f->world, &(ecs_spawn_options){NULL, values, 2}, NULL));
        assert_spans(&in, "pilot 10:1");
    }
    ecs_transaction trial = ecs_begin(f->world);
    assert_count(f, QUERY("", SET({"Position.x", "7"})), NULL, 101);
    assert_spans(&in, "pilot 10:7");
    ecs_rollback(f->world, trial);
    assert_spans(&in, "pilot 10:1");
    ecs_query_destroy(in.query);
}

static bool try_the_forbidden(void *context, ecs_span *span)
{
    reader *in = context;
    cr_assert_null(ecs_span_write(span, in->f->label));
    cr_assert_null(ecs_span_write(span, in->f->health));
    cr_assert_null(ecs_span_up(span, in->f->position).values);
    ASSERT_STATUS(ecs_delete(in->f->world, span->entities[0], NULL), ECS_ERR_BUSY);
    ASSERT_STATUS(ecs_query_spans(in->query, NULL, describe, in), ECS_ERR_BUSY);
    return true;
}

WORLD_TEST(span, a_visitor_writes_only_plain_values_that_are_there)
{
    reader in = reader_create(f, QUERY("Label"));
    ASSERT_OK(ecs_query_spans(in.query, NULL, try_the_forbidden, &in));
    ecs_query_destroy(in.query);
}

static bool heal(void *context, ecs_span *span)
{
    int32_t *health = ecs_span_write(span, ((const fixture *)context)->health);
    for (size_t i = 0; health && i < span->count; i++)
        health[i]++;
    return true;
}

WORLD_TEST(span, up_is_found_within_groups)
{
    reader in = reader_create(f, QUERY("Health, (ChildOf, Frozen || up(ChildOf, Position))"));
    assert_spans(&in, "pilot 10:1");
    ecs_query_destroy(in.query);
}

static bool heal_on_the_second_try(void *context, ecs_span *span)
{
    const fixture *f = context;
    ecs_transaction trial = ecs_begin(f->world);
    heal(context, span);
    ecs_rollback(f->world, trial);
    return heal(context, span);
}

WORLD_TEST(span, a_visitor_can_roll_its_own_writes_back)
{
    reader in = reader_create(f, QUERY("Health"));
    ecs_entity last = 0;
    for (int i = 0; i < 40; i++)
        set_health(f, last = spawn(f, NULL), 5);
    ASSERT_OK(ecs_query_spans(in.query, NULL, heal_on_the_second_try, f));
    cr_assert_eq(health_of(f, last), 6);

    ecs_transaction outer = ecs_begin(f->world);
    ASSERT_OK(ecs_query_spans(in.query, NULL, heal_on_the_second_try, f));
    cr_assert_eq(health_of(f, last), 7);
    ecs_rollback(f->world, outer);
    cr_assert_eq(health_of(f, last), 6);
    ecs_query_destroy(in.query);
}

WORLD_TEST(span, a_run_without_memory_changes_nothing)
{
    reader in =
        reader_create(f, QUERY("Health, ?up(ChildOf, Position)", ORDER_BY("depth(ChildOf)")));
    for (int i = 0; i < 40; i++)
        set_health(f, spawn_child(f, NULL, named(f, "ship")), i);
    ecs_transaction write = ecs_begin(f->world);
    uint64_t before = ecs_world_digest(f->world);
    for (size_t allowed = 0;; allowed++) {
        heap_fail_once(f->heap, allowed);
        ecs_status status = ecs_query_spans(in.query, &(ecs_query_options){0}, heal, f);
        heap_recover(f->heap);
        if (status == ECS_OK) {
            cr_assert_gt(allowed, 0, "no allocation was exercised");
            break;
        }
        ASSERT_STATUS(status, ECS_ERR_NO_MEMORY);
        cr_assert_eq(ecs_world_digest(f->world), before, "allocation %zu", allowed);
    }
    assert_answer(f, QUERY("", SELECT("sum(Health.hp)")), NULL, "883");
    ecs_rollback(f->world, write);
    cr_assert_eq(ecs_world_digest(f->world), before);
    ecs_query_destroy(in.query);
}

enum {
    CHAIN_LENGTH = 100,
};

/* A chain of entities in one table, the first at x = 1 and the others at 0. Gives the last. */
static ecs_entity spawn_chain(fixture *f, ecs_entity *first)
{
    ecs_entity last = 0;
    for (int i = 0; i < CHAIN_LENGTH; i++) {
        ecs_entity next = last ? spawn_child(f, NULL, last) : (*first = spawn(f, NULL));
        ASSERT_OK(ecs_set(f->world, next, f->position, &(position){i == 0, 7}));
        last = next;
    }
    return last;
}

static float x_of(const fixture *f, ecs_entity entity)
{
    return ((const position *)ecs_get(f->world, entity, f->position))->x;
}

/* x += the parent's x + 1 */
static bool follow_parents(void *context, ecs_span *span)
{
    const fixture *f = context;
    const void *before;
    position *after = ecs_span_overwrite(span, f->position, &before);
    ecs_inherited above = ecs_span_up(span, f->position);
    for (size_t i = 0; after && i < span->count; i++) {
        position own = ((const position *)before)[i];
        after[i] = (position){own.x + inherited_x(above, i) + 1, own.y};
    }
    return true;
}

static ecs_query *query_chain(fixture *f)
{
    ecs_query *query;
    ASSERT_OK(ecs_query_create_with(
        f->world, &QUERY("Position, up(ChildOf, Position)", ORDER_BY("depth(ChildOf)")), &query));
    return query;
}

static void count_set(void *context, const ecs_change *change)
{
    *(size_t *)context += change->kind == ECS_CHANGE_SET;
}

WORLD_TEST(span, an_overwrite_is_seen_below_reported_and_rolled_back)
{
    ecs_entity first = 0;
    ecs_entity last = spawn_chain(f, &first);
    ASSERT_OK(ecs_set(f->world, spawn(f, "loner"), f->position, &(position){-5, 0}));
    ecs_query *query = query_chain(f);
    uint64_t before = ecs_world_digest(f->world);
    for (int round = 0; round < 3; round++) {
        ecs_transaction trial = ecs_begin(f->world);
        const void *was_at = ecs_get(f->world, last, f->position);
        ASSERT_OK(ecs_query_spans(query, NULL, follow_parents, f));
        cr_assert_neq(ecs_get(f->world, last, f->position), was_at, "the column was copied");
        cr_assert_eq(x_of(f, last), CHAIN_LENGTH);
        ASSERT_OK(ecs_query_spans(query, NULL, follow_parents, f));
        cr_assert_eq(x_of(f, last), 5149);
        cr_assert_eq(x_of(f, first), 1);
        cr_assert_eq(x_of(f, named(f, "loner")), -5);
        size_t sets = 0;
        ASSERT_OK(ecs_changes_visit(f->world, count_set, &sets));
        cr_assert_eq(sets, CHAIN_LENGTH - 1);
        ecs_rollback(f->world, trial);
        cr_assert_eq(ecs_world_digest(f->world), before);
    }
    ASSERT_OK(ecs_query_spans(query, NULL, follow_parents, f));
    cr_assert_eq(x_of(f, last), CHAIN_LENGTH);
    ecs_query_destroy(query);
}

WORLD_TEST(span, an_overwrite_without_memory_changes_nothing)
{
    ecs_entity first;
    ecs_entity last = spawn_chain(f, &first);
    ecs_query *query = query_chain(f);
    ecs_transaction write = ecs_begin(f->world);
    uint64_t before = ecs_world_digest(f->world);
    for (size_t allowed = 0;; allowed++) {
        heap_fail_once(f->heap, allowed);
        ecs_status status = ecs_query_spans(query, &(ecs_query_options){0}, follow_parents, f);
        heap_recover(f->heap);
        if (status == ECS_OK) {
            cr_assert_gt(allowed, 0, "no allocation was exercised");
            break;
        }
        ASSERT_STATUS(status, ECS_ERR_NO_MEMORY);
        cr_assert_eq(ecs_world_digest(f->world), before, "allocation %zu", allowed);
    }
    cr_assert_eq(x_of(f, last), CHAIN_LENGTH);
    ASSERT_OK(ecs_commit(f->world, write));
    ecs_query_destroy(query);
}

/* Writes through a pointer that it took before an inner run overwrote the same column. */
static bool write_around_a_run(void *context, ecs_span *span)
{
    reader *in = context;
    position *own = ecs_span_write(span, in->f->position);
    ASSERT_OK(ecs_query_spans(in->query, NULL, follow_parents, in->f));
    cr_assert_eq(ecs_span_overwrite(span, in->f->position, NULL), own);
    for (size_t i = 0; i < span->count; i++)
        own[i].x *= 2;
    return true;
}

WORLD_TEST(span, a_column_stays_put_while_a_visitor_may_write_to_it)
{
    ecs_entity first;
    ecs_entity last = spawn_chain(f, &first);
    reader inner = {f, query_chain(f)};
    ecs_query *outer;
    ASSERT_OK(ecs_query_create(f->world, "Position", &outer));
    ecs_transaction trial = ecs_begin(f->world);
    ASSERT_OK(ecs_query_spans(outer, NULL, write_around_a_run, &inner));
    cr_assert_eq(x_of(f, last), 2 * CHAIN_LENGTH);
    ecs_rollback(f->world, trial);
    cr_assert_eq(x_of(f, last), 0);
    ecs_query_destroy(outer);
    ecs_query_destroy(inner.query);
}

/* Writes through a pointer that it took in a transaction of its own. */
static bool write_after_a_commit(void *context, ecs_span *span)
{
    const fixture *f = context;
    ecs_transaction part = ecs_begin(f->world);
    position *own = ecs_span_write(span, f->position);
    ASSERT_OK(ecs_commit(f->world, part));
    cr_assert_eq(ecs_span_overwrite(span, f->position, NULL), own);
    for (size_t i = 0; i < span->count; i++)
        own[i] = (position){3, 4};
    return true;
}

WORLD_TEST(span, a_column_stays_put_after_a_write_in_the_visitors_own_transaction)
{
    ecs_entity first;
    ecs_entity last = spawn_chain(f, &first);
    ecs_query *query = query_chain(f);
    uint64_t before = ecs_world_digest(f->world);
    ecs_transaction trial = ecs_begin(f->world);
    ASSERT_OK(ecs_query_spans(query, NULL, write_after_a_commit, f));
    cr_assert_eq(x_of(f, last), 3);
    ecs_rollback(f->world, trial);
    cr_assert_eq(ecs_world_digest(f->world), before);
    ecs_query_destroy(query);
}

WORLD_TEST(span, up_is_kept_when_an_update_swaps_a_column)
{
    reader in = reader_create(f, QUERY("Health, ?up(ChildOf, Position)"));
    ecs_value values[] = {{f->position}, {f->label}};
    for (int i = 0; i < 100; i++)
        ASSERT_OK(ecs_spawn(f->world, &(ecs_spawn_options){NULL, values, 2}, NULL));
    assert_spans(&in, "pilot 10:1; bob 20; eve 30");
    const char *expected[] = {"pilot 10:2; bob 20; eve 30", "pilot 10:3; bob 20; eve 30",
                              "pilot 10:4; bob 20; eve 30"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_count(f, QUERY("", SET({"Position.x", "Position.x + 1"})), NULL, 101);
        size_t allocations = f->heap->allocations;
        assert_spans(&in, expected[i]);
        cr_assert_eq(f->heap->allocations, allocations, "the spans were found afresh");
    }
    ecs_query_destroy(in.query);
}
