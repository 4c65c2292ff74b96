/* Writing JSON straight into a buffer. A member or item finds out from the byte before it whether
 * it needs a comma, so there is no writer state. The result never holds a raw newline. */
#ifndef PROTOCOL_JSON_WRITE_H
#define PROTOCOL_JSON_WRITE_H

#include <cJSON.h>

#include "ecs/base/buffer.h"

void json_integer(ecs_buffer *out, int64_t number);

/* What is not finite becomes null. */
void json_double(ecs_buffer *out, double number);
void json_float(ecs_buffer *out, float number);

/* `text` is valid UTF-8. */
void json_text(ecs_buffer *out, const char *text);
void json_tree(ecs_buffer *out, const cJSON *value);

static inline void json_bool(ecs_buffer *out, bool value)
{
    buffer_append_text(out, value ? "true" : "false");
}

/* Begins an item of the open array, or a member of the open object. */
static inline void json_item(ecs_buffer *out)
{
    if (out->size > 0 && out->data[out->size - 1] != '{' && out->data[out->size - 1] != '[')
        buffer_append_byte(out, ',');
}

/* `key` needs no escaping: it is a literal or an identifier. */
static inline void json_key(ecs_buffer *out, const char *key)
{
    json_item(out);
    buffer_append_byte(out, '"');
    buffer_append_text(out, key);
    buffer_append_text(out, "\":");
}

/* The same for a key that a user has chosen. */
static inline void json_text_key(ecs_buffer *out, const char *key)
{
    json_item(out);
    json_text(out, key);
    buffer_append_byte(out, ':');
}

static inline void json_open_member(ecs_buffer *out, const char *key, char bracket)
{
    json_key(out, key);
    buffer_append_byte(out, bracket);
}

static inline void json_open_item(ecs_buffer *out, char bracket)
{
    json_item(out);
    buffer_append_byte(out, bracket);
}

static inline void json_close(ecs_buffer *out, char bracket)
{
    buffer_append_byte(out, bracket);
}

static inline void json_count_member(ecs_buffer *out, const char *key, uint64_t count)
{
    json_key(out, key);
    json_integer(out, (int64_t)count);
}

static inline void json_text_member(ecs_buffer *out, const char *key, const char *text)
{
    json_key(out, key);
    json_text(out, text);
}

/* The same for a text that may have been cut inside a character, or never was UTF-8. What is not a
 * whole character is left out. */
void json_repaired_member(ecs_buffer *out, const char *key, const char *text);

static inline void json_bool_member(ecs_buffer *out, const char *key, bool value)
{
    json_key(out, key);
    json_bool(out, value);
}

/* Appends each entity as an item. It has the shape of an ecs_entities_visitor. */
bool json_entity_items(void *out, const ecs_entity *entities, size_t count);

#endif
