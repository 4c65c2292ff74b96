/* Values of components and edges: their layout, and the texts that they own.
 *
 * A stored value holds one reference to each of its texts, and never an empty text. Moving its
 * bytes moves those references. A layout only ever gains fields at its end, so a value that was
 * saved with fewer fields is a prefix of today's. */
#ifndef ECS_STORAGE_VALUE_H
#define ECS_STORAGE_VALUE_H

#include "ecs/base/arena.h"
#include "ecs/base/array.h"
#include "ecs/base/codec.h"

enum {
    LARGEST_VALUE = ECS_MAX_FIELDS * 8,
};

typedef struct {
    _Alignas(8) char bytes[LARGEST_VALUE];
} any_value;

typedef struct {
    ARRAY(ecs_field) fields;
    size_t size;
    bool has_text;
    bool is_plain; /* all numbers, and no padding: any bytes are a value, and equal ones match */
} value_layout;

extern const any_value zero_value;

size_t field_size(const ecs_field *field);

/* The field with this name, or NULL. */
const ecs_field *fields_find(const ecs_field *fields, size_t count, const char *name);

/* Copies the field's name, and places the field after the others. */
ECS_NODISCARD bool layout_append(const ecs_allocator *allocator, value_layout *layout,
                                 const ecs_field *field);

/* Keeps the first `field_count` fields. At zero the layout holds no memory. */
void layout_truncate(const ecs_allocator *allocator, value_layout *layout, size_t field_count);

/* The size that a value had when the layout had only `field_count` fields. */
size_t layout_size_at(const value_layout *layout, size_t field_count);

/* Fills `to`, which owns nothing, from a caller's value or with zeroes if that is NULL. Texts that
 * are those of the stored value `previous`, if there is one, are shared rather than copied. After
 * a failure `to` is still fit to release. */
ECS_NODISCARD bool value_fill(const ecs_allocator *allocator, const value_layout *layout, void *to,
                              const void *from, const void *previous);
void value_release(const ecs_allocator *allocator, const value_layout *layout, size_t field_count,
                   const void *value);

/* Copies a caller's value, texts and all, as a caller's value. Gives NULL without memory. */
ECS_NODISCARD void *value_copy_to_arena(arena *memory, const value_layout *layout,
                                        const void *value);

/* Moves a value of `field_count` fields to `to`, which may overlap it, zeroing the later fields. */
void value_widen(const value_layout *layout, size_t field_count, void *to, const void *from);

bool value_equal(const value_layout *layout, const void *a, const void *b);
uint64_t value_hash(const value_layout *layout, const void *value, uint64_t seed);

/* A decoded value's texts point into the input: it is a caller's value, for value_fill(). */
void value_encode(const value_layout *layout, const void *value, ecs_buffer *out);
void value_decode(const value_layout *layout, void *value, decoder *in);

/* Shared immutable texts. */
ECS_NODISCARD const char *text_create(const ecs_allocator *allocator, const char *source);
void text_release(const ecs_allocator *allocator, const char *text);

/* memcpy() for values, most of which are so small that the call would be most of the cost. */
static inline void value_move(void *to, const void *from, size_t size)
{
    if (size == 8)
        memcpy(to, from, 8);
    else if (size == 4)
        memcpy(to, from, 4);
    else if (size > 0)
        memcpy(to, from, size);
}

/* value_fill() for a plain layout. A caller has often only just stored its value, field by field.
 * Reading two fields at once would make the processor wait for every earlier store, cache misses
 * included. */
static inline void value_fill_plain(void *to, const void *from, size_t size)
{
    typedef uint32_t word __attribute__((aligned(1), may_alias));
    if (LIKELY(from && size == 2 * sizeof(word))) {
        const volatile word *words = from;
        ((word *)to)[0] = words[0];
        ((word *)to)[1] = words[1];
    } else {
        value_move(to, from ? from : &zero_value, size);
    }
}

#endif
