/* A depth-first walk. The room may change under it: a node that has died since it was listed is
 * taken to have no edges. */
#include "clients/ecsctl/inspect/branches.h"

#include "clients/ecsctl/ask.h"
#include "clients/ecsctl/json.h"
#include "ecs/base/map.h"
#include "protocol/json_build.h"

enum {
    LONGEST_CLIMB = 16,
    ON_PATH = 1,
    FINISHED,
};

typedef struct {
    ctl_session *session;
    const tree_request *request;
    arena *memory;
    const char *below; /* queries for the children and the parents of $node */
    const char *above;
    hash_map seen; /* ON_PATH or FINISHED, by handle */
    uint64_t nodes;
} walk;

static const char *const identity[] = {"$this", "name()", NULL};

static uint64_t handle_in(const cJSON *values)
{
    return json_whole(json_first(values));
}

static cJSON as_node_arg(const cJSON *ref)
{
    cJSON arg = *ref;
    arg.string = "node";
    arg.next = NULL;
    return arg;
}

/* Gives [handle, name] for each match, in the walk's memory, or counts them if `found` is NULL. */
static ctl_status ask_about(walk *self, const char *terms, const cJSON *node, uint64_t limit,
                            const cJSON **found, uint64_t *count)
{
    cJSON arg = node ? as_node_arg(node) : (cJSON){0};
    cJSON args = {.type = cJSON_Object, .child = &arg};
    question asked = {terms, node ? &args : NULL, limit, .may_be_dead = true};
    if (!found)
        return ask_count(self->session, asked, count);
    ctl_status status = ask_values(self->session, asked, identity, found);
    if (status != CTL_OK || !*found)
        return status;
    *found = json_copy(self->memory, *found);
    return *found ? CTL_OK : output_no_memory();
}

static cJSON *add_node(walk *self, cJSON *parent, const cJSON *values)
{
    cJSON *children = (cJSON *)json_member(parent, "children");
    if (!children)
        children = json_add(parent, "children", json_new(self->memory, cJSON_Array));
    cJSON *node = json_add(children, NULL, json_new(self->memory, cJSON_Object));
    const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(values, 1));
    self->nodes++;
    bool is_whole =
        json_add(node, "entity", json_new_number(self->memory, (double)handle_in(values))) &&
        (!name || json_add(node, "name", json_new_text(self->memory, name)));
    return is_whole ? node : NULL;
}

static ctl_status add_children(walk *self, cJSON *parent, const char *terms, uint64_t depth);

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_TREE bounds it */
static ctl_status visit(walk *self, cJSON *parent, const cJSON *values, uint64_t depth)
{
    uint64_t entity = handle_in(values);
    cJSON *node = add_node(self, parent, values);
    if (!node || !entity || !map_reserve(NULL, &self->seen, 1))
        return output_no_memory();
    const map_entry *seen = map_find(&self->seen, entity);
    if (seen) {
        const char *repeat = seen->number == ON_PATH ? "cycle" : "shared";
        return json_add(node, "repeat", json_new_text(self->memory, repeat)) ? CTL_OK
                                                                             : output_no_memory();
    }
    map_insert(&self->seen, entity)->number = ON_PATH;
    ctl_status status = add_children(self, node, self->below, depth + 1);
    map_entry *entry = map_find(&self->seen, entity);
    entry->number = FINISHED;
    /* One that the depth cut short may yet be shown in full, nearer the top. */
    if (depth == self->request->depth)
        map_remove(&self->seen, entry);
    return status;
}

