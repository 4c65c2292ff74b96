#include "ecs/storage/value.h"

#include "ecs/base/hash.h"

typedef struct {
    size_t references;
    char characters[];
} shared_text;

static const struct {
    const char *name;
    size_t size; /* also its alignment */
} types[ECS_TYPE_COUNT] = {
    [ECS_BOOL] = {"bool", 1},
    [ECS_I8] = {"i8", 1},
    [ECS_I16] = {"i16", 2},
    [ECS_I32] = {"i32", 4},
    [ECS_I64] = {"i64", 8},
    [ECS_U8] = {"u8", 1},
    [ECS_U16] = {"u16", 2},
    [ECS_U32] = {"u32", 4},
    [ECS_F32] = {"f32", 4},
    [ECS_F64] = {"f64", 8},
    [ECS_STRING] = {"string", sizeof(char *)},
    [ECS_JSON] = {"json", sizeof(char *)},
};

const any_value zero_value;

const char *ecs_type_name(ecs_type type)
{
    return (unsigned)type < ECS_TYPE_COUNT ? types[type].name : NULL;
}

const char *text_create(const ecs_allocator *allocator, const char *source)
{
    shared_text *text = memory_named(allocator, offsetof(shared_text, characters), source);
    if (!text)
        return NULL;
    text->references = 1;
    return text->characters;
}

SIDE_PATH void text_release(const ecs_allocator *allocator, const char *text)
{
    shared_text *shared = text ? CONTAINER_OF(text, shared_text, characters) : NULL;
    if (shared && --shared->references == 0)
        memory_free_named(allocator, shared, offsetof(shared_text, characters));
}

static const char *text_share(const char *text)
{
    CONTAINER_OF(text, shared_text, characters)->references++;
    return text;
}

static bool is_text(const ecs_field *field)
{
    return field->type == ECS_STRING || field->type == ECS_JSON;
}

size_t field_size(const ecs_field *field)
{
    return types[field->type].size;
}

const ecs_field *fields_find(const ecs_field *fields, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++) {
        if (strcmp(fields[i].name, name) == 0)
            return &fields[i];
    }
    return NULL;
}

static char *field_in(const ecs_field *field, const void *value)
{
    return (char *)value + field->offset;
}

/* Never NULL. */
static const char *text_in(const ecs_field *field, const void *value)
{
    const char *text;
    memcpy(&text, field_in(field, value), sizeof text);
    return text ? text : "";
}

static size_t end_of_fields(const value_layout *layout, size_t field_count)
{
    if (field_count == 0)
        return 0;
    const ecs_field *last = &layout->fields.items[field_count - 1];
    return last->offset + field_size(last);
}

size_t layout_size_at(const value_layout *layout, size_t field_count)
{
    size_t alignment = 1;
    for (size_t i = 0; i < field_count; i++)
        alignment = size_max(alignment, field_size(&layout->fields.items[i]));
    return size_align(end_of_fields(layout, field_count), alignment);
}

static void summarise(value_layout *layout)
{
    size_t number_bytes = 0;
    layout->has_text = false;
    for (size_t i = 0; i < layout->fields.count; i++) {
        const ecs_field *field = &layout->fields.items[i];
        if (is_text(field))
            layout->has_text = true;
        else if (field->type != ECS_BOOL)
            number_bytes += field_size(field);
    }
    layout->size = layout_size_at(layout, layout->fields.count);
    layout->is_plain = number_bytes == layout->size;
}

bool layout_append(const ecs_allocator *allocator, value_layout *layout, const ecs_field *field)
{
    if (!ARRAY_RESERVE(allocator, &layout->fields, 1))
        return false;
    const char *name = text_create(allocator, field->name);
    if (!name)
        return false;
    size_t offset = size_align(end_of_fields(layout, layout->fields.count), field_size(field));
    ARRAY_APPEND(&layout->fields, (ecs_field){name, field->type, (uint32_t)offset});
    summarise(layout);
    return true;
}

void layout_truncate(const ecs_allocator *allocator, value_layout *layout, size_t field_count)
{
    while (layout->fields.count > field_count)
        text_release(allocator, layout->fields.items[--layout->fields.count].name);
    if (field_count == 0)
        ARRAY_CLEAR(allocator, &layout->fields);
    summarise(layout);
}

static bool fill_text(const ecs_allocator *allocator, const ecs_field *field, void *to,
                      const void *from, const void *previous)
{
    const char *text = text_in(field, from);
    if (!*text)
        return true;
    bool is_unchanged = previous && text == text_in(field, previous);
    text = is_unchanged ? text_share(text) : text_create(allocator, text);
    memcpy(field_in(field, to), &text, sizeof text);
    return text != NULL;
}

