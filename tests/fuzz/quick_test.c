/* Every target on its seeds, and on a short run of blind mutations of them. FUZZ_SEED and FUZZ_RUNS
 * choose another run. A failure prints its input, in the form of a seed. */
#include <criterion/criterion.h>
#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/json_read.h"
#include "tests/fuzz/support/input.h"
#include "tests/fuzz/support/seeds.h"
#include "tests/support/environment.h"

enum {
    DEFAULT_RUNS = 1500,
    MOST_MUTATIONS = 3,
    LONGEST_SPLICE = 24,
};

/* For the handler of SIGABRT. */
static byte_span running;

static void print_running(int signal_number)
{
    (void)signal_number;
    fputs("== the input that failed\n", stderr);
    for (size_t i = 0; i < running.size; i++) {
        unsigned char byte = (unsigned char)running.data[i];
        fprintf(stderr, isprint(byte) && byte != '\\' ? "%c" : "\\x%02x", byte);
    }
    fputc('\n', stderr);
}

/* The copy has no room to spare, so reading past its end is caught. */
static bool run(const fuzz_target *target, void *shared, const ecs_buffer *input)
{
    char *copy = malloc(size_max(input->size, 1));
    cr_assert_not_null(copy);
    if (input->data)
        memcpy(copy, input->data, input->size);
    running = (byte_span){copy, input->size};
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = print_running}, NULL);
    bool is_accepted = target->run(shared, running);
    signal(SIGABRT, SIG_DFL);
    free(copy);
    return is_accepted;
}

static byte_span any_seed(const seed_array *seeds, rng *random)
{
    return span_of(&seeds->items[rng_below(random, seeds->count)].input);
}

static byte_span take_some(byte_span *rest, size_t most, rng *random)
{
    return span_take(rest, rng_below(random, size_min(rest->size, most) + 1));
}

/* Changes a byte, or puts a part of any seed in the place of a few. */
static void mutate(ecs_buffer *input, const seed_array *seeds, rng *random)
{
    ecs_buffer old = buffer_take(input);
    byte_span rest = span_of(&old);
    byte_span kept = take_some(&rest, rest.size, random);
    buffer_append(input, kept.data, kept.size);
    if (rest.size > 0 && rng_one_in(random, 2)) {
        unsigned char byte = (unsigned char)*span_take(&rest, 1).data;
        buffer_append_byte(input, (char)(byte ^ 1U << rng_below(random, 8)));
    } else {
        byte_span donor = any_seed(seeds, random);
        take_some(&donor, donor.size, random);
        byte_span graft = take_some(&donor, LONGEST_SPLICE, random);
        buffer_append(input, graft.data, graft.size);
        take_some(&rest, LONGEST_SPLICE, random);
    }
    buffer_append(input, rest.data, rest.size);
    ecs_buffer_clear(&old);
}

static void try_mutations(const fuzz_target *target, void *shared, const seed_array *seeds)
{
    rng random = {from_environment("FUZZ_SEED", 1)};
    size_t runs = from_environment("FUZZ_RUNS", DEFAULT_RUNS);
    size_t accepted = 0;
    for (size_t i = 0; i < runs; i++) {
        ecs_buffer input = {0};
        byte_span start = any_seed(seeds, &random);
        buffer_append(&input, start.data, start.size);
        for (size_t left = 1 + rng_below(&random, MOST_MUTATIONS); left > 0; left--)
            mutate(&input, seeds, &random);
        accepted += run(target, shared, &input);
        ecs_buffer_clear(&input);
    }
    cr_assert(accepted > 0 && accepted < runs, "%zu of %zu got past the reader", accepted, runs);
}

static void try_target(const fuzz_target *target)
{
    json_init();
    void *shared = target->open();
    seed_array seeds = seeds_read(target, shared);
    for (const seed *next = seeds.items; next < seeds.items + seeds.count; next++)
        cr_expect_neq(run(target, shared, &next->input), next->is_refused, "%s: %s", target->name,
                      next->title);
    try_mutations(target, shared, &seeds);
    seeds_clear(&seeds);
    target->close(shared);
}

#define TARGET_TEST(name)                                                                          \
    Test(name, keeps_its_promises_on_seeds_and_their_mutations)                                    \
    {                                                                                              \
        try_target(&name##_target);                                                                \
    }
FUZZ_TARGETS(TARGET_TEST)

/* Without this, the linker would take the daemon's. */
int main(int argc, char **argv)
{
    struct criterion_test_set *tests = criterion_initialize();
    bool has_passed = !criterion_handle_args(argc, argv, true) || criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
