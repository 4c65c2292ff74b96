#include "ecs/storage/column.h"

static bool resize(const ecs_allocator *allocator, column *cells, size_t bytes)
{
    char *data = memory_resize(allocator, cells->data, cells->allocated, bytes);
    if (data)
        *cells = (column){data, bytes};
    return data != NULL;
}

bool column_reserve(const ecs_allocator *allocator, column *cells, size_t bytes)
{
    return bytes <= cells->allocated || resize(allocator, cells, bytes);
}

void column_trim(const ecs_allocator *allocator, column *cells, size_t bytes)
{
    if (bytes == 0) {
        memory_free(allocator, cells->data, cells->allocated);
        *cells = (column){0};
    } else if (bytes < cells->allocated) {
        resize(allocator, cells, bytes); /* staying large is harmless */
    }
}

void column_widen(column *cells, size_t count, const value_layout *layout, size_t field_count)
{
    size_t narrow = layout_size_at(layout, field_count);
    for (size_t row = count; row-- > 0;)
        value_widen(layout, field_count, cells->data + row * layout->size,
                    cells->data + row * narrow);
}

void column_narrow(column *cells, size_t count, const value_layout *layout, size_t field_count)
{
    size_t narrow = layout_size_at(layout, field_count);
    for (size_t row = 1; row < count; row++)
        memmove(cells->data + row * narrow, cells->data + row * layout->size, narrow);
}

void column_release_values(const ecs_allocator *allocator, const column *cells, size_t count,
                           const value_layout *layout)
{
    for (size_t row = 0; layout->has_text && row < count; row++)
        value_release(allocator, layout, layout->fields.count,
                      column_cell(cells, layout->size, row));
}
