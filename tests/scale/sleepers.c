#include "tests/scale/sleepers.h"

const cJSON *listed(client *admin, const char *name)
{
    const cJSON *room = at(call(admin, "room.list"), "rooms")->child;
    while (room && strcmp(text_at(room, "name"), name) != 0)
        room = room->next;
    return room;
}

bool is_asleep(client *admin, const char *name)
{
    const cJSON *room = listed(admin, name);
    cr_assert_not_null(room, "%s is not listed", name);
    return find(room, "asleep") != NULL;
}

void await_sleep(client *admin, const char *name)
{
    for (patience waiting = {0}; !is_asleep(admin, name);)
        keep_waiting(&waiting, "the room to sleep");
}

client *restart(int signal)
{
    daemon_restart(signal);
    return connect_admin();
}
