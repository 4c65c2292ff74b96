#include "protocol/row_block.h"

#include "protocol/float_batch.h"
#include "protocol/row.h"
#include "protocol/value.h"

enum {
    FEWEST_ROWS = 12, /* of a block that is worth a form, and a batch for each float */
    MOST_COMPONENTS = 64,
    MOST_FIELDS = 256, /* which bounds a form's memory */
    KEY_PIECE = 16,
};

/* A name as a key, with the punctuation around it. It is copied in whole pieces. */
typedef struct {
    size_t length;
    char text[JSON_NAME_KEY_SIZE + KEY_PIECE];
} prepared_key;

typedef struct {
    ecs_field field;
    float_batch *floats; /* NULL unless it is an f32 */
    prepared_key key;
} field_form;

typedef struct {
    const ecs_definition *type;
    field_form *fields;
    const void *values[FLOAT_BATCH]; /* of the rows in hand */
    prepared_key key;
} component_form;

struct row_form {
    size_t most_bytes; /* of a row, but for its texts */
    size_t count;
    component_form components[];
};

static void prepare_key(prepared_key *key, const char *before, const char *name, const char *after)
{
    char *end = json_put(json_put_key(json_put(key->text, before), name), after);
    key->length = (size_t)(end - key->text);
}

static char *put_key(char *at, const prepared_key *key)
{
    size_t length = key->length;
    memcpy(at, key->text, KEY_PIECE);
    if (length > KEY_PIECE)
        memcpy(at, key->text, length);
    return at + length;
}

static void *zeroed(arena *memory, size_t size)
{
    void *bytes = arena_alloc(memory, size);
    return bytes ? memset(bytes, 0, size) : NULL;
}

static bool add_component(row_form *form, const ecs_definition *type, arena *memory)
{
    component_form *component = &form->components[form->count++];
    component->type = type;
    component->fields = zeroed(memory, type->field_count * sizeof(field_form));
    if (!component->fields)
        return false;
    prepare_key(&component->key, "", type->name, "{");
    form->most_bytes += component->key.length + strlen(",}");
    for (size_t i = 0; i < type->field_count; i++) {
        field_form *field = &component->fields[i];
        field->field = type->fields[i];
        prepare_key(&field->key, i == 0 ? "" : ",", field->field.name, "");
        form->most_bytes += field->key.length + NUMBER_TEXT_SIZE;
        if (field->field.type == ECS_F32 && !(field->floats = zeroed(memory, sizeof(float_batch))))
            return false;
    }
    return true;
}

static row_form *find_form(ecs_query *query, arena *memory)
{
    const ecs_definition *types[MOST_COMPONENTS];
    size_t count = ecs_query_columns(query, types, COUNT_OF(types));
    if (count > COUNT_OF(types))
        return NULL;
    size_t fields = 0;
    for (size_t i = 0; i < count; i++)
        fields += types[i]->field_count;
    row_form *form = fields <= MOST_FIELDS
                         ? zeroed(memory, sizeof *form + count * sizeof(component_form))
                         : NULL;
    if (!form)
        return NULL;
    form->most_bytes =
        sizeof(",{" ROW_HANDLE_KEY ROW_COMPONENTS_OPENING "}}") + NUMBER_TEXT_SIZE + KEY_PIECE;
    for (size_t i = 0; i < count; i++) {
        if (!add_component(form, types[i], memory))
            return NULL;
    }
    return form;
}

static const void *cell_of(const void *value, const field_form *field)
{
    return (const char *)value + field->field.offset;
}

static void spell_floats(const component_form *component, size_t count)
{
    for (size_t i = 0; i < component->type->field_count; i++) {
        const field_form *field = &component->fields[i];
        float_batch *floats = field->floats;
        if (!floats)
            continue;
        for (size_t row = 0; row < count; row++) {
            if (component->values[row])
                floats->numbers[row] = *(const float *)cell_of(component->values[row], field);
        }
        float_batch_spell(floats);
    }
}

