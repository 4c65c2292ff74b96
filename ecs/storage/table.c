#include "ecs/storage/table.h"

enum {
    FEWEST_ROWS = 4,
};

SIDE_PATH static bool grow(const ecs_allocator *allocator, table *rows, size_t count)
{
    size_t capacity = size_max(size_max(count, FEWEST_ROWS),
                               rows->capacity + memory_growth(allocator, rows->capacity));
    if (capacity > UINT32_MAX ||
        !column_reserve(allocator, &rows->handles, capacity * sizeof(ecs_entity)) ||
        !column_reserve(allocator, &rows->slots, capacity * sizeof(uint32_t)))
        return false;
    /* Spare room in some columns is harmless, so failing here needs no undo. */
    for (size_t i = 0; i < rows->column_count; i++) {
        table_column *values = &rows->columns[i];
        if (!column_reserve(allocator, &values->cells, capacity * values->component->layout.size))
            return false;
    }
    rows->capacity = (uint32_t)capacity;
    return true;
}

bool table_reserve(const ecs_allocator *allocator, table *rows, size_t extra)
{
    return extra <= rows->capacity - rows->count || grow(allocator, rows, rows->count + extra);
}

SIDE_PATH static void shrink(const ecs_allocator *allocator, table *rows, uint32_t capacity)
{
    rows->capacity = capacity;
    column_trim(allocator, &rows->handles, capacity * sizeof(ecs_entity));
    column_trim(allocator, &rows->slots, capacity * sizeof(uint32_t));
    for (size_t i = 0; i < rows->column_count; i++) {
        table_column *values = &rows->columns[i];
        column_trim(allocator, &values->cells, capacity * values->component->layout.size);
    }
}

void table_trim(const ecs_allocator *allocator, table *rows)
{
    if (table_is_slack(rows))
        shrink(allocator, rows, rows->count * 2);
}

void table_fit(const ecs_allocator *allocator, table *rows)
{
    shrink(allocator, rows, rows->count);
}

void table_clear(const ecs_allocator *allocator, table *rows)
{
    for (size_t i = 0; i < rows->column_count; i++) {
        const table_column *values = &rows->columns[i];
        column_release_values(allocator, &values->cells, rows->count, &values->component->layout);
    }
    rows->count = 0;
    table_fit(allocator, rows);
}

static void seat(const entity_index *index, table *rows, uint32_t row, uint32_t slot,
                 ecs_entity handle)
{
    entity_record *record = record_at(index, slot);
    record->table = rows->id;
    record->row = row;
    table_handles(rows)[row] = handle;
    table_slots(rows)[row] = slot;
}

static void move_row(const entity_index *index, table *rows, uint32_t from, uint32_t to)
{
    seat(index, rows, to, table_slots(rows)[from], table_handles(rows)[from]);
    const table_column *end = rows->columns + rows->column_count;
    for (const table_column *values = rows->columns; values < end; values++) {
        size_t size = values->component->layout.size;
        if (size > 0)
            value_move(values->cells.data + to * size, values->cells.data + from * size, size);
    }
}

void table_insert(const entity_index *index, table *rows, uint32_t row, uint32_t slot)
{
    ECS_ASSERT(row <= rows->count && rows->count < rows->capacity);
    if (row < rows->count)
        move_row(index, rows, row, rows->count);
    seat(index, rows, row, slot, record_at(index, slot)->handle);
    rows->count++;
}

void table_remove(const entity_index *index, table *rows, uint32_t row)
{
    rows->count--;
    if (row < rows->count)
        move_row(index, rows, rows->count, row);
}

/* One pass over the old table's columns both carries the values over and fills their gaps. */
void table_transfer(const entity_index *index, table *from, table *to, uint32_t row, uint32_t slot)
{
    size_t old_row = record_at(index, slot)->row;
    size_t last_row = --from->count;
    table_insert(index, to, row, slot);
    if (old_row < last_row)
        seat(index, from, (uint32_t)old_row, table_slots(from)[last_row],
             table_handles(from)[last_row]);

    const table_column *target = to->columns;
    const table_column *target_end = target + to->column_count;
    const table_column *source_end = from->columns + from->column_count;
    for (const table_column *source = from->columns; source < source_end; source++) {
        size_t size = source->component->layout.size;
        if (size == 0)
            continue;
        char *cells = source->cells.data;
        while (target < target_end && column_id(target) < column_id(source))
            target++;
        if (target < target_end && column_id(target) == column_id(source))
            value_move(target++->cells.data + row * size, cells + old_row * size, size);
        if (old_row < last_row)
            value_move(cells + old_row * size, cells + last_row * size, size);
    }
}
