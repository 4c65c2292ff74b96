#include "protocol/live/change.h"

static void write_present(const change_writer *change, packed_part part)
{
    if (change->binary)
        buffer_append(change->binary, part.start, part.size);
    if (change->json)
        packed_write_json(change->types, part, change->json, change->values);
}

static void write_gone(const change_writer *change, packed_part part)
{
    bool is_component = part.tag == TAG_COMPONENT;
    if (change->binary)
        format_tagged(change->binary, is_component ? TAG_COMPONENT_GONE : TAG_RELATION,
                      part.type->number);
    if (change->binary && !is_component)
        encode_number(change->binary, 0);
    if (change->json)
        (is_component ? row_drop_component : row_open_relation)(change->json, &part.type->view);
}

static bool is_own(packed_part part)
{
    return part.tag == TAG_COMPONENT || part.tag == TAG_RELATION;
}

static int compare_parts(packed_part a, packed_part b)
{
    if (!is_own(a) || !is_own(b))
        return is_own(b) - is_own(a);
    return a.tag != b.tag ? (int)a.tag - (int)b.tag : strcmp(a.type->name, b.type->name);
}

void change_write(const change_writer *change, const packed_row *row, const ecs_buffer *parts)
{
    const row_types *types = change->types;
    const char *before = packed_parts(row);
    const char *after = parts->data;
    packed_part old = packed_next(types, &before);
    packed_part new = packed_next(types, &after);
    while (is_own(old) || is_own(new)) {
        int order = compare_parts(old, new);
        if (order < 0)
            write_gone(change, old);
        else if (order > 0 || old.size != new.size || memcmp(old.start, new.start, new.size) != 0)
            write_present(change, new);
        old = order <= 0 ? packed_next(types, &before) : old;
        new = order >= 0 ? packed_next(types, &after) : new;
    }

    /* The rest is `up`, which is sent whole. */
    size_t size = (size_t)(parts->data + parts->size - new.start);
    size_t old_size = (size_t)(packed_parts(row) + row->size - old.start);
    if (size == old_size && memcmp(old.start, new.start, size) == 0)
        return;
    if (change->binary)
        buffer_append_byte(change->binary, TAG_UP_CLEARED);
    if (change->json)
        row_open_inherited(change->json);
    for (; new.type; new = packed_next(types, &after))
        write_present(change, new);
}