/* These write through a pointer that has room for a whole row, and give NULL without memory. A text
 * has no bound, so it is appended, and the room is found again. */

SIDE_PATH static char *put_name(const row_block_writer *writer, const char *at, const char *name)
{
    json_advance(writer->out, at);
    row_write_name(writer->out, name);
    return json_reserve(writer->out, writer->form->most_bytes);
}

SIDE_PATH static char *put_long_field(const row_block_writer *writer, const char *at, ecs_type type,
                                      const void *cell)
{
    json_advance(writer->out, at);
    rpc_long_field_write(writer->out, type, cell);
    return json_reserve(writer->out, writer->form->most_bytes);
}

static char *put_field(const row_block_writer *writer, char *at, const field_form *field,
                       const void *value, size_t row)
{
    at = put_key(at, &field->key);
    if (field->floats)
        return float_batch_text(at, field->floats, row);
    const void *cell = cell_of(value, field);
    char *end = rpc_short_field_text(at, field->field.type, cell);
    return end ? end : put_long_field(writer, at, field->field.type, cell);
}

static char *put_component(const row_block_writer *writer, char *at,
                           const component_form *component, size_t row)
{
    at = put_key(at, &component->key);
    const field_form *end = component->fields + component->type->field_count;
    for (const field_form *field = component->fields; at && field < end; field++)
        at = put_field(writer, at, field, component->values[row], row);
    return at ? json_put(at, "}") : NULL;
}

static char *put_row(const row_block_writer *writer, char *at, ecs_entity entity, size_t row)
{
    at = integer_text(json_put(at, "{" ROW_HANDLE_KEY), (int64_t)entity);
    const char *name = ecs_name(writer->world, entity);
    if (name)
        at = put_name(writer, at, name);
    bool is_open = false;
    const component_form *end = writer->form->components + writer->form->count;
    for (const component_form *each = writer->form->components; at && each < end; each++) {
        if (!each->values[row])
            continue;
        at = is_open ? json_put(at, ",") : json_put(at, ROW_COMPONENTS_OPENING);
        at = put_component(writer, at, each, row);
        is_open = true;
    }
    return at ? json_put(at, "}}") - !is_open : NULL;
}

SIDE_PATH HOT_PATH static void write_batch(const row_block_writer *writer,
                                           const ecs_entity *entities, size_t count)
{
    row_form *form = writer->form;
    for (component_form *each = form->components; each < form->components + form->count; each++) {
        ecs_query_column(writer->query, each->type->id, entities, count, each->values);
        spell_floats(each, count);
    }
    json_item(writer->out);
    for (size_t row = 0; row < count && !writer->out->failed; row++) {
        char *at = json_reserve(writer->out, form->most_bytes);
        if (at)
            at = put_row(writer, json_put(at, ",") - (row == 0), entities[row], row);
        if (at)
            json_advance(writer->out, at);
    }
}

static void write_one(const row_block_writer *writer, ecs_entity entity)
{
    row_writer row;
    json_open_item(writer->out, '{');
    row_begin(&row, writer->out, writer->world, entity);
    ecs_query_row(writer->query, entity, &row.visitor);
    row_end(&row);
    json_close(writer->out, '}');
}

bool row_block_write(void *context, const ecs_entity *entities, size_t count)
{
    row_block_writer *writer = context;
    if (count >= FEWEST_ROWS && !writer->has_sought_form) {
        writer->has_sought_form = true;
        writer->form = find_form(writer->query, writer->memory);
    }
    size_t done = 0;
    while (writer->form && count - done >= FEWEST_ROWS && !writer->out->failed) {
        size_t taken = size_min(count - done, FLOAT_BATCH);
        write_batch(writer, entities + done, taken);
        done += taken;
    }
    for (; done < count && !writer->out->failed; done++)
        write_one(writer, entities[done]);
    return !writer->out->failed;
}
