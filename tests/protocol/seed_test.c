#include "protocol/seed.h"
#include "tests/protocol/support/pattern.h"

#define ZEROES "\"00000000000000000000000000000000\""

Test(seed, comes_back_as_it_was_given)
{
    const char *const texts[] = {"0", "9007199254740991", ZEROES,
                                 "\"0123456789abcdeffedcba9876543210\""};
    rpc_seed seed = {0};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        rpc_seed_read(&seed, texts[i]);
        rpc_seed_text written = rpc_seed_write(&seed);
        cr_assert_str_eq(written.json, texts[i]);
    }
}

Test(seed, a_secret_is_the_key_of_aes)
{
    rpc_seed seed = {0};
    rpc_seed_read(&seed, ZEROES);
    uint64_t hash = 0;
    cr_assert(rpc_seed_conceal(&seed, &hash, 1));
    cr_assert_arr_eq(&hash, "\x66\xe9\x4b\xd4\xef\x8a\x2c\x3b", sizeof hash);
    rpc_seed_tidy(&seed);
}

Test(seed, a_number_does_not_depend_on_what_is_drawn_with_it)
{
    rpc_seed seed = {0};
    rpc_seed_read(&seed, rpc_seed_pick().json);
    uint64_t together[200];
    for (size_t i = 0; i < COUNT_OF(together); i++)
        together[i] = i;
    cr_assert(rpc_seed_conceal(&seed, together, COUNT_OF(together)));
    for (size_t i = 0; i < COUNT_OF(together); i++) {
        uint64_t alone = i;
        cr_assert(rpc_seed_conceal(&seed, &alone, 1));
        cr_assert(alone == together[i] && alone != i);
        rpc_seed_tidy(&seed);
    }
}
