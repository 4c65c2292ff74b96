/* Sorting more rows than are sorted by comparing them, against a sort that does compare. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "tests/query/ask.h"
#include "tests/support/rng.h"

enum {
    ROWS = 1500,
};

typedef struct {
    ecs_entity handle;
    double keys[2];
} row;

typedef struct {
    const row *next;
    size_t misplaced;
} listener;

static int compare_rows(const void *left, const void *right, void *signs)
{
    const row *a = left;
    const row *b = right;
    for (size_t i = 0; i < COUNT_OF(a->keys); i++) {
        double x = a->keys[i] * ((const double *)signs)[i];
        double y = b->keys[i] * ((const double *)signs)[i];
        if (!isnan(x) != !isnan(y))
            return isnan(x) ? 1 : -1;
        if (x < y || x > y)
            return x < y ? -1 : 1;
    }
    return a->handle < b->handle ? -1 : 1;
}

static bool hear_entities(void *context, const ecs_entity *entities, size_t count)
{
    listener *heard = context;
    for (size_t i = 0; i < count; i++)
        heard->misplaced += entities[i] != heard->next++->handle;
    return true;
}

static double draw(rng *random)
{
    static const double awkward[] = {0,       -0.0,    1, -1, DBL_TRUE_MIN, -DBL_TRUE_MIN,
                                     DBL_MAX, -DBL_MAX};
    return rng_one_in(random, 2) ? awkward[rng_below(random, COUNT_OF(awkward))]
                                 : ldexp((double)rng_next(random) - 0x1p63, -70);
}

/* Some handles are reused and some rows are in other tables, so a scan does not find them in order.
 * Doubling the first key makes infinities. */
static void add_rows(fixture *f, row *rows)
{
    ecs_id keys = define(
        f, (ecs_definition){ECS_COMPONENT, "Keys", FIELDS({"a", ECS_F64, 0}, {"b", ECS_F64, 0})});
    rng random = {1};
    for (row *added = rows; added < rows + ROWS; added++) {
        if (rng_one_in(&random, 4))
            delete_entity(f, spawn(f, NULL));
        *added = (row){spawn(f, NULL), {NAN, NAN}};
        if (rng_one_in(&random, 10))
            continue;
        added->keys[0] = draw(&random);
        added->keys[1] = draw(&random);
        ASSERT_OK(ecs_set(f->world, added->handle, keys, added->keys));
        added->keys[0] *= 2;
        if (rng_one_in(&random, 3))
            ASSERT_OK(ecs_set(f->world, added->handle, f->frozen, NULL));
    }
}

static void assert_order(fixture *f, ecs_query_text text, const row *expected, uint64_t limit)
{
    ecs_query *query;
    listener heard = {expected};
    ASSERT_OK(ecs_query_create_with(f->world, &text, &query));
    ASSERT_OK(ecs_query_each(query, &(ecs_query_options){.limit = &limit}, hear_entities, &heard));
    ecs_query_destroy(query);
    cr_assert_eq((size_t)(heard.next - expected), size_min(limit, ROWS));
    cr_assert_eq(heard.misplaced, 0, "by %s and %s", text.order_by[0], text.order_by[1]);
}

WORLD_TEST(query_order, many_numbers_are_in_order_with_the_missing_last_and_ties_by_handle)
{
    row rows[ROWS];
    add_rows(f, rows);
    for (int falling = 0; falling < 4; falling++) {
        double signs[] = {falling & 1 ? -1 : 1, falling & 2 ? -1 : 1};
        qsort_r(rows, ROWS, sizeof *rows, compare_rows, signs);
        ecs_query_text text = {"", ORDER_BY(falling & 1 ? "Keys.a * 2 desc" : "Keys.a * 2",
                                            falling & 2 ? "Keys.b desc" : "Keys.b")};
        assert_order(f, text, rows, UINT64_MAX);
        assert_order(f, text, rows, ROWS / 5);
    }
}
