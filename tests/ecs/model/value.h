/* The model keeps a small code for each field, which stands for a value of that field's type.
 * There are few codes, so that writes often repeat or undo each other. Code 0 is the zero value. */
#ifndef TESTS_ECS_MODEL_VALUE_H
#define TESTS_ECS_MODEL_VALUE_H

#include "ecs/ecs.h"

enum {
    MODEL_FIELDS = 4,
    MODEL_CODES = 3,
};

typedef struct {
    uint8_t codes[MODEL_FIELDS]; /* 0 for a field that is not defined yet */
} model_value;

typedef struct {
    uint64_t words[MODEL_FIELDS];
} value_bytes;

extern const char *const model_texts[MODEL_CODES];

uint8_t code_count(ecs_type type);
bool same_value(model_value a, model_value b);

/* Leaves rubbish in the padding, as a careless user would. */
value_bytes bytes_of_value(const ecs_definition *definition, model_value value);

/* Fails the test on a field that no code stands for. */
model_value value_of_bytes(const ecs_definition *definition, const void *bytes);

#endif
