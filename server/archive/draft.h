/* A world that is being built from the lines of a file, in no room and on no loop.
 *
 * Lines may come in any order, so one that needs what may be yet to come is put off until the end.
 * The first error spoils the draft, and names its line. */
#ifndef SERVER_ARCHIVE_DRAFT_H
#define SERVER_ARCHIVE_DRAFT_H

#include "server/archive/properties.h"
#include "server/archive/splitter.h"
#include "server/room/portable_world.h"

/* What is put off, in the order that it is taken up again. */
typedef enum {
    BACKLOG_ROWS,      /* with handles, from the first that lacked a definition */
    BACKLOG_BARE_ROWS, /* whose handles must not be those of later lines */
    BACKLOG_EDGES,
    BACKLOG_QUERIES, /* views and systems */
    BACKLOG_COUNT,
} backlog;

typedef struct {
    portable_world *contents;
    stage stage; /* lends the handlers its budget and queries, and never has a script */
    rpc_call call;
    room_facts facts;

    /* All that it holds beside the world comes from here, and has a limit of its own. */
    ecs_allocator workspace;
    size_t workspace_left;
    bool is_workspace_full;

    splitter lines;
    arena scratch; /* for one line */
    ecs_buffer backlogs[BACKLOG_COUNT];
    size_t rows_put_off;
    bool is_catching_up;
    ecs_sequence sequence;
    u64_array free_handles;

    uint64_t line;  /* that is being applied */
    text_span text; /* of that line */
    uint64_t objects;

    /* Where the lines that may come only once were, or 0. */
    uint64_t export_line;
    uint64_t end_line;
    uint64_t room_line;
    uint64_t handles_line;
} draft;

/* The draft must not move afterwards. Call draft_fini() either way. */
ECS_NODISCARD bool draft_init(draft *self, const config *settings, rpc_error *error);
void draft_fini(draft *self);

/* The bytes may begin and end anywhere. */
ECS_NODISCARD bool draft_feed(draft *self, text_span bytes, rpc_error *error);

/* Hands over the world, if the file is whole and all of it is good. NULL with an error. */
portable_world *draft_finish(draft *self, rpc_error *error);

/* ---- For the draft's own files. Errors are the call's. ---- */

ECS_NODISCARD bool draft_apply_line(draft *self, uint64_t number, text_span text);

/* Keeps the line, to be applied again at the end. */
ECS_NODISCARD bool draft_put_off(draft *self, backlog which);

ECS_NODISCARD bool draft_add_row(draft *self, const cJSON *row);

/* `source` and `target` are refs, and `data` is an object or NULL. */
typedef struct {
    const cJSON *source;
    const char *relation;
    const cJSON *target;
    const cJSON *data;
} draft_edge;

ECS_NODISCARD bool draft_put_off_edge(draft *self, draft_edge edge);
ECS_NODISCARD bool draft_add_edges(draft *self);

#endif
