/* The binary encoding: its documented bytes, its exactness, its size, and what it keeps quiet. */
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/live/audience.h"
#include "tests/protocol/support/text.h"
#include "tests/support/rng.h"

/* The bytes of a message in the page's examples, which is the nth that starts with its format. */
static ecs_buffer documented_message(int wanted)
{
    FILE *page = fopen(DOCS_DIRECTORY "/binary.md", "r");
    cr_assert_not_null(page);
    ecs_buffer bytes = {0};
    int seen = 0;
    for (char line[256]; fgets(line, sizeof line, page);) {
        seen += strstr(line, "  format, ") != NULL;
        for (char *at = line; seen == wanted && isxdigit(at[0]) && isxdigit(at[1]) && at[2] == ' ';
             at += 3)
            buffer_append_byte(&bytes, (char)strtol(at, NULL, 16));
    }
    fclose(page);
    return bytes;
}

static void assert_documented(const theatre *house, int number, delta_head head)
{
    ecs_buffer sent = {0};
    const ecs_buffer *body = &house->hub.delta.bodies[ENCODING_BINARY];
    delta_write_head(&sent, ENCODING_BINARY, &head);
    buffer_append(&sent, body->data, body->size);
    ecs_buffer documented = documented_message(number);
    ECS_ASSERT(sent.data && documented.data);
    cr_assert_eq(sent.size, documented.size);
    cr_assert_arr_eq(sent.data, documented.data, sent.size);
    ecs_buffer_clear(&sent);
    ecs_buffer_clear(&documented);
}

FEED_TEST(encoding, the_documented_example_is_what_is_sent)
{
    while (ecs_entity_count(f->world) < 7)
        spawn(f, NULL);
    set_position(f, 7, 1.5F, 0);
    audience *crowd = audience_create(house, "Position", NULL);
    assert_documented(house, 1, (delta_head){1, .tick = 3, .is_reset = true});
    TICK(crowd, set_position(f, 7, 1.75F, 0));
    assert_documented(house, 2, (delta_head){1, .tick = 4});
}

typedef struct {
    bool truth;
    int64_t wide;
    int8_t tiny;
    int16_t small;
    int32_t medium;
    uint8_t byte;
    uint16_t word;
    uint32_t count;
    float single;
    double twice;
} every_number;

static uint64_t some_bits(rng *random)
{
    static const uint64_t extremes[] = {0, 1, UINT64_MAX, 0x80, 0x8000, 0x80000000, 1ULL << 63};
    return rng_one_in(random, 2) ? extremes[rng_below(random, COUNT_OF(extremes))]
                                 : rng_next(random) >> rng_below(random, 64);
}

static void set_some_numbers(fixture *f, rng *random, ecs_entity entity, ecs_id component)
{
    uint64_t bits = some_bits(random);
    every_number value = {bits & 1,      (int64_t)bits >> 10, (int8_t)bits,   (int16_t)bits,
                          (int32_t)bits, (uint8_t)bits,       (uint16_t)bits, (uint32_t)bits};
    memcpy(&value.single, &bits, sizeof value.single);
    memcpy(&value.twice, &bits, sizeof value.twice);
    value.single = isfinite(value.single) ? value.single : -FLT_MAX;
    value.twice = isfinite(value.twice) ? value.twice : -DBL_MAX;
    ASSERT_OK(ecs_set(f->world, entity, component, &value));
}

FEED_TEST(encoding, every_number_decodes_to_the_very_text_of_the_json)
{
    ecs_id numbers =
        define(f, (ecs_definition){ECS_COMPONENT, "Numbers",
                                   FIELDS({"truth", ECS_BOOL}, {"wide", ECS_I64}, {"tiny", ECS_I8},
                                          {"small", ECS_I16}, {"medium", ECS_I32}, {"byte", ECS_U8},
                                          {"word", ECS_U16}, {"count", ECS_U32},
                                          {"single", ECS_F32}, {"twice", ECS_F64})});
    rng random = {1};
    for (int i = 0; i < 5; i++)
        set_some_numbers(f, &random, spawn(f, NULL), numbers);
    audience *crowd = audience_create(house, "Numbers", NULL);
    listener *exact = &crowd->listeners[2];
    exact->is_present = false; /* the test decodes for it */
    for (int tick = 0; tick < 400; tick++) {
        if (!TICK(crowd, for (int i = 0; i < 3; i++)
                             set_some_numbers(f, &random, 1 + rng_below(&random, 5), numbers)))
            continue;
        const ecs_buffer *binary = &crowd->listeners[1].message;
        const ecs_buffer *json = &crowd->listeners[0].message;
        char *decoded = binary_decode(&exact->decoder, binary->data, binary->size);
        assert_mentions(format("%.*s", (int)json->size, json->data), decoded);
        free(decoded);
    }
}

/* A patch is coded a few hundred rows at a time. */
FEED_TEST(encoding, a_long_patch_may_skip_rows_and_hold_steps_of_any_size)
{
    enum {
        ROWS = 1500
    };
    rng random = {3};
    for (int i = 0; i < ROWS; i++) {
        ecs_entity entity = spawn(f, NULL);
        set_health(f, entity, 1);
        if (!rng_one_in(&random, 10))
            set_position(f, entity, 500, 500);
    }
    audience *crowd = audience_create(house, "Health, ?Position", NULL);
    for (size_t stillness = 1; stillness <= 100; stillness *= 10) {
        ecs_transaction tick = ecs_begin(f->world);
        for (ecs_entity entity = 1; entity <= ROWS; entity++) {
            const position *old = ecs_get(f->world, entity, f->position);
            if (!old)
                continue;
            position next = *old;
            set_position(f, entity, 0, 0); /* so that it is looked at, even if it stays */
            if (rng_one_in(&random, stillness))
                next.x = rng_one_in(&random, 20) ? -next.x : next.x + 2;
            set_position(f, entity, next.x, rng_one_in(&random, stillness * 2) ? -next.y : next.y);
        }
        cr_assert(audience_update(crowd));
        ASSERT_OK(ecs_commit(f->world, tick));
    }
}

