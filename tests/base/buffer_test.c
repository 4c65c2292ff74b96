/* The byte buffer: appends that stand or fall together. */
#include "ecs/base/buffer.h"

#include <criterion/criterion.h>

#include "tests/support/heap.h"

static void assert_holds(const ecs_buffer *buffer, const char *text)
{
    cr_assert_eq(buffer->size, strlen(text));
    cr_assert(buffer->data && memcmp(buffer->data, text, buffer->size) == 0);
}

Test(buffer, bytes_join_at_the_back_and_leave_at_the_front)
{
    ecs_buffer buffer = {0};
    buffer_append_text(&buffer, "one two");
    buffer_append(&buffer, NULL, 0);
    buffer_append_byte(&buffer, '!');
    buffer_drop_front(&buffer, 4);
    assert_holds(&buffer, "two!");
    ecs_buffer_clear(&buffer);
}

Test(buffer, the_limit_can_be_reached_but_not_passed)
{
    ecs_buffer buffer = {.limit = 4};
    buffer_append_text(&buffer, "four");
    cr_assert_not(buffer.failed);
    buffer_append_byte(&buffer, '!');
    cr_assert(buffer.failed);
    assert_holds(&buffer, "four");
    ecs_buffer_clear(&buffer);
}

Test(buffer, settling_takes_back_a_run_that_failed)
{
    test_heap *heap = heap_create();
    ecs_buffer buffer = {.allocator = &heap->allocator};
    buffer_append_text(&buffer, "kept");
    cr_assert(buffer_settle(&buffer, 0));

    heap_fail_after(heap, 0);
    buffer_append_text(&buffer, "fits");
    cr_assert_null(buffer_reserve(&buffer, 1000));
    cr_assert_not(buffer_settle(&buffer, 4));
    cr_assert_not(buffer.failed);
    assert_holds(&buffer, "kept");
    ecs_buffer_clear(&buffer);
    heap_destroy(heap);
}

Test(buffer, taking_moves_the_bytes_and_leaves_the_settings)
{
    ecs_buffer buffer = {.limit = 100};
    buffer_append_text(&buffer, "moved");
    ecs_buffer taken = buffer_take(&buffer);
    assert_holds(&taken, "moved");
    cr_assert(buffer.data == NULL && buffer.size == 0 && buffer.limit == 100);
    ecs_buffer_clear(&taken);
}
