#include "tests/live/binary.h"

#include <criterion/criterion.h>

#include "ecs/base/codec.h"
#include "protocol/json_write.h"

#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail("the binary message breaks its format: %s", #condition);                \
    } while (0)

/* The entry of a table, which is first made long enough. */
#define ENTRY(table, number)                                                                       \
    (*__extension__({                                                                              \
        uint64_t wanted = (number);                                                                \
        while ((table)->count <= wanted)                                                           \
            REQUIRE(ARRAY_PUSH(NULL, table, NULL));                                                \
        &(table)->items[wanted];                                                                   \
    }))

typedef struct binary_type {
    const char *name;
    size_t field_count;
    ecs_field fields[];
} binary_type;

/* One of a row's own components, as a patch finds it. */
typedef struct held_value {
    struct held_value *next;
    const binary_type *type; /* NULL once it is gone */
    bool is_patched;
    uint64_t bits[];
} held_value;

typedef struct binary_row {
    uint64_t entity;
    held_value *values;
} binary_row;

typedef struct {
    binary_decoder *tables;
    decoder in;
    unsigned bits_left;
    uint8_t bits;
    ecs_buffer lists[3]; /* enter, change and leave */
    ARRAY(binary_row *) patched;
} message;

static const size_t widths[] = {1, 1, 2, 4, 8, 1, 2, 4, 4, 8, 0, 0};

static uint8_t read_byte(message *m)
{
    REQUIRE(m->in.left > 0);
    return (uint8_t)*decode_raw(&m->in, 1);
}

static uint64_t read_uint(message *m)
{
    return decode_number(&m->in, UINT64_C(1) << 53);
}

static void *allocate(message *m, size_t size)
{
    void *bytes = arena_alloc(&m->tables->memory, size);
    REQUIRE(bytes);
    return memset(bytes, 0, size);
}

static const char *read_text(message *m)
{
    size_t size;
    const char *bytes = decode_bytes(&m->in, &size);
    REQUIRE(bytes);
    return memcpy(allocate(m, size + 1), bytes, size);
}

static const binary_type *read_type(message *m)
{
    const binary_type *type = ENTRY(&m->tables->types, read_uint(m));
    REQUIRE(type);
    return type;
}

static void define_type(message *m)
{
    uint64_t number = read_uint(m);
    const char *name = read_text(m);
    size_t count = decode_count(&m->in);
    binary_type *type = allocate(m, sizeof *type + count * sizeof(ecs_field));
    *type = (binary_type){name, count};
    for (size_t i = 0; i < count; i++) {
        type->fields[i].name = read_text(m);
        type->fields[i].type = (ecs_type)read_byte(m);
        REQUIRE(type->fields[i].type < COUNT_OF(widths));
    }
    ENTRY(&m->tables->types, number) = type;
}

static void write_number(ecs_buffer *out, ecs_type type, uint64_t bits)
{
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } number = {bits};
    size_t unused = 64 - widths[type] * 8;
    if (type == 0)
        json_bool(out, bits);
    else if (type <= 4)
        json_integer(out, (int64_t)(bits << unused) >> unused);
    else if (type <= 7)
        json_integer(out, (int64_t)bits);
    else if (type == 8)
        json_float(out, number.narrow);
    else
        json_double(out, number.wide);
}

static held_value *read_value(message *m, const binary_type *type, ecs_buffer *out)
{
    held_value *value = allocate(m, sizeof *value + type->field_count * sizeof(uint64_t));
    value->type = type;
    buffer_append_byte(out, '{');
    for (size_t i = 0; i < type->field_count; i++) {
        ecs_type kind = type->fields[i].type;
        json_key(out, type->fields[i].name);
        for (size_t byte = 0; byte < widths[kind]; byte++)
            value->bits[i] |= (uint64_t)read_byte(m) << byte * 8;
        if (widths[kind])
            write_number(out, kind, value->bits[i]);
        else
            (kind == 10 ? json_text : buffer_append_text)(out, read_text(m));
    }
    json_close(out, '}');
    return value;
}

