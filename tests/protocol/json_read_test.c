/* Strict reading: all that cJSON alone would let through or alter is refused. */
#include <ctype.h>
#include <stdlib.h>

#include "tests/protocol/support/pattern.h"
#include "tests/support/heap.h"
#include "tests/support/rng.h"

enum {
    NESTING = 8,
};

TestSuite(json_read, .init = json_init);

static rpc_error read_bytes(const char *text, size_t length)
{
    /* An exact copy with no terminator, so that a sanitizer sees any read past the end. */
    char *exact = memcpy(malloc(length), text, length);
    rpc_error error = {.memory = test_memory()};
    const cJSON *tree = json_parse(exact, length, NESTING, &error);
    free(exact);
    bool is_sound = tree && !error.kind && json_check(tree, &error);
    cr_assert_eq(is_sound, error.kind == RPC_NO_ERROR);
    return error;
}

static const char *assert_read_as(const char *text, rpc_error_kind kind)
{
    rpc_error error = read_bytes(requote(text), strlen(text));
    cr_assert_eq(error.kind, kind, "%s gave: %s", text, error.kind ? error.message : "no error");
    return error.message;
}

#define ASSERT_EACH_READ_AS(kind, ...)                                                             \
    for (const char *const *text = (const char *const[]){__VA_ARGS__, NULL}; *text; text++)        \
    assert_read_as(*text, kind)

static const cJSON *tree_of(const char *text)
{
    return parsed(requote(text), strlen(text));
}

Test(json_read, accepts_what_the_standard_allows)
{
    ASSERT_EACH_READ_AS(RPC_NO_ERROR, "{}", "[]", "''", "true", "false", "null", "0", "-0", "10",
                        "-1.5e+10", "0.1E-2", "1e308", " \t\r\n[ 1 , {'a' : null} ] \r\n", "{'':1}",
                        "'\x7f'", "'[[[[[[[[[[[[ 007'", "'\\\\u0000'");
}

Test(json_read, decodes_every_escape)
{
    cr_assert_str_eq(tree_of("'\\'\\\\\\/\\b\\f\\n\\r\\t'")->valuestring, "\"\\/\b\f\n\r\t");
    cr_assert_str_eq(tree_of("'\\u0041\\u00DC\\u20ac\\ud83d\\uDE00'")->valuestring, "AÜ€😀");
}

Test(json_read, refuses_invalid_utf8)
{
    ASSERT_EACH_READ_AS(RPC_PARSE_ERROR, "'\xff'", "'\x80'", "'\xc3'", "'\xc0\xaf'",
                        "'\xed\xa0\x80'", "'\xf4\x90\x80\x80'", "{'\xfe':1}");
    assert_mentions(assert_read_as("['ab\xff", RPC_PARSE_ERROR), "UTF-8 at byte 4");
}

Test(json_read, refuses_trailing_text)
{
    ASSERT_EACH_READ_AS(RPC_PARSE_ERROR, "{} x", "{}{}", "[]]", "1 2", "truex", "null,");
    cr_assert_eq(read_bytes("{}\0", 3).kind, RPC_PARSE_ERROR);
}

Test(json_read, refuses_raw_control_characters)
{
    ASSERT_EACH_READ_AS(RPC_PARSE_ERROR, "'a\tb'", "'a\nb'", "'\x1f'", "[\x01 1]", "\f1", "1\v");
    cr_assert_eq(read_bytes("\"a\0b\"", 5).kind, RPC_PARSE_ERROR);
}

Test(json_read, refuses_malformed_numbers)
{
    ASSERT_EACH_READ_AS(RPC_PARSE_ERROR, "007", "-01", "1.", "1.e3", ".5", "-.5", "-", "+1", "1e",
                        "1e+", "0x10", "[1-2]", "[1.2.3]", "NaN", "Infinity", "-Infinity");
}

Test(json_read, refuses_a_number_too_long_to_be_read_whole)
{
    assert_read_as(repeat("1", 63), RPC_NO_ERROR);
    assert_read_as(repeat("1", 64), RPC_PARSE_ERROR);
}

