/* The definitions that a feed's rows use, under numbers of its own.
 *
 * They are copies, so a row can still be read once its definition has changed or gone. A subscriber
 * is told of one only when a row that it is sent uses it. */
#ifndef PROTOCOL_LIVE_TYPES_H
#define PROTOCOL_LIVE_TYPES_H

#include "ecs/base/array.h"
#include "ecs/base/map.h"

typedef struct {
    ecs_definition view; /* only its name, fields and size */
    size_t fields_size;  /* of the block that holds the fields and their names */
    uint32_t number;
    size_t packed_size; /* of a value, if it has no texts */
    bool has_text;
    bool is_announced; /* to every subscriber of the binary encoding */
    bool is_used;      /* a mark, which reading a row sets */
    uint64_t checked;  /* the era in which it was last found to equal the world's */
    char name[];
} row_type;

/* Start from zero, with `allocator` set. */
typedef struct {
    const ecs_allocator *allocator;
    ARRAY(row_type *) by_number; /* with gaps */
    hash_map by_name;            /* the latest of each name */
    size_t no_gap_before;
    size_t count;
    size_t count_after_sweep;
    uint64_t era; /* the owner raises it whenever definitions may have changed */
} row_types;

/* The type that equals the world's definition, or NULL without memory. */
row_type *types_intern(row_types *types, const ecs_definition *original);

/* Asks for what finding the first few will read. */
void types_prefetch(const row_types *types);

/* Appends the operation that defines the type, unless it is announced already. */
void type_announce(row_type *type, ecs_buffer *out);

/* Has each be announced again, for a subscriber that knows of none. */
void types_withdraw(row_types *types);

/* To find the types that are in use: unmark them all, and then read every row. */
void types_unmark(row_types *types);
bool types_need_sweep(const row_types *types);

/* Frees those that are not marked. */
void types_sweep(row_types *types);
void types_clear(row_types *types);

#endif
