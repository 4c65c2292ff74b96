#include "protocol/live/types.h"

#include "protocol/live/format.h"

enum {
    FEWEST_SWEPT = 16,
    MOST_PREFETCHED = 16,
    FIELD_BYTES_PREFETCHED = 128,
};

static bool has_same_fields(const ecs_definition *a, const ecs_definition *b)
{
    for (size_t i = 0; i < a->field_count && a->field_count == b->field_count; i++) {
        if (a->fields[i].type != b->fields[i].type ||
            strcmp(a->fields[i].name, b->fields[i].name) != 0)
            return false;
    }
    return a->field_count == b->field_count;
}

static bool copy_fields(const ecs_allocator *allocator, row_type *type,
                        const ecs_definition *original)
{
    size_t count = original->field_count;
    if (count == 0)
        return true;
    type->fields_size = count * sizeof(ecs_field);
    for (size_t i = 0; i < count; i++)
        type->fields_size += strlen(original->fields[i].name) + 1;
    ecs_field *fields = memory_alloc(allocator, type->fields_size);
    if (!fields)
        return false;
    char *names = (char *)(fields + count);
    for (size_t i = 0; i < count; i++) {
        fields[i] = (ecs_field){names, original->fields[i].type, original->fields[i].offset};
        names = stpcpy(names, original->fields[i].name) + 1;
        type->packed_size += format_width(fields[i].type);
        type->has_text |= format_width(fields[i].type) == 0;
    }
    type->view.fields = fields;
    type->view.field_count = count;
    return true;
}

static void destroy(const row_types *types, row_type *type)
{
    memory_free(types->allocator, (void *)type->view.fields, type->fields_size);
    memory_free_named(types->allocator, type, offsetof(row_type, name));
}

static row_type *add(row_types *types, const ecs_definition *original)
{
    if (!ARRAY_RESERVE(types->allocator, &types->by_number, 1) ||
        !map_reserve(types->allocator, &types->by_name, 1))
        return NULL;
    row_type *type = memory_named(types->allocator, offsetof(row_type, name), original->name);
    if (!type)
        return NULL;
    type->view = (ecs_definition){.name = type->name, .size = original->size};
    if (!copy_fields(types->allocator, type, original)) {
        destroy(types, type);
        return NULL;
    }
    while (types->no_gap_before < types->by_number.count &&
           types->by_number.items[types->no_gap_before])
        types->no_gap_before++;
    type->number = (uint32_t)types->no_gap_before;
    types->by_number.count += type->number == types->by_number.count;
    types->by_number.items[type->number] = type;
    types->count++;
    return type;
}

row_type *types_intern(row_types *types, const ecs_definition *original)
{
    char *name = map_find_name(&types->by_name, original->name);
    row_type *type = name ? CONTAINER_OF(name, row_type, name) : NULL;
    if (!type || (type->checked != types->era && !has_same_fields(&type->view, original))) {
        type = add(types, original);
        if (!type)
            return NULL;
        if (name)
            map_remove_name(&types->by_name, name);
        map_insert_name(&types->by_name, type->name);
    }
    type->checked = types->era;
    return type;
}

void types_prefetch(const row_types *types)
{
    memory_prefetch(types->by_name.entries,
                    size_min(types->by_name.capacity, MOST_PREFETCHED) * sizeof(map_entry));
    for (size_t i = 0; i < size_min(types->by_number.count, MOST_PREFETCHED); i++) {
        const row_type *type = types->by_number.items[i];
        if (type) {
            prefetch_surely(type->name);
            memory_prefetch(type->view.fields, size_min(type->fields_size, FIELD_BYTES_PREFETCHED));
        }
    }
}

void type_announce(row_type *type, ecs_buffer *out)
{
    if (type->is_announced)
        return;
    type->is_announced = true;
    format_tagged(out, OPERATION_TYPE, type->number);
    format_text(out, type->name);
    encode_number(out, type->view.field_count);
    for (size_t i = 0; i < type->view.field_count; i++) {
        format_text(out, type->view.fields[i].name);
        buffer_append_byte(out, (char)type->view.fields[i].type);
    }
}

void types_withdraw(row_types *types)
{
    for (size_t i = 0; i < types->by_number.count; i++) {
        if (types->by_number.items[i])
            types->by_number.items[i]->is_announced = false;
    }
}

void types_unmark(row_types *types)
{
    for (size_t i = 0; i < types->by_number.count; i++) {
        if (types->by_number.items[i])
            types->by_number.items[i]->is_used = false;
    }
}

bool types_need_sweep(const row_types *types)
{
    return types->count > types->count_after_sweep * 2 + FEWEST_SWEPT;
}

void types_sweep(row_types *types)
{
    for (size_t i = 0; i < types->by_number.count; i++) {
        row_type *type = types->by_number.items[i];
        if (!type || type->is_used)
            continue;
        if (map_find_name(&types->by_name, type->name) == type->name)
            map_remove_name(&types->by_name, type->name);
        destroy(types, type);
        types->by_number.items[i] = NULL;
        types->count--;
    }
    types->no_gap_before = 0;
    types->count_after_sweep = types->count;
}

void types_clear(row_types *types)
{
    types_unmark(types);
    types_sweep(types);
    ARRAY_CLEAR(types->allocator, &types->by_number);
    map_clear(types->allocator, &types->by_name);
}
