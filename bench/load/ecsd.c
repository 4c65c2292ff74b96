/* Speaks to ecsd: JSON-RPC, one message a line. Replies are searched for their members and not
 * parsed, so that the load generator stays well ahead of the server. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench/common/support.h"
#include "bench/load/dialect.h"

static size_t write_greeting(FILE *out)
{
    const char *token = getenv("ECSD_TOKEN");
    if (!token)
        fail("ECSD_TOKEN is not set");
    fprintf(out, "{\"id\":0,\"method\":\"auth\",\"params\":{\"token\":\"%s\"}}\n", token);
    fputs("{\"id\":0,\"method\":\"join\",\"params\":{\"room\":\"bench\"}}\n", out);
    return 2;
}

static void require_result(const char *reply)
{
    if (!strstr(reply, "\"result\":"))
        fail("ecsd refused a request: %s", reply);
}

static size_t write_request(FILE *out, size_t id, const edge *edges, size_t count)
{
    fprintf(out, "{\"id\":%zu,\"method\":\"relate\",\"params\":{\"relation\":\"Likes\",", id);
    if (count == 1) {
        fprintf(out, "\"source\":%" PRIu32 ",\"target\":%" PRIu32, edges->source, edges->target);
    } else {
        fputs("\"edges\":[", out);
        for (size_t i = 0; i < count; i++)
            fprintf(out, "%s[%" PRIu32 ",%" PRIu32 "]", i ? "," : "", edges[i].source,
                    edges[i].target);
        fputs("]", out);
    }
    fputs("}}\n", out);
    return 1;
}

static size_t number_after(const char *reply, const char *key)
{
    const char *member = strstr(reply, key);
    if (!member)
        fail("a reply lacks %s in %s", key, reply);
    return strtoul(member + strlen(key), NULL, 10);
}

static size_t read_reply(const char *reply, size_t id)
{
    require_result(reply);
    if (number_after(reply, "\"id\":") != id)
        fail("expected the reply to request %zu, and got %s", id, reply);
    return number_after(reply, "\"changed\":");
}

const dialect dialect_ecsd = {
    .name = "ecsd",
    .write_greeting = write_greeting,
    .check_greeting = require_result,
    .write_request = write_request,
    .read_reply = read_reply,
    .changes_per_new_edge = 1,
};
