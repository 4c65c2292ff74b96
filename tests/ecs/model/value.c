/* Turns codes into the bytes of real values, and back. */
#include "tests/ecs/model/value.h"

#include <criterion/criterion.h>
#include <string.h>

const char *const model_texts[MODEL_CODES] = {NULL, "1", "\"a text too long to be kept inline\""};

static const size_t type_sizes[ECS_TYPE_COUNT] = {
    [ECS_BOOL] = 1, [ECS_I8] = 1,  [ECS_I16] = 2, [ECS_I32] = 4, [ECS_I64] = 8,
    [ECS_U8] = 1,   [ECS_U16] = 2, [ECS_U32] = 4, [ECS_F32] = 4, [ECS_F64] = 8,
};

static bool is_text(ecs_type type)
{
    return type == ECS_STRING || type == ECS_JSON;
}

uint8_t code_count(ecs_type type)
{
    return type == ECS_BOOL ? 2 : MODEL_CODES;
}

bool same_value(model_value a, model_value b)
{
    return memcmp(a.codes, b.codes, MODEL_FIELDS) == 0;
}

/* A number is its code in every byte, so that a value copied short is noticed. */
value_bytes bytes_of_value(const ecs_definition *definition, model_value value)
{
    value_bytes bytes;
    memset(&bytes, 0xee, sizeof bytes);
    for (size_t i = 0; i < definition->field_count; i++) {
        const ecs_field *field = &definition->fields[i];
        char *at = (char *)&bytes + field->offset;
        if (is_text(field->type))
            memcpy(at, &model_texts[value.codes[i]], sizeof(const char *));
        else
            memset(at, value.codes[i], type_sizes[field->type]);
    }
    return bytes;
}

static uint8_t decode_text_field(const char *text)
{
    if (!text)
        return 0;
    uint8_t code = text[0] == model_texts[1][0] ? 1 : 2;
    cr_assert_str_eq(text, model_texts[code]);
    return code;
}

static uint8_t decode_number_field(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        cr_assert(bytes[i] == bytes[0] && bytes[i] < MODEL_CODES);
    return bytes[0];
}

model_value value_of_bytes(const ecs_definition *definition, const void *bytes)
{
    cr_assert_not_null(bytes, "a value of %s is missing", definition->name);
    model_value value = {0};
    for (size_t i = 0; i < definition->field_count; i++) {
        const ecs_field *field = &definition->fields[i];
        const void *at = (const char *)bytes + field->offset;
        value.codes[i] = is_text(field->type) ? decode_text_field(*(const char *const *)at)
                                              : decode_number_field(at, type_sizes[field->type]);
    }
    return value;
}
