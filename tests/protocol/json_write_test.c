/* Writing JSON: numbers that read back the same, escapes, and commas. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "protocol/float_batch.h"
#include "protocol/json_write.h"
#include "protocol/shortest.h"
#include "tests/protocol/support/pattern.h"
#include "tests/support/rng.h"

#define WRITTEN(writer, value)                                                                     \
    __extension__({                                                                                \
        ecs_buffer out = {0};                                                                      \
        writer(&out, value);                                                                       \
        text_take(&out);                                                                           \
    })

enum {
    ROUNDS = 30000,
};

static double read_number(const char *text)
{
    return parsed(text, strlen(text))->valuedouble;
}

Test(json_write, integers_are_exact_to_their_extremes)
{
    cr_assert_str_eq(WRITTEN(json_integer, 0), "0");
    cr_assert_str_eq(WRITTEN(json_integer, -10), "-10");
    cr_assert_str_eq(WRITTEN(json_integer, INT64_MAX), "9223372036854775807");
    cr_assert_str_eq(WRITTEN(json_integer, INT64_MIN), "-9223372036854775808");
}

Test(json_write, floats_take_their_shortest_form)
{
    cr_assert_str_eq(WRITTEN(json_float, 0.1F), "0.1");
    cr_assert_str_eq(WRITTEN(json_float, -0.01F), "-0.01");
    cr_assert_str_eq(WRITTEN(json_float, -7.038531e-26F), "-7.0385307e-26"); /* through a double */
    cr_assert_str_eq(WRITTEN(json_float, FLT_MAX), "3.4028235e+38");
    cr_assert_str_eq(WRITTEN(json_double, 0.1 + 0.2), "0.30000000000000004");
    cr_assert_str_eq(WRITTEN(json_double, DBL_TRUE_MIN), "5e-324");
    cr_assert_str_eq(WRITTEN(json_double, -DBL_MIN), "-2.2250738585072014e-308");
}

Test(json_write, whole_floats_have_no_exponent_and_zero_keeps_its_sign)
{
    cr_assert_str_eq(WRITTEN(json_double, 1e15), "1000000000000000");
    cr_assert_str_eq(WRITTEN(json_float, -1e6F), "-1000000");
    cr_assert_str_eq(WRITTEN(json_double, -0.0), "-0.0");
}

Test(json_write, an_exponent_is_used_only_where_it_is_shorter)
{
    cr_assert_str_eq(WRITTEN(json_double, 0.001), "0.001");
    cr_assert_str_eq(WRITTEN(json_double, 0.0001), "1e-04");
    cr_assert_str_eq(WRITTEN(json_double, -0.00012), "-0.00012");
    cr_assert_str_eq(WRITTEN(json_double, 0.00012345678901234567), "0.00012345678901234567");
    cr_assert_str_eq(WRITTEN(json_double, 123456789.125), "123456789.125");
    cr_assert_str_eq(WRITTEN(json_double, 1e16), "1e+16");
    cr_assert_str_eq(WRITTEN(json_float, 123456792.0F), "123456792");
    cr_assert_str_eq(WRITTEN(json_double, -0x1p70), "-1180591620717411303424");
}

Test(json_write, integers_of_every_length_match_printf)
{
    for (int64_t power = 1; power <= INT64_MAX / 10;) {
        power *= 10;
        for (int64_t number = power - 1; number <= power + 1; number++)
            cr_assert_str_eq(WRITTEN(json_integer, number), format("%lld", (long long)number));
    }
}

Test(json_write, a_limit_counts_what_is_written_and_not_what_is_reserved)
{
    ecs_buffer out = {.limit = strlen("\"x\":1.5")};
    json_key(&out, "x");
    json_float(&out, 1.5F);
    cr_assert_not(out.failed);
    json_close(&out, '}');
    cr_assert(out.failed);
    cr_assert_eq(out.size, out.limit);
    ecs_buffer_clear(&out);
}

Test(json_write, what_is_not_finite_becomes_null)
{
    cr_assert_str_eq(WRITTEN(json_double, NAN), "null");
    cr_assert_str_eq(WRITTEN(json_float, -INFINITY), "null");
}

Test(json_write, random_doubles_read_back_the_same)
{
    rng random = {1};
    for (int round = 0; round < ROUNDS; round++) {
        union {
            uint64_t bits;
            double number;
        } drawn = {rng_next(&random)};
        if (isfinite(drawn.number))
            cr_assert(read_number(WRITTEN(json_double, drawn.number)) == drawn.number, "%a",
                      drawn.number);
    }
}