static void hold(binary_row *row, const binary_type *type, held_value *value)
{
    for (held_value *old = row ? row->values : NULL; old; old = old->next)
        old->type = old->type && strcmp(old->type->name, type->name) == 0 ? NULL : old->type;
    if (row && value) {
        value->next = row->values;
        row->values = value;
    }
}

static void append_member(ecs_buffer *out, const char *key, const char *brackets, ecs_buffer *inner)
{
    json_open_member(out, key, brackets[0]);
    buffer_append(out, inner->data, inner->size);
    json_close(out, brackets[1]);
    ecs_buffer_clear(inner);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than a query nests

static void read_parts(message *m, binary_row *row, ecs_buffer *out);

static void read_row(message *m, uint64_t entity, binary_row *row, ecs_buffer *out)
{
    json_count_member(out, "entity", entity);
    const char *name = read_text(m);
    if (*name)
        json_text_member(out, "name", name);
    read_parts(m, row, out);
}

static void read_edges(message *m, const binary_type *type, ecs_buffer *out)
{
    buffer_append_byte(out, '[');
    for (uint64_t target; (target = read_uint(m));) {
        json_open_item(out, '{');
        json_count_member(out, "target", target);
        if (type->field_count > 0) {
            json_key(out, "data");
            read_value(m, type, out);
        }
        if (read_byte(m) == 1) {
            json_open_member(out, "match", '{');
            read_row(m, target, NULL, out);
        }
        json_close(out, '}');
    }
    json_close(out, ']');
}

static void read_part(message *m, uint8_t tag, binary_row *row, ecs_buffer *out)
{
    const binary_type *type = read_type(m);
    json_key(out, type->name);
    if (tag == 1) {
        hold(row, type, read_value(m, type, out));
    } else if (tag == 2) {
        read_edges(m, type, out);
    } else if (tag == 3) {
        buffer_append_byte(out, '{');
        json_count_member(out, "entity", read_uint(m));
        json_key(out, "value");
        read_value(m, type, out);
        json_close(out, '}');
    } else {
        hold(row, type, NULL);
        buffer_append_text(out, "null");
    }
}

/* Also closes the row. */
static void read_parts(message *m, binary_row *row, ecs_buffer *out)
{
    static const char *const keys[] = {"components", "relations", "up"};
    ecs_buffer sections[COUNT_OF(keys)] = {0};
    bool clears_up = false;
    for (uint8_t tag; (tag = read_byte(m));) {
        REQUIRE(tag <= 5);
        clears_up |= tag == 5;
        if (tag != 5)
            read_part(m, tag, row, &sections[tag == 4 ? 0 : tag - 1]);
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (sections[i].size > 0 || (i == 2 && clears_up))
            append_member(out, keys[i], "{}", &sections[i]);
    }
    json_close(out, '}');
}

// NOLINTEND(misc-no-recursion)

static uint64_t read_bits(message *m, unsigned count)
{
    REQUIRE(count < 64);
    uint64_t number = 0;
    for (unsigned i = 0; i < count; i++, m->bits_left--, m->bits >>= 1) {
        if (m->bits_left == 0) {
            m->bits = read_byte(m);
            m->bits_left = 8;
        }
        number |= (uint64_t)(m->bits & 1) << i;
    }
    return number;
}

static uint64_t read_code(message *m, unsigned order)
{
    unsigned zeroes = 0;
    while (read_bits(m, 1) == 0)
        zeroes++;
    uint64_t low = read_bits(m, zeroes ? order + zeroes - 1 : order);
    return zeroes ? (UINT64_C(1) << (order + zeroes - 1)) + low : low;
}

static void patch_row(message *m, binary_row *row, const binary_type *type, const char *orders)
{
    REQUIRE(row);
    held_value *value = NULL;
    bool is_listed = false;
    for (held_value *next = row->values; next; next = next->next) {
        is_listed |= next->is_patched;
        if (next->type && strcmp(next->type->name, type->name) == 0)
            value = next;
    }
    REQUIRE(value && value->type->field_count == type->field_count);
    REQUIRE(is_listed || ARRAY_PUSH(NULL, &m->patched, row));
    value->is_patched = true;
    for (size_t i = 0; i < type->field_count; i++) {
        size_t width = widths[type->fields[i].type];
        REQUIRE(width > 0);
        uint64_t z = read_bits(m, 1) ? 1 + read_code(m, (uint8_t)orders[i]) : 0;
        value->bits[i] += z % 2 ? -(z / 2) - 1 : z / 2;
        value->bits[i] &= UINT64_MAX >> (64 - width * 8);
    }
}

static void read_patch(message *m)
{
    const binary_type *type = read_type(m);
    uint64_t count = read_uint(m);
    unsigned gap_order = read_byte(m);
    const char *orders = decode_raw(&m->in, type->field_count);
    REQUIRE(orders);
    for (uint64_t slot = UINT64_MAX; count > 0; count--) {
        slot += 1 + read_code(m, gap_order);
        REQUIRE(slot < m->tables->rows.count);
        patch_row(m, m->tables->rows.items[slot], type, orders);
    }
    REQUIRE(m->bits == 0);
    m->bits_left = 0;
}

static void write_patched(const binary_row *row, ecs_buffer *out)
{
    json_open_item(out, '{');
    json_count_member(out, "entity", row->entity);
    json_open_member(out, "components", '{');
    for (held_value *value = row->values; value; value = value->next) {
        if (!value->is_patched)
            continue;
        value->is_patched = false;
        json_open_member(out, value->type->name, '{');
        for (size_t i = 0; i < value->type->field_count; i++) {
            json_key(out, value->type->fields[i].name);
            write_number(out, value->type->fields[i].type, value->bits[i]);
        }
        json_close(out, '}');
    }
    buffer_append_text(out, "}}");
}

static void read_row_operation(message *m, uint8_t tag)
{
    binary_row **row = &ENTRY(&m->tables->rows, read_uint(m));
    REQUIRE(tag >= 2 && tag <= 4 && (tag == 3) == (*row == NULL));
    if (tag == 2) {
        json_entity_items(&m->lists[2], &(*row)->entity, 1);
        *row = NULL;
    } else if (tag == 3) {
        *row = allocate(m, sizeof **row);
        (*row)->entity = read_uint(m);
        json_open_item(&m->lists[0], '{');
        read_row(m, (*row)->entity, *row, &m->lists[0]);
    } else {
        json_open_item(&m->lists[1], '{');
        json_count_member(&m->lists[1], "entity", (*row)->entity);
        read_parts(m, *row, &m->lists[1]);
    }
}

static void read_head(message *m, ecs_buffer *out)
{
    REQUIRE(read_byte(m) == 1);
    uint8_t flags = read_byte(m);
    json_count_member(out, "subscription", read_uint(m));
    uint64_t input = flags & 2 ? read_uint(m) : 0;
    json_count_member(out, "tick", read_uint(m));
    json_count_member(out, "frame", read_uint(m));
    if (flags & 2)
        json_count_member(out, "input", input);
    if (flags & 1) {
        json_bool_member(out, "reset", true);
        binary_clear(m->tables);
    }
}

char *binary_decode(binary_decoder *self, const char *bytes, size_t size)
{
    message m = {self, {bytes, size}};
    ecs_buffer out = {0};
    buffer_append_byte(&out, '{');
    read_head(&m, &out);
    while (m.in.left > 0) {
        uint8_t tag = read_byte(&m);
        if (tag == 1)
            define_type(&m);
        else if (tag == 5)
            read_patch(&m);
        else
            read_row_operation(&m, tag);
    }
    for (size_t i = 0; i < m.patched.count; i++)
        write_patched(m.patched.items[i], &m.lists[1]);
    ARRAY_CLEAR(NULL, &m.patched);
    static const char *const keys[] = {"enter", "change", "leave"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (m.lists[i].size > 0)
            append_member(&out, keys[i], "[]", &m.lists[i]);
    }
    buffer_append(&out, "}", 2);
    REQUIRE(!m.in.failed && !out.failed);
    return out.data;
}

void binary_clear(binary_decoder *self)
{
    ARRAY_CLEAR(NULL, &self->types);
    ARRAY_CLEAR(NULL, &self->rows);
    arena_clear(&self->memory);
}

uint64_t binary_subscription(const char *bytes, size_t size)
{
    message m = {NULL, {bytes, size}};
    decode_raw(&m.in, 2);
    return read_uint(&m);
}
