#include "tests/limits/support/limits.h"

#include <glob.h>
#include <sys/socket.h>

static struct {
    const char *flags[64];
    size_t count;
} enrolled;

void edge_enrol(const char *flag)
{
    ECS_ASSERT(enrolled.count < COUNT_OF(enrolled.flags));
    enrolled.flags[enrolled.count++] = flag;
}

bool edge_is_enrolled(const char *flag)
{
    for (size_t i = 0; i < enrolled.count; i++) {
        if (strcmp(enrolled.flags[i], flag) == 0)
            return true;
    }
    return false;
}

void assert_names_limit(const cJSON *error, const char *flag)
{
    assert_has(error, "{'data':{'kind':'limit'}}");
    assert_mentions(text_at(error, "message"), flag);
}

void assert_has_lasted(double start, double seconds)
{
    const double grain = 0.02; /* of the loop's clock */
    cr_assert_geq(seconds_since_1970() - start, seconds - grain, "it was cut short");
}

void write_note(client *c, int version)
{
    call(c, "set {'entity':1,'components':{'Note':{'text':'%s%d'}}}", repeat("x", NOTE_SIZE),
         version);
}

client *start_with_note(const char *flags)
{
    client *c = start_in_arena(flags);
    call(c, "component.define {'name':'Note','fields':{'text':'string'}}");
    call(c, "spawn");
    write_note(c, 0);
    return c;
}

client *start_with_runaway(const char *flags)
{
    client *c = start_in_arena(flags);
    call(c, "component.define {'name':'P','fields':{'x':'i32'}}");
    call(c, "spawn {'count':300,'components':{'P':{}}}");
    return c;
}

void vanish(client *c)
{
    flush(c);
    setsockopt(c->socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = true},
               sizeof(struct linger));
    disconnect(c);
}

size_t daemon_descriptors(void)
{
    glob_t found;
    cr_assert_eq(glob(format("/proc/%d/fd/*", daemon_pid()), GLOB_NOSORT, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}
