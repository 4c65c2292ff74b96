/* Reading packed rows. They are our own bytes, so nothing here checks them. */
#include "protocol/live/packed.h"

typedef struct {
    const row_types *types;
    decoder in;
    const ecs_row_visitor *visitor; /* NULL to pass over everything */
    arena *memory;
    bool lacks_memory;
} unpacker;

static unpacker unpacker_at(const row_types *types, const char *start)
{
    return (unpacker){types, {start, PTRDIFF_MAX}};
}

static uint64_t read_number(unpacker *row)
{
    return decode_number(&row->in, UINT64_MAX);
}

/* Gives the value as the world lays it out, or NULL if it is not to be visited. */
static const void *read_value(unpacker *row, const row_type *type)
{
    char *value = row->visitor ? arena_alloc(row->memory, type->view.size) : NULL;
    if (!row->visitor && !type->has_text) {
        decode_raw(&row->in, type->packed_size);
        return NULL;
    }
    row->lacks_memory |= row->visitor && !value;
    for (size_t i = 0; i < type->view.field_count; i++) {
        const ecs_field *field = &type->view.fields[i];
        size_t width = format_width(field->type);
        size_t size = width ? width : read_number(row);
        const char *bytes = decode_raw(&row->in, size);
        const char *text = value && !width ? arena_copy_text(row->memory, bytes, size) : NULL;
        row->lacks_memory |= value && !width && !text;
        if (value)
            memcpy(value + field->offset, width ? bytes : (const char *)&text,
                   width ? width : sizeof text);
    }
    return value;
}

// NOLINTBEGIN(misc-no-recursion): no deeper than a query nests

static packed_part read_part(unpacker *row);

static void read_match(unpacker *row, ecs_entity target, bool is_visited)
{
    const ecs_row_visitor *visitor = row->visitor;
    decode_raw(&row->in, read_number(row)); /* a visitor asks the world for the name */
    if (is_visited)
        visitor->enter_match(visitor->context, target);
    while (read_part(row).type)
        continue;
    if (is_visited)
        visitor->leave_match(visitor->context);
}

static void read_edges(unpacker *row, const row_type *relation)
{
    for (ecs_entity target; (target = read_number(row));) {
        size_t mark = row->memory ? row->memory->used : 0;
        const void *value = read_value(row, relation);
        if (value) {
            row->visitor->edge(row->visitor->context, &relation->view, target, value);
            arena_rewind(row->memory, mark);
        }
        if (read_number(row))
            read_match(row, target, value != NULL);
    }
}

static packed_part read_part(unpacker *row)
{
    packed_part part = {.start = row->in.at};
    part.tag = (part_tag)read_number(row);
    if (part.tag == TAG_END)
        return part;
    part.type = row->types->by_number.items[read_number(row)];
    part.type->is_used = true;
    const ecs_row_visitor *visitor = row->visitor;
    if (part.tag == TAG_RELATION) {
        read_edges(row, part.type);
    } else {
        ecs_entity ancestor = part.tag == TAG_UP ? read_number(row) : 0;
        const void *value = read_value(row, part.type);
        if (value && ancestor)
            visitor->up(visitor->context, &part.type->view, ancestor, value);
        else if (value)
            visitor->component(visitor->context, &part.type->view, value);
    }
    part.size = (size_t)(row->in.at - part.start);
    return part;
}

// NOLINTEND(misc-no-recursion)

packed_part packed_next(const row_types *types, const char **cursor)
{
    unpacker row = unpacker_at(types, *cursor);
    packed_part part = read_part(&row);
    *cursor += part.size;
    return part;
}

void packed_write_json(const row_types *types, packed_part part, row_writer *json, arena *memory)
{
    size_t mark = memory->used;
    unpacker row = unpacker_at(types, part.start);
    row.visitor = &json->visitor;
    row.memory = memory;
    read_part(&row);
    arena_rewind(memory, mark);
    json->out->failed |= row.lacks_memory;
}

packed_part packed_find(const row_types *types, const packed_row *row, const row_type *component)
{
    for (const char *cursor = packed_parts(row); *cursor == TAG_COMPONENT;) {
        packed_part part = packed_next(types, &cursor);
        if (part.type == component)
            return part;
    }
    return (packed_part){TAG_END};
}
