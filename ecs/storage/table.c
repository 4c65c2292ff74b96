#include "ecs/storage/table.h"

enum {
    FEWEST_ROWS = 4,
    MOST_BYTES_LEAPT_TO = 32 << 20,
};

table_column *table_start_column(table *rows, definition *component)
{
    ECS_ASSERT(rows->column_count < rows->column_capacity);
    table_column *values = &rows->columns[rows->column_count++];
    *values = (table_column){.id = component->view.id, .component = component, .owner = rows};
    list_init(&values->siblings);
    column_follow_layout(values);
    return values;
}

void table_start_index(table *rows)
{
    if (table_is_wide(rows))
        key_index_init(table_index(rows), table_keys(rows), rows->column_count,
                       rows->column_capacity);
}

HOT_PATH table_column *table_nth_indexed(const table *rows, size_t nth)
{
    const uint32_t *order = key_index_order(table_index(rows), table_keys(rows));
    return (table_column *)&rows->columns[order[nth]];
}

HOT_PATH table_column *table_find_indexed(const table *rows, ecs_id component)
{
    uint32_t position = key_index_find(table_index(rows), table_keys(rows), component);
    return position == NO_ITEM ? NULL : (table_column *)&rows->columns[position];
}

static size_t row_size(const table *rows)
{
    size_t size = sizeof(ecs_entity) + sizeof(uint32_t);
    for (size_t i = 0; i < rows->column_count; i++)
        size += rows->columns[i].size;
    return size;
}

/* A large table at most doubles. A column that is overwritten is allocated anew each time, and
 * malloc() keeps the pages of smaller blocks only. */
static size_t next_capacity(const ecs_allocator *allocator, const table *rows)
{
    size_t capacity = rows->capacity;
    size_t most = size_max(2 * capacity, MOST_BYTES_LEAPT_TO / row_size(rows));
    return size_min(capacity + memory_growth(allocator, capacity), most);
}

SIDE_PATH static bool grow(const ecs_allocator *allocator, table *rows, size_t count)
{
    size_t capacity = size_max(size_max(count, FEWEST_ROWS), next_capacity(allocator, rows));
    if (capacity > UINT32_MAX ||
        !column_reserve(allocator, &rows->handles, capacity * sizeof(ecs_entity)) ||
        !column_reserve(allocator, &rows->slots, capacity * sizeof(uint32_t)))
        return false;
    /* Spare room in some columns is harmless, so failing here needs no undo. */
    for (size_t i = 0; i < rows->column_count; i++) {
        table_column *values = &rows->columns[i];
        if (!column_reserve(allocator, &values->cells, capacity * values->size))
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
        column_trim(allocator, &values->cells, capacity * values->size);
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
    record->table = rows->id & MOST_TABLE_ID;
    record->row = row;
    table_handles(rows)[row] = handle;
    table_slots(rows)[row] = slot;
}

static void move_row(const entity_index *index, table *rows, uint32_t from, uint32_t to)
{
    seat(index, rows, to, table_slots(rows)[from], table_handles(rows)[from]);
    const table_column *end = rows->columns + rows->column_count;
    for (const table_column *values = rows->columns; values < end; values++) {
        size_t size = values->size;
        if (size > 0)
            value_move(values->cells.data + to * size, values->cells.data + from * size, size);
    }
}

void table_append(const entity_index *index, table *rows, uint32_t slot, ecs_entity handle)
{
    uint32_t row = rows->count++;
    column_prefetch_room(&table_handles(rows)[row]);
    column_prefetch_room(&table_slots(rows)[row]);
    seat(index, rows, row, slot, handle);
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

/* The rows that one entity's move involves. */
typedef struct {
    size_t from;
    size_t last; /* of the table that it leaves, which fills the gap */
    size_t to;
} row_move;

/* Gives the entity's row to the last one, whose values have yet to follow. */
static row_move depart(const entity_index *index, table *from, uint32_t slot, uint32_t new_row)
{
    uint32_t row = record_at(index, slot)->row;
    uint32_t last = --from->count;
    seat(index, from, row, table_slots(from)[last], table_handles(from)[last]);
    return (row_move){row, last, new_row};
}

ALWAYS_INLINE void carry_sized(const table_column *source, const table_column *target,
                               row_move move, size_t size)
{
    char *cells = source->cells.data;
    if (target) {
        char *cell = target->cells.data + move.to * size;
        column_prefetch_room(cell);
        memcpy(cell, cells + move.from * size, size);
    }
    memmove(cells + move.from * size, cells + move.last * size, size);
}

/* Carries a value over, unless `target` is NULL, and fills its gap. */
ALWAYS_INLINE void carry(const table_column *source, const table_column *target, row_move move)
{
    if (LIKELY(source->size == 8))
        carry_sized(source, target, move, 8);
    else if (source->size == 4)
        carry_sized(source, target, move, 4);
    else if (source->size > 0)
        carry_sized(source, target, move, source->size);
}

void table_transfer(const entity_index *index, table *from, table *to, uint32_t row, uint32_t slot)
{
    row_move move = depart(index, from, slot, row);
    table_insert(index, to, row, slot);
    for (size_t i = 0; i < from->column_count; i++) {
        const table_column *source = &from->columns[i];
        carry(source, table_find_column(to, column_id(source)), move);
    }
}

static row_move reseat_at_end(const entity_index *index, table *from, table *to, uint32_t slot)
{
    row_move move = depart(index, from, slot, to->count);
    table_append(index, to, slot, record_at(index, slot)->handle);
    return move;
}

void table_step_up(const entity_index *index, table *from, table *to, uint32_t slot,
                   const table_column *gained)
{
    row_move move = reseat_at_end(index, from, to, slot);
    const table_column *source = from->columns;
    const table_column *end = to->columns + to->column_count;
    for (const table_column *target = to->columns; target < end; target++) {
        if (target != gained)
            carry(source++, target, move);
    }
}

void table_step_down(const entity_index *index, table *from, table *to, uint32_t slot,
                     const table_column *lost)
{
    row_move move = reseat_at_end(index, from, to, slot);
    const table_column *source = from->columns;
    const table_column *end = to->columns + to->column_count;
    for (const table_column *target = to->columns; target < end; target++) {
        source += source == lost;
        carry(source++, target, move);
    }
    carry(lost, NULL, move);
}
