/* Speaks to Valkey in RESP. An edge is a member of two sets: out:Likes:SOURCE holds its target,
 * and in:Likes:TARGET its source. */
#include <inttypes.h>
#include <string.h>

#include "bench/common/support.h"
#include "bench/load/dialect.h"

static void write_text(FILE *out, const char *text)
{
    fprintf(out, "$%zu\r\n%s\r\n", strlen(text), text);
}

static void write_entity(FILE *out, const char *prefix, uint32_t entity)
{
    char text[32];
    snprintf(text, sizeof text, "%s%" PRIu32, prefix, entity);
    write_text(out, text);
}

/* Nothing is needed, but an answer shows that the connection is accepted before timing starts. */
static size_t write_greeting(FILE *out)
{
    fputs("*1\r\n$4\r\nPING\r\n", out);
    return 1;
}

static void check_greeting(const char *reply)
{
    if (strcmp(reply, "+PONG\r") != 0)
        fail("Valkey refused a connection: %s", reply);
}

static size_t write_calls(FILE *out, size_t id, const edge *edges, size_t count)
{
    (void)id;
    for (size_t i = 0; i < count; i++) {
        fputs("*6\r\n$5\r\nFCALL\r\n$6\r\nrelate\r\n$1\r\n0\r\n", out);
        write_entity(out, "", edges[i].source);
        write_text(out, "Likes");
        write_entity(out, "", edges[i].target);
    }
    return count;
}

static void write_sadd(FILE *out, const char *index, uint32_t owner, uint32_t member)
{
    fputs("*3\r\n$4\r\nSADD\r\n", out);
    write_entity(out, index, owner);
    write_entity(out, "", member);
}

static size_t write_sadds(FILE *out, size_t id, const edge *edges, size_t count)
{
    (void)id;
    for (size_t i = 0; i < count; i++) {
        write_sadd(out, "out:Likes:", edges[i].source, edges[i].target);
        write_sadd(out, "in:Likes:", edges[i].target, edges[i].source);
    }
    return 2 * count;
}

static size_t read_reply(const char *reply, size_t id)
{
    if (strcmp(reply, ":0\r") != 0 && strcmp(reply, ":1\r") != 0)
        fail("Valkey refused request %zu: %s", id, reply);
    return reply[1] == '1';
}

const dialect dialect_valkey_function = {
    .name = "valkey-function",
    .write_greeting = write_greeting,
    .check_greeting = check_greeting,
    .write_request = write_calls,
    .read_reply = read_reply,
    .changes_per_new_edge = 1,
};

const dialect dialect_valkey_sadd = {
    .name = "valkey-sadd",
    .write_greeting = write_greeting,
    .check_greeting = check_greeting,
    .write_request = write_sadds,
    .read_reply = read_reply,
    .changes_per_new_edge = 2,
};
