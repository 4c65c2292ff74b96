/* The primitives of the stored formats. */
#include "ecs/base/codec.h"

#include <criterion/criterion.h>

#define DECODER_OF(literal) ((decoder){.at = (literal), .left = sizeof(literal) - 1})

Test(codec, numbers_of_every_width_come_back)
{
    ecs_buffer out = {0};
    for (unsigned shift = 0; shift < 64; shift++) {
        encode_number(&out, UINT64_MAX >> shift);
        encode_number(&out, UINT64_C(1) << shift);
    }
    decoder in = {.at = out.data, .left = out.size};
    for (unsigned shift = 0; shift < 64; shift++) {
        cr_assert_eq(decode_number(&in, UINT64_MAX), UINT64_MAX >> shift);
        cr_assert_eq(decode_number(&in, UINT64_MAX), UINT64_C(1) << shift);
    }
    cr_assert(!in.failed && in.left == 0);
    ecs_buffer_clear(&out);
}

Test(codec, steps_come_back_and_short_ones_take_a_byte)
{
    static const uint64_t path[] = {1000, 1063, 999, 999, 0, UINT64_MAX, UINT64_C(1) << 63, 0};
    ecs_buffer out = {0};
    for (size_t i = 1; i < COUNT_OF(path); i++) {
        encode_step(&out, path[i - 1], path[i]);
        cr_assert(i > 3 || out.size == i);
    }
    decoder in = {.at = out.data, .left = out.size};
    for (size_t i = 1; i < COUNT_OF(path); i++)
        cr_assert_eq(decode_step(&in, path[i - 1]), path[i]);
    cr_assert(!in.failed && in.left == 0);
    ecs_buffer_clear(&out);
}

Test(codec, a_number_needs_only_its_own_room_under_a_limit)
{
    ecs_buffer out = {.limit = 2};
    encode_number(&out, 300);
    cr_assert_not(out.failed);
    cr_assert_arr_eq(out.data, "\xac\x02", 2);
    ecs_buffer_clear(&out);
}

Test(codec, null_and_empty_texts_stay_apart)
{
    ecs_buffer out = {0};
    encode_text(&out, NULL);
    encode_text(&out, "");
    encode_text(&out, "text");
    decoder in = {.at = out.data, .left = out.size};
    cr_assert_null(decode_text(&in));
    cr_assert_str_eq(decode_text(&in), "");
    cr_assert_str_eq(decode_name(&in), "text");
    cr_assert(!in.failed && in.left == 0);
    ecs_buffer_clear(&out);
}

Test(codec, a_cut_or_oversized_number_fails)
{
    decoder inputs[] = {
        DECODER_OF(""),
        DECODER_OF("\x80"),
        DECODER_OF("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x02"),
        DECODER_OF("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"),
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        cr_assert_eq(decode_number(&inputs[i], UINT64_MAX), 0);
        cr_assert(inputs[i].failed, "input %zu", i);
    }
}

Test(codec, a_failure_is_final)
{
    decoder in = DECODER_OF("\x09\x01\x01");
    cr_assert_eq(decode_number(&in, 8), 0);
    cr_assert_eq(decode_number(&in, 8), 0);
    cr_assert_null(decode_raw(&in, 0));
    cr_assert(in.failed);
}

Test(codec, a_malformed_name_fails)
{
    decoder inputs[] = {
        DECODER_OF("\0"),
        DECODER_OF("\2xy"),
        DECODER_OF("\3x\0\0"),
        DECODER_OF("\3x\0"),
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        cr_assert_str_eq(decode_name(&inputs[i]), "");
        cr_assert(inputs[i].failed, "input %zu", i);
    }
}
