#include "tests/history/support/rooms.h"

const char *state_of(client *c)
{
    const cJSON *info = call(c, "room.info {'digest':true}");
    return format("frame %lld, %lld entities, digest %s", number_at(info, "frame"),
                  number_at(info, "entities"), text_at(info, "digest"));
}

client *fork_as(client *c, const char *name, const char *more)
{
    call(c, "room.fork {'name':'%s'%s}", name, more);
    client *copy = connect_admin();
    call(copy, "join {'room':'%s'}", name);
    return copy;
}

void assert_forks_to(client *c, const char *more, const char *state)
{
    client *copy = fork_as(c, "copy", more);
    const char *found = state_of(copy);
    cr_assert_str_eq(found, state, "the fork with %s has %s, not %s", more, found, state);
    disconnect(copy);
    call(c, "room.delete {'name':'copy'}");
}

void make_large(client *c)
{
    call(c, "component.define {'name':'Ballast','fields':{'text':'string'}}");
    call(c, "spawn {'count':500,'components':{'Ballast':{'text':'%s'}}}", repeat("x", 10000));
    cr_assert_gt(number_at(call(c, "room.info"), "memory"), 4 << 20);
}

long long tick_of(const cJSON *result)
{
    return number_at(result, "tick");
}