Test(json_read, refuses_numbers_that_are_not_finite)
{
    ASSERT_EACH_READ_AS(RPC_INVALID_VALUE, "1e999", "[[-1e999]]");
    assert_mentions(assert_read_as("{'speed':1e999}", RPC_INVALID_VALUE), "speed");
}

Test(json_read, refuses_escapes_that_would_cut_a_string_short)
{
    ASSERT_EACH_READ_AS(RPC_PARSE_ERROR, "'a\\u0000b'", "{'a\\u0000':1}", "'\\u12'", "'\\u12g4'",
                        "'\\u+123'", "'\\x41'", "'\\ud800'", "'\\udc00'", "'\\ud800\\u0041'",
                        "'\\ud800\\ud800'");
}

Test(json_read, refuses_broken_structure)
{
    ASSERT_EACH_READ_AS(RPC_PARSE_ERROR, " ", "[1,]", "[,1]", "{'a':1,}", "{'a'}", "{a:1}", "{1:1}",
                        "[}", "]", "tru", "/**/1", "\xef\xbb\xbf{}");
}

Test(json_read, refuses_a_message_cut_at_any_byte)
{
    const char *whole = requote("{'a':[-1.5e3,true,null],'b':'\\n\\ud83d\\ude00€','c':{}}");
    for (size_t length = 1; length < strlen(whole); length++)
        cr_assert_eq(read_bytes(whole, length).kind, RPC_PARSE_ERROR, "at %zu", length);
}

Test(json_read, refuses_repeated_keys_in_objects_of_any_size)
{
    ASSERT_EACH_READ_AS(RPC_INVALID_REQUEST, "[{'a':{'b':1,'b':1}}]", "{'a':1,'\\u0061':2}");
    const char *members = "'first':0";
    for (int i = 0; i < 40; i++) {
        assert_read_as(format("{%s,'First':0}", members), RPC_NO_ERROR);
        assert_mentions(assert_read_as(format("{%s,'first':0}", members), RPC_INVALID_REQUEST),
                        "\"first\"");
        members = format("%s,'key%d':0", members, i);
    }
}

Test(json_read, nesting_is_limited)
{
    assert_read_as(format("%s%s", repeat("[", NESTING), repeat("]", NESTING)), RPC_NO_ERROR);
    assert_read_as(format("%s{}%s", repeat("[", NESTING), repeat("]", NESTING)), RPC_LIMIT);
    assert_read_as(format("%s1,2%s", repeat("[", NESTING), repeat("]", NESTING)), RPC_NO_ERROR);
    assert_read_as(format("%s[1,2]%s", repeat("[", NESTING), repeat("]", NESTING)), RPC_LIMIT);
    assert_read_as(format("[%s[]]", repeat("[],", 100)), RPC_NO_ERROR);
    assert_read_as(repeat("[", 100000), RPC_LIMIT);
}

Test(json_read, members_are_found_by_their_exact_key)
{
    const cJSON *object = tree_of("{'Name':1,'name':2}");
    cr_assert_eq(json_member(object, "name")->valuedouble, 2);
    cr_assert_null(json_member(object, "NAME"));
    cr_assert_null(json_member(tree_of("['name']"), "name"));
    cr_assert_null(json_member(NULL, "name"));
}

Test(json_read, long_integers_keep_their_digits)
{
    const char *text = "[1,'2',{'a':18446744073709551615},2.5,[-9007199254740993],3]";
    cr_assert_str_eq(printed(tree_of(text)), requote(text));
}

Test(json_read, integers_of_every_length_keep_their_place_among_nulls)
{
    const char *digits = "1234567890123456789012345";
    for (int length = 1; length <= (int)strlen(digits); length++) {
        const char *integer = format("%.*s", length, digits);
        const char *text =
            format("[%s,null,{'null':-%s,'n':null},'null',[null,%s]]", integer, integer, integer);
        const cJSON *tree = tree_of(text);
        cr_assert_str_eq(printed(tree), requote(text));
        cr_assert_eq(tree->child->valuedouble, strtod(integer, NULL));
        cr_assert_str_eq(printed(tree_of(integer)), integer);
    }
}

Test(json_read, an_integer_out_of_place_is_refused_at_its_byte)
{
    ASSERT_EACH_READ_AS(RPC_PARSE_ERROR, "{1234:1}", "n1234", "1234l", "[1234-5678]", "01234");
    assert_mentions(assert_read_as("[123456 7890]", RPC_PARSE_ERROR), "at byte 8");
}

