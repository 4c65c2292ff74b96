#include "tests/ecs/wide.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ALLOCATIONS_EACH = 4,
    BYTES_EACH = 600,
};

ecs_id define_many(fixture *f, size_t count)
{
    ecs_id last = 0;
    for (size_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "C%zu", i);
        last = define(f, (ecs_definition){.name = name, FIELDS({"n", ECS_I32, 0})});
    }
    return last + 1 - (ecs_id)count;
}

ecs_entity spawn_with_many(fixture *f, ecs_id first, size_t count)
{
    ecs_value *values = calloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i].component = first + (ecs_id)i;
    ecs_entity entity;
    insist_ok(ecs_spawn(f->world, &(ecs_spawn_options){NULL, values, count}, &entity));
    free(values);
    return entity;
}

void assert_linear_since(const fixture *f, const test_heap *start, size_t writes)
{
    cr_assert_lt(f->heap->allocations - start->allocations, writes * ALLOCATIONS_EACH);
    cr_assert_lt(f->heap->bytes, start->bytes + writes * BYTES_EACH);
}

static bool count_span(void *context, ecs_span *span)
{
    (void)span;
    ++*(size_t *)context;
    return true;
}

size_t count_spans(ecs_world *world, const char *text)
{
    ecs_query *query;
    size_t spans = 0;
    ASSERT_OK(ecs_query_create(world, text, &query));
    ASSERT_OK(ecs_query_spans(query, NULL, count_span, &spans));
    ecs_query_destroy(query);
    return spans;
}
