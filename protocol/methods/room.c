/* The methods that concern rooms as wholes. They are the host's to implement. */
#include "protocol/methods/methods.h"

#define OPTION_PARAMS                                                                              \
    {"tick_rate", RPC_NUMBER,                                                                      \
     "Frames a second, up to 1000. At 0, the default, the room ticks as soon as it has work."},    \
        {"max_seats", RPC_COUNT, "How many players it seats; 0 for any number."},                  \
        {"seat_grace", RPC_NUMBER, "Seconds that a seat outlives its connection; 30 by default."}, \
        {"empty_ttl", RPC_NUMBER,                                                                  \
         "Delete the room once it has been empty for so many seconds; 0 for never."},              \
    {                                                                                              \
        "locked", RPC_BOOL, "Give no more seats."                                                  \
    }

static const char script_summary[] = "The name of a script or module under --scripts.";
static const char labels_summary[] = "Rooms are matched only to requests with the same labels.";

const rpc_method rpc_room_create = {
    .name = "room.create",
    .summary = "Create a room: an isolated world.",
    .params = RPC_PARAMS(
        {"name", RPC_STRING, "The room's name.", .required = true}, OPTION_PARAMS,
        {"durable", RPC_BOOL, "False keeps the room in memory only."},
        {"context", RPC_OBJECT, "The room's own data."},
        {"id_space", RPC_STRING, "Rooms that share this name never issue the same handle."},
        {"seed", RPC_SEED,
         "Decides its random numbers; by default, a new secret of 32 hex digits."},
        {"script", RPC_STRING, script_summary}, {"labels", RPC_OBJECT, labels_summary}),
    .role = RPC_ADMIN,
    .effect = RPC_CONTROL,
    .is_roomless = true,
    .hosted = RPC_HOST_ROOM_CREATE,
};

const rpc_method rpc_room_match = {
    .name = "room.match",
    .summary = "Reserve a seat in a room that has one free, or in a new room, and issue its token.",
    .params = RPC_PARAMS({"script", RPC_STRING, script_summary, .required = true},
                         {"subject", RPC_STRING, "Who the player is.", .required = true},
                         {"labels", RPC_OBJECT, labels_summary},
                         {"ttl", RPC_COUNT, "How many seconds the token lasts; 3600 by default."}),
    .result = "`room`, and a player's `token` with its `exp`.",
    .role = RPC_ADMIN,
    .effect = RPC_CONTROL,
    .is_roomless = true,
    .hosted = RPC_HOST_ROOM_MATCH,
};

const rpc_method rpc_room_delete = {
    .name = "room.delete",
    .summary = "Delete a room and all that is stored of it.",
    .params = RPC_PARAMS({"name", RPC_STRING, "The room's name.", .required = true}),
    .role = RPC_ADMIN,
    .effect = RPC_CONTROL,
    .is_roomless = true,
    .hosted = RPC_HOST_ROOM_DELETE,
};

const rpc_method rpc_room_list = {
    .name = "room.list",
    .summary = "List the rooms.",
    .params = RPC_NO_PARAMS,
    .result = "`rooms`, each with its name, options and vital signs.",
    .role = RPC_READER,
    .effect = RPC_CONTROL,
    .is_roomless = true,
    .hosted = RPC_HOST_ROOM_LIST,
};

const rpc_method rpc_room_info = {
    .name = "room.info",
    .summary = "Describe the room.",
    .params = RPC_PARAMS({"digest", RPC_BOOL, "Also hash its world, as ecsd sim does."}),
    .result = "Its name, options and vital signs, `epoch`, `seed`, `players` and `systems`.",
    .role = RPC_READER,
    .effect = RPC_READ,
    .stands_alone = true,
    .hosted = RPC_HOST_ROOM_INFO,
};

const rpc_method rpc_room_configure = {
    .name = "room.configure",
    .summary = "Change the room's options.",
    .params = RPC_PARAMS(OPTION_PARAMS),
    .role = RPC_ADMIN,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_ROOM_CONFIGURE,
};

const rpc_method rpc_room_reload = {
    .name = "room.reload",
    .summary =
        "Load the room's script again, and keep the world. If that fails, the old one stays.",
    .params = RPC_NO_PARAMS,
    .role = RPC_ADMIN,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_ROOM_RELOAD,
};

const rpc_method rpc_room_pause = {
    .name = "room.pause",
    .summary = "Stop the room's frames. Writes are then applied as soon as they come.",
    .params = RPC_NO_PARAMS,
    .role = RPC_WRITER,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_ROOM_PAUSE,
};

const rpc_method rpc_room_resume = {
    .name = "room.resume",
    .summary = "Let a paused room run again.",
    .params = RPC_NO_PARAMS,
    .role = RPC_WRITER,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_ROOM_RESUME,
};

const rpc_method rpc_room_step = {
    .name = "room.step",
    .summary = "Advance the room by some frames, each its own tick.",
    .params = RPC_PARAMS({"frames", RPC_COUNT, "How many; 1 by default."},
                         {"dt", RPC_NUMBER, "The length of each, in seconds."}),
    .result = "`frame`: the last that ran.",
    .role = RPC_WRITER,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_ROOM_STEP,
};

const rpc_method rpc_room_snapshot = {
    .name = "room.snapshot",
    .summary = "Save the room as it is now.",
    .params = RPC_PARAMS({"label", RPC_STRING, "Keep it under this name until it is deleted."}),
    .result = "`snapshot`: its id.",
    .role = RPC_WRITER,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_ROOM_SNAPSHOT,
};

const rpc_method rpc_room_snapshots = {
    .name = "room.snapshots",
    .summary = "List the room's snapshots, oldest first.",
    .params = RPC_NO_PARAMS,
    .result = "`snapshots`, each {snapshot, label, tick, frame, bytes, created_at}.",
    .role = RPC_READER,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_ROOM_SNAPSHOTS,
};

const rpc_method rpc_snapshot_delete = {
    .name = "snapshot.delete",
    .summary = "Delete a snapshot.",
    .params = RPC_PARAMS({"snapshot", RPC_REF, "Its id or label.", .required = true}),
    .role = RPC_ADMIN,
    .effect = RPC_CONTROL,
    .hosted = RPC_HOST_SNAPSHOT_DELETE,
};
