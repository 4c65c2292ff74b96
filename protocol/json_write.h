/* Writing JSON straight into a buffer. A member or item finds out from the byte before it whether
 * it needs a comma, so there is no writer state. The result never holds a raw newline. */
#ifndef PROTOCOL_JSON_WRITE_H
#define PROTOCOL_JSON_WRITE_H

#include <cJSON.h>

#include "ecs/base/buffer.h"
#include "protocol/number_text.h"

enum {
    JSON_NAME_KEY_SIZE =
        ECS_MAX_NAME + sizeof ",\"\":", /* a definition's or field's, and a comma */
};

char *json_grow(ecs_buffer *out, size_t most);

/* Pieces of a bounded size are cheaper to write through a pointer than to append one by one. This
 * gives where up to `most` bytes can go, or NULL, and json_advance() keeps those before `end`. */
static inline char *json_reserve(ecs_buffer *out, size_t most)
{
    return out->capacity - out->size >= most ? out->data + out->size : json_grow(out, most);
}

static inline void json_advance(ecs_buffer *out, const char *end)
{
    size_t size = (size_t)(end - out->data);
    if (out->limit && size > out->limit)
        out->failed = true;
    else
        out->size = size;
}

/* Unlike stpcpy(), this becomes a move or two for a literal. */
static inline char *json_put(char *at, const char *text)
{
    size_t length = strlen(text);
    // NOLINTNEXTLINE(bugprone-not-null-terminated-result): it is a piece of a longer text
    return (char *)memcpy(at, text, length) + length;
}

ALWAYS_INLINE void json_punctuate(ecs_buffer *out, char mark)
{
    char *at = json_reserve(out, 1);
    if (at) {
        *at = mark;
        json_advance(out, at + 1);
    }
}

static inline void json_integer(ecs_buffer *out, int64_t number)
{
    char *at = json_reserve(out, NUMBER_TEXT_SIZE);
    if (at)
        json_advance(out, integer_text(at, number));
}

static inline void json_double(ecs_buffer *out, double number)
{
    char *at = json_reserve(out, NUMBER_TEXT_SIZE);
    if (at)
        json_advance(out, double_text(at, number));
}

static inline void json_float(ecs_buffer *out, float number)
{
    char *at = json_reserve(out, NUMBER_TEXT_SIZE);
    if (at)
        json_advance(out, float_text(at, number));
}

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
        json_punctuate(out, ',');
}

/* Writes a key and its colon through a pointer, in three bytes more than its length. */
static inline char *json_put_key(char *at, const char *key)
{
    *at++ = '"';
    while (*key) /* keys are so short that a call would cost more */
        *at++ = *key++;
    *at++ = '"';
    *at++ = ':';
    return at;
}

/* `key` needs no escaping: it is a literal or an identifier. */
static inline void json_key(ecs_buffer *out, const char *key)
{
    json_item(out);
    char *at = json_reserve(out, strlen(key) + strlen("\"\":"));
    if (at)
        json_advance(out, json_put_key(at, key));
}

/* The same for a key that a user has chosen. */
static inline void json_text_key(ecs_buffer *out, const char *key)
{
    json_item(out);
    json_text(out, key);
    json_punctuate(out, ':');
}

static inline void json_open_member(ecs_buffer *out, const char *key, char bracket)
{
    json_key(out, key);
    json_punctuate(out, bracket);
}

static inline void json_open_item(ecs_buffer *out, char bracket)
{
    json_item(out);
    json_punctuate(out, bracket);
}

static inline void json_close(ecs_buffer *out, char bracket)
{
    json_punctuate(out, bracket);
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
