#include "server/sim/plan.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistr.h>
#include <uv.h>

#include "protocol/json_build.h"
#include "server/sim/locate.h"
#include "server/sim/text.h"
#include "server/sim/variant.h"

#define MOST_EXACT ((size_t)JSON_EXACT_INTEGER)
#define MEMBER(name) offsetof(sim_plan, name)

typedef enum {
    FRAMES,
    SEED,
    SET,
    SAMPLE,
    EVERY,
    FROM,
    OUTPUT,
    SEEDS,
    SWEEP,
    JOBS,
    DATA,
    ROOM,
    OWN_COUNT,
} own_option;

/* These are never read from the environment, where ECSD_DATA is meant for the daemon. */
static const config_option own[OWN_COUNT] = {
    [FRAMES] = {"frames", "N", MEMBER(frames), NULL, 0, MOST_EXACT, "the frame to stop at"},
    [SEED] = {"seed", "N", MEMBER(first_seed), NULL, 0, MOST_EXACT,
              "the random seed (default one that is chosen)"},
    [SET] = {"set", "KEY=VALUE", .summary = "put JSON, or else text, in the context; repeatable"},
    [SAMPLE] = {"sample", "SAMPLE", .summary = "such as 'sheep=count() of Sheep'; repeatable"},
    [EVERY] = {"every", "N", MEMBER(every), "1", 1, MOST_EXACT, "frames between samples"},
    [FROM] = {"from", "N", MEMBER(from), "0", 0, MOST_EXACT, "give no samples before this frame"},
    [OUTPUT] = {"output", "FILE", MEMBER(output),
                .summary = "a .csv or .jsonl for the samples (default standard output)"},
    [SEEDS] = {"seeds", "FIRST..LAST", .summary = "make a run for each seed"},
    [SWEEP] = {"sweep", "KEY=A,B,...", .summary = "make a run for each value; repeatable"},
    [JOBS] = {"jobs", "N", MEMBER(jobs), NULL, 1, 1024, "runs at a time (default one a core)"},
    [DATA] = {"data", "DIR", MEMBER(data), .summary = "keep checkpoints there, and resume them"},
    [ROOM] = {"room", "NAME", MEMBER(room), .summary = "the room's name (default the script's)"},
};

/* The daemon's options that a stage uses. With no neighbours to hold up, the limits on work only
 * have to end what would never end. */
static const struct {
    const char *name;
    const char *fallback; /* NULL for the daemon's, as with the next */
    const char *summary;
} borrowed[] = {
    {"scripts", .summary = "where to look for a SCRIPT that is a name"},
    {"max-nesting"},
    {"max-output", .summary = "what a frame emits"},
    {"max-query-steps", "5000000000"},
    {"max-entities"},
    {"max-room-memory"},
    {"max-script-memory"},
    {"max-script-steps", "2000000000"},
    {"max-script-time", "60000"},
};

enum {
    OPTION_COUNT = OWN_COUNT + COUNT_OF(borrowed),
    OPTION_HELP = 'h',
};

static config_option option_at(size_t index)
{
    if (index < OWN_COUNT)
        return own[index];
    index -= OWN_COUNT;
    config_option option = *config_find(borrowed[index].name);
    if (borrowed[index].fallback)
        option.fallback = borrowed[index].fallback;
    if (borrowed[index].summary)
        option.summary = borrowed[index].summary;
    return option;
}

static void print_help(void)
{
    puts("Usage: ecsd sim SCRIPT --frames N [OPTION]...\n"
         "Run a room's script flat out, with no listener.\n"
         "SCRIPT is a .lua or .so file, a folder with a room.lua or room.so, or a name under\n"
         "--scripts.\n");
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        config_option option = option_at(i);
        config_describe(&option);
    }
    puts("  --help\n\n"
         "--scripts and the --max limits can also be set in the environment, as for the daemon.\n"
         "Without --sample, any of --every, --from and --output takes the script's own samples.\n"
         "Each run ends with a line of JSON: its seed, frame, entities and digest.\n"
         "The exit status is 0 once all have reached --frames, 1 after a failure, 2 for bad\n"
         "usage, and 128 plus the number of a signal that stopped them.\n\n"
         "  ecsd sim examples/ecosystem --frames 10000 --seed 1 --every 10 --output run.csv\n"
         "  ecsd sim examples/ecosystem --frames 1000 --seeds 1..8 --sweep regrowth=1,2 --from "
         "1000\n"
         "  ecsd sim examples/ecosystem --frames 10000000 --data long-run");
}

static bool take_seeds(sim_plan *plan, const char *range, rpc_error *error)
{
    const char *dots = strstr(range, "..");
    if (!dots)
        return rpc_fail(error, RPC_INVALID_PARAMS,
                        "--seeds takes a range such as 1..32, not \"%s\"", range);
    config_option bound = {"seeds", "number", .most = MOST_EXACT};
    const char *first = arena_copy_text(&plan->memory, range, (size_t)(dots - range));
    size_t last;
    if (!first)
        return rpc_fail_no_memory(error);
    if (!config_apply_flag(&plan->first_seed, &bound, first))
        return false;
    bound.least = plan->first_seed;
    if (!config_apply_flag(&last, &bound, dots + strlen("..")))
        return false;
    plan->seed_count = last - plan->first_seed + 1;
    plan->sweeps_seeds = true;
    return true;
}