Test(json_write, random_floats_read_back_the_same)
{
    rng random = {2};
    for (int round = 0; round < ROUNDS; round++) {
        union {
            uint32_t bits;
            float number;
        } drawn = {(uint32_t)rng_next(&random)};
        if (isfinite(drawn.number))
            cr_assert((float)read_number(WRITTEN(json_float, drawn.number)) == drawn.number, "%a",
                      drawn.number);
    }
}

static void assert_has_shortest_digits(float number)
{
    decimal shortest = shortest_of_float(number);
    if (shortest.exponent >= 0)
        return;
    const char *digits =
        format("%0*llu", 1 - shortest.exponent, (unsigned long long)shortest.digits);
    int whole = (int)strlen(digits) + shortest.exponent;
    cr_assert_str_eq(WRITTEN(json_float, -number),
                     format("-%.*s.%s", whole, digits, digits + whole));
}

/* Few bits make for short decimals, and for ties between two that are as near. */
Test(json_write, floats_above_a_thousandth_have_the_digits_that_a_search_finds)
{
    rng random = {3};
    for (int exponent = -9; exponent < FLT_MANT_DIG; exponent++) {
        float power = ldexpf(1, exponent);
        assert_has_shortest_digits(nextafterf(power, INFINITY));
        assert_has_shortest_digits(nextafterf(2 * power, 0));
        for (int round = 0; round < ROUNDS / FLT_MANT_DIG; round++) {
            int bits = round % FLT_MANT_DIG;
            float fraction = ldexpf((float)rng_below(&random, (size_t)1 << bits), -bits);
            assert_has_shortest_digits(power * (1 + fraction));
        }
    }
}

Test(json_write, a_batch_of_floats_has_the_text_of_each)
{
    rng random = {4};
    float_batch batch = {{0, -0.0F, 0.1F, -0.01F, 0.001F, 1, 8388607.5F, FLT_MAX, NAN, INFINITY}};
    for (int round = 0; round < ROUNDS / FLOAT_BATCH; round++) {
        float_batch_spell(&batch);
        for (size_t i = 0; i < FLOAT_BATCH; i++) {
            char text[NUMBER_TEXT_SIZE];
            *float_batch_text(text, &batch, i) = '\0';
            cr_assert_str_eq(text, WRITTEN(json_float, batch.numbers[i]));
            batch.numbers[i] = rng_one_in(&random, 4) ? (float)rng_below(&random, 1000) * 100
                                                      : ldexpf((float)(int32_t)rng_next(&random),
                                                               -(int)rng_below(&random, 48));
        }
    }
}

Test(json_write, only_quotes_backslashes_and_control_characters_are_escaped)
{
    cr_assert_str_eq(WRITTEN(json_text, ""), "\"\"");
    cr_assert_str_eq(WRITTEN(json_text, "\"\\\n\r\t\x01\x1f/Ü😀"),
                     requote("'\\'\\\\\\n\\r\\t\\u0001\\u001f/Ü😀'"));
}

Test(json_write, every_ascii_character_reads_back_the_same)
{
    for (int character = 1; character < 128; character++) {
        const char *text = format("a%cb", character);
        const char *written = WRITTEN(json_text, text);
        cr_assert_str_eq(parsed(written, strlen(written))->valuestring, text);
    }
}

Test(json_write, commas_fall_between_members_and_items)
{
    ecs_buffer out = {0};
    json_open_item(&out, '{');
    json_text_member(&out, "text", "[");
    json_open_member(&out, "list", '[');
    json_entity_items(&out, (ecs_entity[]){1, 2}, 2);
    json_open_item(&out, '{');
    json_close(&out, '}');
    json_close(&out, ']');
    json_bool_member(&out, "last", true);
    json_close(&out, '}');
    cr_assert_str_eq(text_take(&out), requote("{'text':'[','list':[1,2,{}],'last':true}"));
}

Test(json_write, a_tree_is_written_compactly_on_one_line)
{
    const char *text = requote("{ 'a\\n' : [ 1.50, true, false, null, [ ], { } ],\n 'b': 'c' }");
    cr_assert_str_eq(WRITTEN(json_tree, parsed(text, strlen(text))),
                     requote("{'a\\n':[1.5,true,false,null,[],{}],'b':'c'}"));
}
