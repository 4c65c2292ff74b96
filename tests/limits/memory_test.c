/* A daemon that the machine refuses memory. A sanitizer needs all the address space, so under one
 * it is large blocks that are refused. Any other daemon gets a real cap; see tests/soak/memory.sh.
 */
#include <stdlib.h>
#include <sys/resource.h>

#include "tests/limits/support/limits.h"
#include "tests/support/environment.h"
#include "tests/support/rng.h"

enum {
    LARGEST_BLOCK_MB = 4,
    SPARE_KB = 24 << 10, /* under the cap */
    PAST_MEMORY = 40 << 20,
};

static rlim_t daemon_data_kb(void)
{
    const char *status = file_read(format("/proc/%d/status", daemon_pid()));
    return strtoull(strstr(status, "VmData:") + strlen("VmData:"), NULL, 10);
}

static void set_largest_block(size_t megabytes)
{
    static const char *const variables[] = {"ASAN_OPTIONS", "TSAN_OPTIONS"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *options = getenv(variables[i]);
        setenv(variables[i],
               format("%s:allocator_may_return_null=1:max_allocation_size_mb=%zu",
                      options ? options : "", megabytes),
               true);
    }
}

static void cap_data(rlim_t bytes)
{
    bool is_sanitized = daemon_data_kb() > 1 << 30;
    struct rlimit cap = {bytes, RLIM_INFINITY};
    cr_assert(is_sanitized || prlimit(daemon_pid(), RLIMIT_DATA, &cap, NULL) == 0);
}

static void leave_little_spare(void)
{
    cap_data((daemon_data_kb() + SPARE_KB) << 10);
}

static client *start_short_of_memory(const char *flags)
{
    set_largest_block(LARGEST_BLOCK_MB);
    client *c = start_with_note(flags);
    set_largest_block(0); /* for its successor */
    leave_little_spare();
    return c;
}

TRANSPORTS_TEST(memory, a_message_that_does_not_fit_ends_its_connection_with_the_reason)
{
    client *c = start_short_of_memory("--max-message 64MB");
    caller *sender = caller_open(by, connect_tcp(), daemon_token(), "arena");
    caller_post(sender, "ping {%s}", repeat(" ", PAST_MEMORY));
    const char *reason = by == BY_WEBSOCKET ? ws_assert_closed(sender->ws, 1011)
                         : by == BY_HTTP
                             ? assert_http_error(http_receive(sender->wire), 503, "limit")
                             : text_at(notification(sender->wire, "warning"), "message");
    cr_assert_str_eq(reason, "the server is out of memory");
    disconnect(sender->wire);
    call(c, "spawn");
}

E2E_TEST(memory, what_is_past_a_limit_is_refused_without_the_memory_that_it_asks_for)
{
    client *c = start_short_of_memory("--max-message 1MB --max-reply 1MB");
    assert_mentions(refused(c, "limit", "spawn {'count':10000001}"), "--max-entities");
    send_line(c, "%s", repeat("[", 1 << 20));
    assert_names_limit(at(receive(c), "error"), "--max-nesting");
    const char *gets = repeat("{'method':'get','params':{'entity':1}},", 2000);
    assert_mentions(refused(c, "limit", "transaction {'commands':[%s{'method':'spawn'}]}", gets),
                    "--max-reply");
    send_bytes(c, repeat("x", PAST_MEMORY), PAST_MEMORY);
    assert_names_limit(at(receive(c), "error"), "--max-message");
}

static const char *greedy_command(rng *random)
{
    size_t count = (size_t)1 << rng_below(random, 21);
    const char *text = repeat("x", (size_t)1 << rng_below(random, 17));
    switch (rng_below(random, 6)) {
    case 0:
        return format("'spawn','params':{'count':%zu,'relations':{'ChildOf':1}}", count / 8 + 1);
    case 1:
        return format("'spawn','params':{'count':%zu,'components':{'Note':{'text':'%s'}}}",
                      size_min(count, (PAST_MEMORY / 4) / (strlen(text) + 1000)), text);
    case 2:
        return "'delete','params':{'query':'ChildOf || Note, $this != #1'}";
    case 3:
        return "'query','params':{'query':'Note','select':'count()'}";
    case 4:
        return "'query','params':{'query':'','order_by':'-$this','limit':1}";
    default:
        return "'update','params':{'query':'Note','set':{'Note.text':'\\'short\\''}}";
    }
}

typedef enum {
    OUTCOME_UNKNOWN,
    OUTCOME_DONE,
    OUTCOME_REFUSED,
} outcome;

/* Each write names an entity after its round, by which it can be told whether it stood. */
static outcome try_write(client *c, rng *random, size_t round)
{
    if (rng_one_in(random, 10))
        tell(c, "%s", rng_one_in(random, 2) ? "room.snapshot" : "room.diff {'from':1,'limit':1}");
    post(c, "transaction {'commands':[{'method':'spawn','params':{'name':'%zu'}},{'method':%s}]}",
         round, greedy_command(random));
    const cJSON *response = reply(c);
    if (find(response, "result"))
        return OUTCOME_DONE;
    const char *kind = response ? text_at(response, "error.data.kind") : "storage";
    assert_mentions("limit storage", kind);
    return strcmp(kind, "limit") == 0 ? OUTCOME_REFUSED : OUTCOME_UNKNOWN;
}

/* A daemon with no memory at all cannot take a connection until it is given some. */
static client *reconnect(client *ended)
{
    disconnect(ended);
    cap_data(RLIM_INFINITY);
    client *c = connect_room("arena");
    leave_little_spare();
    return c;
}

E2E_TEST(memory, running_out_gives_errors_and_loses_nothing)
{
    rng random = {from_environment("SEED", 1)};
    size_t rounds = from_environment("ROUNDS", 40);
    outcome *outcomes = arena_alloc(test_memory(), rounds * sizeof *outcomes);
    client *c = start_short_of_memory("");
    size_t refusals = 0;
    for (size_t round = 0; round < rounds; round++) {
        outcomes[round] = try_write(c, &random, round);
        refusals += outcomes[round] != OUTCOME_DONE;
        if (c->has_ended)
            c = reconnect(c);
    }
    cr_assert(refusals > 0 && refusals < rounds, "%zu were refused", refusals);
    cr_log_info("%zu of %zu writes were refused", refusals, rounds);
    c = restart_in_arena(SIGKILL);
    for (size_t round = 0; round < rounds; round++) {
        if (outcomes[round] == OUTCOME_DONE)
            call(c, "get {'entity':'%zu'}", round);
        if (outcomes[round] == OUTCOME_REFUSED)
            refused(c, "not_found", "get {'entity':'%zu'}", round);
    }
}