/* These give false with an error, or else have printed why. */

static bool take_own(sim_plan *plan, own_option which, const char *text, rpc_error *error)
{
    bool is_path = which == OUTPUT || which == DATA;
    if (!is_path && u8_check((const uint8_t *)text, strlen(text)))
        return rpc_fail(error, RPC_INVALID_PARAMS, "--%s is not UTF-8", own[which].name);
    plan->has_seed |= which == SEED || which == SEEDS;
    plan->takes_samples |= which == SAMPLE || which == EVERY || which == FROM || which == OUTPUT;
    switch (which) {
    case SET:
        return variants_set(plan, text, error);
    case SWEEP:
        return variants_sweep(plan, text, error);
    case SEEDS:
        return take_seeds(plan, text, error);
    case SAMPLE:
        return json_add(plan->samples, NULL, json_new_text(&plan->memory, text)) ||
               rpc_fail_no_memory(error);
    default:
        return config_apply_flag(plan, &own[which], text);
    }
}

static bool choose_format(sim_plan *plan, rpc_error *error)
{
    const char *ending = plan->output ? strrchr(plan->output, '.') : ".jsonl";
    plan->is_csv = ending && strcasecmp(ending, ".csv") == 0;
    return plan->is_csv || (ending && strcasecmp(ending, ".jsonl") == 0) ||
           rpc_fail(error, RPC_INVALID_PARAMS, "--output must end in .csv or .jsonl");
}

static bool complete(sim_plan *plan, const char *const *flags, char **operands, rpc_error *error)
{
    for (size_t i = OWN_COUNT; i < OPTION_COUNT; i++) {
        config_option option = option_at(i);
        if (!config_settle(&plan->settings, &option, flags[i]))
            return false;
    }
    if (!operands[0])
        return rpc_fail(error, RPC_INVALID_PARAMS, "give a SCRIPT to run");
    if (operands[1])
        return rpc_fail(error, RPC_INVALID_PARAMS, "unexpected argument \"%s\"", operands[1]);
    if (!flags[FRAMES])
        return rpc_fail(error, RPC_INVALID_PARAMS, "give --frames N, the frame to stop at");
    if (flags[SEED] && flags[SEEDS])
        return rpc_fail(error, RPC_INVALID_PARAMS, "give --seed or --seeds, and not both");
    size_t last_sampled = plan->frames - plan->frames % plan->every;
    if (plan->from > last_sampled)
        return rpc_fail(error, RPC_INVALID_PARAMS,
                        "--from %zu leaves no rows, as the last frame to be sampled is %zu",
                        plan->from, last_sampled);
    if (plan->data && plan->swept->child && !plan->has_seed)
        return rpc_fail(error, RPC_INVALID_PARAMS,
                        "--sweep with --data needs --seed or --seeds, so that it can be resumed");
    return choose_format(plan, error) && locate_script(plan, operands[0], error) &&
           variants_count(plan, error) && (!plan->data || variants_check_names(plan, error));
}

static config_outcome read_options(sim_plan *plan, int argc, char **argv, rpc_error *error)
{
    struct option options[OPTION_COUNT + 2] = {
        [OPTION_COUNT] = {"help", no_argument, NULL, OPTION_HELP},
    };
    for (size_t i = 0; i < OPTION_COUNT; i++)
        options[i] = (struct option){option_at(i).name, required_argument, NULL, (int)i};

    const char *flags[OPTION_COUNT] = {0};
    for (int found; (found = getopt_long(argc, argv, "h", options, NULL)) >= 0;) {
        if (found == OPTION_HELP) {
            print_help();
            return CONFIG_ANSWERED;
        }
        if (found >= OPTION_COUNT ||
            (found < OWN_COUNT && !take_own(plan, (own_option)found, optarg, error)))
            return CONFIG_REFUSED;
        flags[found] = optarg;
    }
    return complete(plan, flags, argv + optind, error) ? CONFIG_RUN : CONFIG_REFUSED;
}

config_outcome plan_read(sim_plan *plan, int argc, char **argv)
{
    *plan = (sim_plan){
        .first_seed = arc4random(),
        .seed_count = 1,
        .jobs = uv_available_parallelism(),
        .every = 1,
    };
    plan->fixed = json_new(&plan->memory, cJSON_Object);
    plan->swept = json_new(&plan->memory, cJSON_Object);
    plan->samples = json_new(&plan->memory, cJSON_Array);

    rpc_error error = {.memory = &plan->memory};
    config_outcome outcome = CONFIG_REFUSED;
    if ((plan->fixed && plan->swept && plan->samples) || rpc_fail_no_memory(&error))
        outcome = read_options(plan, argc, argv, &error);
    if (outcome != CONFIG_REFUSED)
        return outcome;
    if (error.kind)
        fprintf(stderr, "ecsd: %s\n", rpc_error_text(&error, &(rpc_sentence){0}));
    fputs("Try 'ecsd sim --help'.\n", stderr);
    return outcome;
}

void plan_clear(sim_plan *plan)
{
    arena_clear(&plan->memory);
}