Test(json_read, lists_of_handles_keep_their_place_among_other_values)
{
    const char *mixed = "[null,[[1,22],[333,4444,{'a':[5,6]}],[7,null],[8,9.5]],[[[0,1]]],12345,"
                        "[999999999999999,9007199254740993],[1e+30,2],{'n':[[1],[2]]},null]";
    cr_assert_str_eq(printed(tree_of(mixed)), requote(mixed));
    assert_mentions(assert_read_as("[[1,2] [3,4]]", RPC_PARSE_ERROR), "at byte 7");
    ASSERT_EACH_READ_AS(RPC_PARSE_ERROR, "{[1,2]:3}", "nul[1,2]", "[1,2]l", "[1,2][3,4]", "[1,02]");
}

/* A negative number keeps a list from being read as handles, and so leaves it to cJSON. */
static void assert_read_like_negatives(const char *text)
{
    char negated[32];
    char *end = negated;
    for (const char *at = text; *at; *end++ = *at++) {
        if (isdigit(*at) && !isdigit(at[-1]))
            *end++ = '-';
    }
    *end = '\0';
    rpc_error_kind kind = read_bytes(text, strlen(text)).kind;
    if (kind != read_bytes(negated, strlen(negated)).kind)
        cr_assert_fail("%s and %s differ", text, negated);
    if (kind != RPC_NO_ERROR)
        return;
    char compact[32];
    end = compact;
    for (const char *at = text; *at; at++) {
        if (*at != ' ')
            *end++ = *at;
    }
    *end = '\0';
    cr_assert_str_eq(printed(tree_of(text)), compact);
}

Test(json_read, every_short_list_of_digits_is_read_as_cjson_reads_it)
{
    static const char alphabet[] = "[],01 ";
    const size_t letters = strlen(alphabet);
    for (size_t code = 0; code < letters * letters * letters * letters * letters * letters;
         code++) {
        char text[] = "[......]";
        for (size_t i = 1, rest = code; text[i] == '.'; i++, rest /= letters)
            text[i] = alphabet[rest % letters];
        assert_read_like_negatives(text);
    }
}

Test(json_read, trimming_takes_off_a_byte_order_mark_and_white_space)
{
    const char *line = "\xef\xbb\xbf \tsome text\r\n";
    size_t length = strlen(line);
    const char *text = text_trim(line, &length);
    cr_assert_str_eq(format("%.*s", (int)length, text), "some text");
}

Test(json_read, running_out_of_memory_is_a_limit_and_not_a_parse_error)
{
    const char *text = format("[%s1]", repeat("12345678901234567890,", 2000));
    test_heap *heap = heap_create();
    size_t allowed = 0;
    for (bool was_refused = true; was_refused; allowed++) {
        arena memory = {.allocator = &heap->allocator};
        rpc_error error = {.memory = &memory};
        heap_fail_after(heap, allowed);
        bool succeeded = json_parse(text, strlen(text), NESTING, &error) != NULL;
        was_refused = heap_recover(heap);
        cr_assert_eq(succeeded, !was_refused);
        cr_assert_eq(error.kind, was_refused ? RPC_LIMIT : RPC_NO_ERROR);
        arena_clear(&memory);
    }
    cr_assert_gt(allowed, 1);
    heap_destroy(heap);
}

Test(json_read, whatever_survives_mutation_is_written_and_read_back_the_same)
{
    static const char bytes[] = "{}[]\",:\\u0d8-+.eE19 \t\x01\xc3\xa9";
    rng random = {1};
    size_t accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char *text = requote("{'a':[10,-2.5e3,true],'b':'x\\u00e9\\n','c':{'d':null}}");
        for (size_t edits = 1 + rng_below(&random, 3); edits > 0; edits--)
            text[rng_below(&random, strlen(text))] = bytes[rng_below(&random, strlen(bytes))];
        if (read_bytes(text, strlen(text)).kind)
            continue;
        const char *written = printed(tree_of(text));
        cr_assert_str_eq(printed(tree_of(written)), written);
        accepted++;
    }
    cr_assert_gt(accepted, 100);
}
