#include "tests/scale/sleepers.h"

#include <sqlite3.h>

const cJSON *listed(client *admin, const char *name)
{
    const cJSON *room = at(call(admin, "room.list"), "rooms")->child;
    while (room && strcmp(text_at(room, "name"), name) != 0)
        room = room->next;
    return room;
}

bool is_asleep(client *admin, const char *name)
{
    return find(listed(admin, name), "asleep") != NULL;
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

long long run_sql(const char *statement)
{
    sqlite3 *db;
    sqlite3_stmt *prepared;
    cr_assert_eq(sqlite3_open(DATA_DIRECTORY "/ecsd.db", &db), SQLITE_OK);
    cr_assert_eq(sqlite3_prepare_v2(db, statement, -1, &prepared, NULL), SQLITE_OK);
    int status = sqlite3_step(prepared);
    cr_assert(status == SQLITE_ROW || status == SQLITE_DONE);
    long long number = status == SQLITE_ROW ? sqlite3_column_int64(prepared, 0) : 0;
    sqlite3_finalize(prepared);
    sqlite3_close(db);
    return number;
}