SIDE_PATH static bool fill_fields(const ecs_allocator *allocator, const value_layout *layout,
                                  void *to, const void *from, const void *previous)
{
    value_move(to, &zero_value, layout->size);
    for (size_t i = 0; i < layout->fields.count; i++) {
        const ecs_field *field = &layout->fields.items[i];
        if (!is_text(field))
            value_move(field_in(field, to), field_in(field, from), field_size(field));
        else if (!fill_text(allocator, field, to, from, previous))
            return false;
    }
    return true;
}

bool value_fill(const ecs_allocator *allocator, const value_layout *layout, void *to,
                const void *from, const void *previous)
{
    if (from && !layout->is_plain)
        return fill_fields(allocator, layout, to, from, previous);
    value_fill_plain(to, from, layout->size);
    return true;
}

void value_release(const ecs_allocator *allocator, const value_layout *layout, size_t field_count,
                   const void *value)
{
    for (size_t i = 0; layout->has_text && i < field_count; i++) {
        const ecs_field *field = &layout->fields.items[i];
        if (is_text(field) && *text_in(field, value))
            text_release(allocator, text_in(field, value));
    }
}

SIDE_PATH void *value_copy_to_arena(arena *memory, const value_layout *layout, const void *value)
{
    void *copy = arena_copy(memory, value, layout->size);
    for (size_t i = 0; copy && layout->has_text && i < layout->fields.count; i++) {
        const ecs_field *field = &layout->fields.items[i];
        if (!is_text(field))
            continue;
        const char *text = text_in(field, value);
        text = arena_copy_text(memory, text, strlen(text));
        if (!text)
            return NULL;
        memcpy(field_in(field, copy), &text, sizeof text);
    }
    return copy;
}

void value_widen(const value_layout *layout, size_t field_count, void *to, const void *from)
{
    size_t kept = end_of_fields(layout, field_count);
    if (kept > 0)
        memmove(to, from, kept);
    memset((char *)to + kept, 0, layout->size - kept);
}

SIDE_PATH static bool field_equal(const ecs_field *field, const void *a, const void *b)
{
    if (!is_text(field))
        return memcmp(field_in(field, a), field_in(field, b), field_size(field)) == 0;
    const char *left = text_in(field, a);
    const char *right = text_in(field, b);
    return left == right || strcmp(left, right) == 0;
}

bool value_equal(const value_layout *layout, const void *a, const void *b)
{
    if (layout->is_plain)
        return memcmp(a, b, layout->size) == 0;
    for (size_t i = 0; i < layout->fields.count; i++) {
        if (!field_equal(&layout->fields.items[i], a, b))
            return false;
    }
    return true;
}

uint64_t value_hash(const value_layout *layout, const void *value, uint64_t seed)
{
    for (size_t i = 0; i < layout->fields.count; i++) {
        const ecs_field *field = &layout->fields.items[i];
        seed = is_text(field) ? hash_text(text_in(field, value), seed)
                              : hash_bytes(field_in(field, value), field_size(field), seed);
    }
    return seed;
}

void value_encode(const value_layout *layout, const void *value, ecs_buffer *out)
{
    if (layout->is_plain) {
        buffer_append(out, value, layout->size);
        return;
    }
    for (size_t i = 0; i < layout->fields.count; i++) {
        const ecs_field *field = &layout->fields.items[i];
        if (is_text(field))
            encode_text(out, text_in(field, value));
        else
            buffer_append(out, field_in(field, value), field_size(field));
    }
}

static void decode_fixed(void *to, size_t size, decoder *in)
{
    const void *bytes = decode_raw(in, size);
    value_move(to, bytes ? bytes : &zero_value, size);
}

void value_decode(const value_layout *layout, void *value, decoder *in)
{
    if (layout->is_plain) {
        decode_fixed(value, layout->size, in);
        return;
    }
    for (size_t i = 0; i < layout->fields.count; i++) {
        const ecs_field *field = &layout->fields.items[i];
        if (is_text(field)) {
            const char *text = decode_name(in);
            memcpy(field_in(field, value), &text, sizeof text);
        } else if (field->type == ECS_BOOL) {
            *field_in(field, value) = (char)decode_number(in, 1);
        } else {
            decode_fixed(field_in(field, value), field_size(field), in);
        }
    }
}