FEED_TEST(encoding, a_component_with_the_most_fields_is_patched)
{
    static ecs_field fields[ECS_MAX_FIELDS];
    for (int i = 0; i < ECS_MAX_FIELDS; i++)
        fields[i] = (ecs_field){format("f%d", i), ECS_F64};
    ecs_id wide = define(f, (ecs_definition){ECS_COMPONENT, "Wide", fields, ECS_MAX_FIELDS});
    ecs_entity holders[] = {spawn(f, NULL), spawn(f, NULL)};
    static double value[ECS_MAX_FIELDS];
    for (size_t i = 0; i < COUNT_OF(holders); i++)
        ASSERT_OK(ecs_set(f->world, holders[i], wide, value));
    audience *crowd = audience_create(house, "Wide", NULL);
    rng random = {4};
    for (unsigned rarity = 1; rarity <= 100; rarity *= 10) {
        for (int i = 0; i < ECS_MAX_FIELDS; i++)
            value[i] = rng_one_in(&random, rarity) ? -value[i] - 1 : value[i];
        cr_assert(TICK(crowd, for (size_t i = 0; i < COUNT_OF(holders); i++)
                                  ASSERT_OK(ecs_set(f->world, holders[i], wide, value))));
    }
}

FEED_TEST(encoding, texts_and_json_pass_beside_values_that_are_patched)
{
    ecs_id note = define(f, (ecs_definition){ECS_COMPONENT, "Note",
                                             FIELDS({"text", ECS_STRING}, {"any", ECS_JSON})});
    ecs_entity bob = spawn(f, "Ünal \"the\" 1st");
    set_position(f, bob, 0, 0);
    audience *crowd = audience_create(house, "Note, Position", NULL);
    const char *const values[][2] = {
        {NULL, NULL}, {"a\n\"é\"", "{\"a\":[1,null]}"}, {repeat("long", 100), "\"\""}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        cr_assert(TICK(crowd, ASSERT_OK(ecs_set(f->world, bob, note, values[i]))));
        cr_assert(TICK(crowd, set_position(f, bob, (float)i + 1, 0)));
    }
}

FEED_TEST(encoding, a_row_may_have_more_types_than_one_byte_numbers)
{
    ecs_entity bob = spawn(f, NULL);
    const char *terms = "Position";
    for (int i = 0; i < 200; i++) {
        const char *name = format("C%03d", i);
        ecs_id id = define(f, (ecs_definition){ECS_COMPONENT, name, FIELDS({"n", ECS_U8})});
        ASSERT_OK(ecs_set(f->world, bob, id, NULL));
        terms = format("%s, %s", terms, name);
    }
    set_position(f, bob, 0, 0);
    audience *crowd = audience_create(house, terms, NULL);
    cr_assert(TICK(crowd, set_position(f, bob, 2, 0)));
}

static bool mentions(const listener *who, const char *text)
{
    return memmem(who->message.data, who->message.size, text, strlen(text)) != NULL;
}

FEED_TEST(encoding, a_definition_is_told_only_to_those_sent_a_row_with_it)
{
    ecs_entity bob = spawn(f, NULL);
    set_health(f, bob, 1);
    audience *crowd = audience_create(house, "Health, ?Label, has(Position) || Health", NULL);
    const listener *late = &crowd->listeners[2];
    cr_assert(mentions(late, "Health") && !mentions(late, "Label"));
    TICK(crowd, set_label(f, bob, "a"), set_position(f, bob, 1, 1));
    cr_assert(mentions(late, "Label") && !mentions(late, "Position"));
    TICK(crowd, set_label(f, bob, "b"));
    cr_assert_not(mentions(late, "Label"), "once is enough");

    TICK(crowd, ASSERT_OK(ecs_remove(f->world, bob, f->label)));
    audience_admit(crowd, 2);
    cr_assert_not(mentions(late, "Label"));
    TICK(crowd, set_label(f, bob, "c"));
    cr_assert(mentions(late, "Label"));
}

static double bytes_a_move(fixture *f, theatre *house, size_t one_in)
{
    audience *crowd = audience_create(house, "Position", NULL);
    rng random = {one_in};
    size_t moved = 0;
    ecs_transaction tick = ecs_begin(f->world);
    for (ecs_entity entity = 1; entity <= 1000; entity++) {
        const position *at = ecs_get(f->world, entity, f->position);
        float heading = (float)rng_below(&random, 6283) / 1000;
        if (!rng_one_in(&random, one_in))
            continue;
        set_position(f, entity, at->x + 2 * cosf(heading), at->y + 2 * sinf(heading));
        moved++;
    }
    audience_update(crowd);
    ASSERT_OK(ecs_commit(f->world, tick));
    return (double)crowd->listeners[1].message.size / (double)moved;
}

FEED_TEST(encoding, a_move_of_two_units_on_a_map_of_a_thousand_takes_under_six_bytes)
{
    rng random = {7};
    for (int i = 0; i < 1000; i++)
        set_position(f, spawn(f, NULL), (float)rng_below(&random, 1000000) / 1000,
                     (float)rng_below(&random, 1000000) / 1000);
    cr_assert_lt(bytes_a_move(f, house, 1), 5.2);
    cr_assert_lt(bytes_a_move(f, house, 10), 6.0);
}
