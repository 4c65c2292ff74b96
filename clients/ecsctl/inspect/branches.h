/* Reads a relation as a tree, in many small queries, so that the room ticks between them. */
#ifndef ECSCTL_INSPECT_BRANCHES_H
#define ECSCTL_INSPECT_BRANCHES_H

#include "clients/ecsctl/session.h"

enum {
    DEEPEST_TREE = 200,
    MOST_COUNTED = 10000, /* a `more` of this many means at least so many */
};

typedef struct {
    const char *relation; /* an identifier */
    bool is_reversed;     /* a node's children are its targets, and not its sources */
    const cJSON *root;    /* a ref, or NULL for all roots */
    uint64_t depth;
    uint64_t width;
    uint64_t limit;
} tree_request;

/* Gives {children?, more?, sampled?}, in `memory`. Each child is {entity, name?} with either its
 * own `children` and `more`, or a `repeat` of "cycle" or "shared" if it has been given before. */
ECS_NODISCARD ctl_status branches_read(ctl_session *session, const tree_request *request,
                                       arena *memory, const cJSON **top);

#endif
