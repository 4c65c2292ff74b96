/* tree: its params, and the drawing. */
#include <unistd.h>

#include "clients/ecsctl/ask.h"
#include "clients/ecsctl/commands.h"
#include "clients/ecsctl/inspect/branches.h"
#include "clients/ecsctl/json.h"
#include "clients/ecsctl/show/page.h"

typedef struct {
    page out;
    bool goes_on[DEEPEST_TREE + 2]; /* by depth: the node on the path has a line after it */
} drawing;

static void draw_limbs(drawing *self, size_t depth)
{
    for (size_t level = 1; level < depth; level++)
        page_add(&self->out, INK_FAINT, "%s", self->goes_on[level] ? "│  " : "   ");
    if (depth > 0)
        page_add(&self->out, INK_FAINT, "%s", self->goes_on[depth] ? "├─ " : "└─ ");
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_TREE bounds it */
static void draw_children(drawing *self, const cJSON *parent, size_t depth)
{
    double more = json_number_at(parent, "more");
    JSON_EACH (node, json_member(parent, "children")) {
        self->goes_on[depth] = node->next || more > 0;
        draw_limbs(self, depth);
        page_entity(&self->out, json_whole(json_member(node, "entity")),
                    json_text_at(node, "name"));
        const char *repeat = json_text_at(node, "repeat");
        if (*repeat)
            page_add(&self->out, INK_NOTABLE, " (%s)",
                     strcmp(repeat, "cycle") ? "shown above" : repeat);
        page_end_line(&self->out);
        draw_children(self, node, depth + 1);
    }
    if (more > 0) {
        self->goes_on[depth] = false;
        draw_limbs(self, depth);
        page_line(&self->out, INK_FAINT, "… %.0f%s more", more, more >= MOST_COUNTED ? "+" : "");
    }
}

static ctl_status draw(const cJSON *top, const char *relation)
{
    drawing self = {page_for(STDOUT_FILENO)};
    draw_children(&self, top, 0);
    if (!top->child)
        page_line(&self.out, INK_FAINT, "%s has no edges", relation);
    if (json_member(top, "sampled"))
        page_line(&self.out, INK_NOTABLE,
                  "A sample: %s has no roots, or too many edges to search for them all.", relation);
    return page_print(&self.out);
}

static ctl_status run_tree(ctl_call *call)
{
    const char *relation = command_text(call, "relation");
    tree_request request = {
        .relation = relation ? relation : "ChildOf",
        .is_reversed = command_flag(call, "reverse"),
        .root = json_member(call->params, "root"),
        .depth = (uint64_t)command_number(call, "depth", 8),
        .width = (uint64_t)command_number(call, "width", 20),
        .limit = (uint64_t)command_number(call, "limit", 500),
    };
    if (request.depth > DEEPEST_TREE)
        return output_failure(CTL_MISUSED, "--depth is at most %d", DEEPEST_TREE);
    if (request.limit == 0)
        return output_failure(CTL_MISUSED, "--limit is at least 1");
    const cJSON *top;
    ctl_status status = ask_check_identifier(request.relation);
    if (status == CTL_OK)
        status = branches_read(call->session, &request, call->memory, &top);
    if (status != CTL_OK)
        return status;
    return call->options->is_readable ? draw(top, request.relation) : output_json(top);
}

const ctl_command ctl_tree = {
    .about = {"tree", "Draw a relation as a tree, with sources under their targets.",
              RPC_PARAMS({"root", RPC_REF, "Start here; by default, at every root."},
                         {"relation", RPC_STRING, "ChildOf by default."},
                         {"reverse", RPC_BOOL, "Put targets under their sources instead."},
                         {"depth", RPC_COUNT, "Levels below a root; 8 by default."},
                         {"width", RPC_COUNT, "Children of one entity; 20 by default."},
                         {"limit", RPC_COUNT, "Entities in all; 500 by default."})},
    .run = run_tree,
};