static uint64_t nodes_left(const walk *self)
{
    return self->request->limit - self->nodes;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
static ctl_status add_children(walk *self, cJSON *parent, const char *terms, uint64_t depth)
{
    const cJSON *node = json_member(parent, "entity");
    uint64_t wanted =
        depth > self->request->depth ? 0 : size_min(self->request->width, nodes_left(self));
    const cJSON *found;
    ctl_status status = ask_about(self, terms, node, wanted + 1, &found, NULL);
    if (status != CTL_OK)
        return status;
    uint64_t total = json_length(found);
    if (total > wanted)
        status = ask_about(self, terms, node, wanted + MOST_COUNTED, NULL, &total);

    uint64_t shown = 0;
    for (const cJSON *child = json_first(found);
         status == CTL_OK && child && shown < wanted && nodes_left(self) > 0;
         child = child->next, shown++)
        status = visit(self, parent, child, depth);
    if (status != CTL_OK || total <= shown)
        return status;
    double more = (double)size_min(total - shown, MOST_COUNTED);
    return json_add(parent, "more", json_new_number(self->memory, more)) ? CTL_OK
                                                                         : output_no_memory();
}

/* Moves towards a root. It stops short in a cycle, or far from one. */
static ctl_status climb(walk *self, const cJSON **values)
{
    for (size_t steps = 0; steps < LONGEST_CLIMB; steps++) {
        const cJSON *parents;
        ctl_status status = ask_about(self, self->above, json_first(*values), 1, &parents, NULL);
        if (status != CTL_OK || !json_first(parents))
            return status;
        *values = parents->child;
    }
    return CTL_OK;
}

/* Starts from a few nodes that have a parent, where roots cannot be listed. */
static ctl_status add_sampled_roots(walk *self, cJSON *top, const char *has_parent)
{
    const cJSON *seeds;
    ctl_status status = ask_about(self, has_parent, NULL, self->request->width, &seeds, NULL);
    JSON_EACH (seed, status == CTL_OK ? seeds : NULL) {
        const cJSON *root = seed;
        if (nodes_left(self) == 0 || map_find(&self->seen, handle_in(seed)))
            continue;
        status = climb(self, &root);
        if (status == CTL_OK && !map_find(&self->seen, handle_in(root)))
            status = visit(self, top, root, 0);
        if (status != CTL_OK)
            return status;
    }
    if (status == CTL_OK && self->nodes &&
        !json_add(top, "sampled", json_new(self->memory, cJSON_True)))
        return output_no_memory();
    return status;
}

/* Finding every root means looking at every edge, which a large relation has no time for. */
static ctl_status add_roots(walk *self, cJSON *top)
{
    const char *relation = self->request->relation;
    const char *is_source = arena_format(self->memory, "%s($this, *)", relation);
    const char *is_target = arena_format(self->memory, "%s(*, $this)", relation);
    if (!is_source || !is_target)
        return output_no_memory();
    const char *has_parent = self->request->is_reversed ? is_target : is_source;
    const char *has_child = self->request->is_reversed ? is_source : is_target;

    uint64_t sources;
    ctl_status status = ask_about(self, is_source, NULL, QUICK_SCAN, NULL, &sources);
    if (status == CTL_OK && sources < QUICK_SCAN)
        status = add_children(self, top,
                              arena_format(self->memory, "%s, !%s", has_child, has_parent), 0);
    return status == CTL_OK && sources > 0 && !top->child ? add_sampled_roots(self, top, has_parent)
                                                          : status;
}

/* Not `get`, whose row could hold a million edges. */
static ctl_status add_given_root(walk *self, cJSON *top)
{
    cJSON arg = as_node_arg(self->request->root);
    cJSON args = {.type = cJSON_Object, .child = &arg};
    const cJSON *found;
    ctl_status status =
        ask_values(self->session, (question){"$this == $node", &args, 1}, identity, &found);
    if (status != CTL_OK || !json_first(found))
        return status;
    const cJSON *root = json_copy(self->memory, found->child);
    return root ? visit(self, top, root, 0) : output_no_memory();
}

ctl_status branches_read(ctl_session *session, const tree_request *request, arena *memory,
                         const cJSON **top)
{
    const char *sources = arena_format(memory, "%s($this, $node)", request->relation);
    const char *targets = arena_format(memory, "%s($node, $this)", request->relation);
    walk self = {session, request, memory, request->is_reversed ? targets : sources,
                 request->is_reversed ? sources : targets};
    cJSON *made = json_new(memory, cJSON_Object);
    *top = made;
    if (!made)
        return output_no_memory();
    ctl_status status = request->root ? add_given_root(&self, made) : add_roots(&self, made);
    map_clear(NULL, &self.seen);
    return status;
}
