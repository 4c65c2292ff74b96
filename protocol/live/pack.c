/* Writing and storing packed rows. */
#include "protocol/live/packed.h"

bool packed_store(const ecs_allocator *allocator, packed_row *row, ecs_entity entity,
                  const ecs_buffer *parts)
{
    if (parts->size != row->size) {
        packed_row resized = {.size = (uint32_t)parts->size};
        if (parts->size > INLINE_PARTS) {
            char *block = parts->size <= UINT32_MAX ? memory_alloc(allocator, parts->size) : NULL;
            if (!block)
                return false;
            memcpy(resized.bytes, &block, sizeof block);
        }
        packed_clear(allocator, row);
        *row = resized;
    }
    row->entity = entity;
    memcpy(packed_parts(row), parts->data, parts->size);
    return true;
}

void packed_clear(const ecs_allocator *allocator, packed_row *row)
{
    if (row->size > INLINE_PARTS)
        memory_free(allocator, packed_parts(row), row->size);
    *row = (packed_row){0};
}

typedef struct {
    pack_target to;
    bool lacks_memory;
    size_t depth;
    const ecs_definition *open_lists[ECS_MAX_QUERY_NESTING + 1]; /* by depth; NULL for none */
} packer;

static void pack_value(ecs_buffer *out, const ecs_definition *type, const char *value)
{
    for (size_t i = 0; i < type->field_count; i++) {
        const ecs_field *field = &type->fields[i];
        const void *cell = value + field->offset;
        size_t width = format_width(field->type);
        const char *text = width ? NULL : *(const char *const *)cell;
        if (width)
            buffer_append(out, cell, width);
        else
            format_text(out, text || field->type == ECS_STRING ? text : "null");
    }
}

static void close_list(packer *row)
{
    if (row->open_lists[row->depth])
        encode_number(row->to.out, 0);
    row->open_lists[row->depth] = NULL;
}

static void begin_part(packer *row, part_tag tag, const ecs_definition *original)
{
    close_list(row);
    row_type *type = types_intern(row->to.types, original);
    row->lacks_memory |= !type;
    if (!type)
        return;
    if (row->to.announcements)
        type_announce(type, row->to.announcements);
    format_tagged(row->to.out, tag, type->number);
}

static void pack_component(void *context, const ecs_definition *component, const void *value)
{
    packer *row = context;
    begin_part(row, TAG_COMPONENT, component);
    pack_value(row->to.out, component, value);
}

static void pack_edge(void *context, const ecs_definition *relation, ecs_entity target,
                      const void *value)
{
    packer *row = context;
    if (row->open_lists[row->depth] != relation)
        begin_part(row, TAG_RELATION, relation);
    row->open_lists[row->depth] = relation;
    encode_number(row->to.out, target);
    pack_value(row->to.out, relation, value);
    buffer_append_byte(row->to.out, false);
}

static void pack_inherited(void *context, const ecs_definition *component, ecs_entity ancestor,
                           const void *value)
{
    packer *row = context;
    begin_part(row, TAG_UP, component);
    encode_number(row->to.out, ancestor);
    pack_value(row->to.out, component, value);
}

static void begin_match(void *context, ecs_entity target)
{
    packer *row = context;
    ecs_buffer *out = row->to.out;
    if (!out->failed)
        out->data[out->size - 1] = true; /* the edge has a match after all */
    format_text(out, ecs_name(row->to.world, target));
    row->open_lists[++row->depth] = NULL;
}

static void end_parts(packer *row)
{
    close_list(row);
    buffer_append_byte(row->to.out, TAG_END);
}

static void end_match(void *context)
{
    packer *row = context;
    end_parts(row);
    row->depth--;
}

bool pack_row(const pack_target *to, ecs_watch *watch, ecs_entity entity)
{
    packer row;
    row.to = *to;
    row.lacks_memory = false;
    row.depth = 0;
    row.open_lists[0] = NULL;
    ecs_watch_row(watch, entity,
                  &(ecs_row_visitor){pack_component, pack_edge, &row, pack_inherited, begin_match,
                                     end_match});
    end_parts(&row);
    return !row.lacks_memory;
}
