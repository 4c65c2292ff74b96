/* The condensed graph is labelled twice: as it is, and with its links reversed. Each labelling
 * numbers a spanning forest in preorder, so that a group's descendants are one range. What is in
 * that range it reaches, and what is outside the range of all that it reaches it does not.
 * Landmarks join those labels if searches add up. */
#include "ecs/query/path_index.h"

#include <math.h>

#include "ecs/query/landmarks.h"

typedef struct {
    uint32_t depth;  /* the length of the longest path to it */
    uint32_t parent; /* the last on that path, unless the depth is 0 */
    uint32_t number;
    uint32_t size;   /* of its tree */
    uint32_t lowest; /* of its own number, and those of all that it reaches */
    uint32_t highest;
} label;

/* The graph read one way. The two sides count their groups from opposite ends; see mirrored(). */
typedef struct {
    group_links links;
    label *labels;

    /* The search that is under way. */
    uint32_t wanted;
    bool *is_queued;
    uint32_t *queue;
    size_t queued;
    size_t expanded;
    size_t followed;
} side;

struct path_index {
    condensed_graph condensed;
    side forwards;
    side backwards;
    size_t searched;                /* in steps */
    const landmark_view *landmarks; /* once that has come to what they cost */
};

/* The other side's number for a group, by which its links also lead to lower groups. */
static uint32_t mirrored(const group_links *links, uint32_t group)
{
    return links->group_count - 1 - group;
}

/* A counting sort. Each start begins at its group's end, and falls as the links are placed. */
static bool reverse_links(query_run *run, const group_links *links, group_links *reversed)
{
    uint32_t count = links->group_count;
    uint32_t link_count = links->starts[count];
    uint32_t *starts = run_new_array(run, (size_t)count + 1 + link_count, sizeof *starts);
    if (!starts)
        return false;
    uint32_t *ends = starts + count + 1;
    for (uint32_t i = 0; i < link_count; i++)
        starts[mirrored(links, links->ends[i])]++;
    for (uint32_t group = 0; group < count; group++)
        starts[group + 1] += starts[group];
    for (uint32_t group = 0; group < count; group++) {
        for (uint32_t i = links->starts[group]; i < links->starts[group + 1]; i++)
            ends[--starts[mirrored(links, links->ends[i])]] = mirrored(links, group);
    }
    *reversed = (group_links){count, starts, ends};
    return true;
}

/* The deepest parent keeps a long path in one tree, whatever shortcuts there are, and in whatever
 * order its edges were added. */
static void choose_parents(const group_links *links, label *labels)
{
    for (uint32_t group = links->group_count; group-- > 0;) {
        for (uint32_t i = links->starts[group]; i < links->starts[group + 1]; i++) {
            label *child = &labels[links->ends[i]];
            if (child->depth <= labels[group].depth)
                *child = (label){.depth = labels[group].depth + 1, .parent = group};
        }
    }
}

/* Each is first numbered from its parent, on the way up, and then from 0, on the way down. */
static void number_trees(uint32_t count, label *labels)
{
    uint32_t in_earlier_trees = 0;
    for (label *own = labels; own < labels + count; own++) {
        uint32_t *taken = own->depth ? &labels[own->parent].size : &in_earlier_trees;
        own->number = *taken;
        *taken += ++own->size;
    }
    for (uint32_t group = count; group-- > 0;) {
        if (labels[group].depth)
            labels[group].number += labels[labels[group].parent].number + 1;
    }
}

static void bound_reaches(const group_links *links, label *labels)
{
    for (uint32_t group = 0; group < links->group_count; group++) {
        label *own = &labels[group];
        own->lowest = own->highest = own->number;
        for (uint32_t i = links->starts[group]; i < links->starts[group + 1]; i++) {
            const label *next = &labels[links->ends[i]];
            own->lowest = next->lowest < own->lowest ? next->lowest : own->lowest;
            own->highest = next->highest > own->highest ? next->highest : own->highest;
        }
    }
}

static bool prepare_side(query_run *run, side *self)
{
    uint32_t count = self->links.group_count;
    if (!run_charge(run, (size_t)count + self->links.starts[count]))
        return false;
    self->labels = run_new_array(run, count, sizeof *self->labels);
    self->is_queued = run_new_array(run, count, sizeof *self->is_queued);
    self->queue = run_new_array(run, count, sizeof *self->queue);
    if (!self->labels || !self->is_queued || !self->queue)
        return false;
    choose_parents(&self->links, self->labels);
    number_trees(count, self->labels);
    bound_reaches(&self->links, self->labels);
    return true;
}

path_index *path_index_create(query_run *run, const definition *relation)
{
    path_index *index = run_goes_on(run) ? run_zeroed(run, sizeof *index) : NULL;
    if (!index || !condense(run, relation, &index->condensed))
        return NULL;
    index->forwards.links = index->condensed.links;
    bool is_made = prepare_side(run, &index->forwards) &&
                   reverse_links(run, &index->forwards.links, &index->backwards.links) &&
                   prepare_side(run, &index->backwards);
    return is_made ? index : NULL;
}

static verdict compare_labels(const side *self, uint32_t from, uint32_t to)
{
    const label *outer = &self->labels[from];
    const label *inner = &self->labels[to];
    if (inner->number >= outer->number && inner->number < outer->number + outer->size)
        return REACHABLE;
    bool may_reach = to < from && inner->depth > outer->depth && inner->lowest >= outer->lowest &&
                     inner->highest <= outer->highest;
    return may_reach ? UNDECIDED : UNREACHABLE;
}

/* What is known without a search of whether a group reaches the one that its side wants. */
static verdict judge(const path_index *index, const side *self, uint32_t group)
{
    const group_links *links = &self->links;
    bool is_forwards = self == &index->forwards;
    uint32_t from = is_forwards ? group : mirrored(links, self->wanted);
    uint32_t to = is_forwards ? self->wanted : mirrored(links, group);
    verdict found = compare_labels(&index->forwards, from, to);
    if (found == UNDECIDED && index->landmarks)
        found = landmarks_judge(index->landmarks, from, to);
    if (found == UNDECIDED)
        found = compare_labels(&index->backwards, mirrored(links, to), mirrored(links, from));
    return found;
}

static void enqueue(side *self, uint32_t group)
{
    self->is_queued[group] = true;
    self->queue[self->queued++] = group;
}

/* How many links it will have followed once it has expanded the next in its queue. */
static size_t cost_of_next(const side *self)
{
    const uint32_t *start = &self->links.starts[self->queue[self->expanded]];
    return self->followed + (start[1] - start[0]);
}

/* Going depth first crosses a mesh by one path, and not by all of them. */
static void put_latest_next(side *self)
{
    uint32_t latest = self->queue[self->queued - 1];
    self->queue[self->queued - 1] = self->queue[self->expanded];
    self->queue[self->expanded] = latest;
}

static verdict expand_next(query_run *run, const path_index *index, side *self, const side *other)
{
    self->followed = cost_of_next(self);
    const uint32_t *start = &self->links.starts[self->queue[self->expanded++]];
    for (uint32_t i = start[0]; i < start[1] && run_charge(run, 1); i++) {
        uint32_t group = self->links.ends[i];
        if (self->is_queued[group])
            continue;
        verdict found = judge(index, self, group);
        if (found == REACHABLE || other->is_queued[mirrored(&self->links, group)])
            return REACHABLE;
        if (found == UNDECIDED)
            enqueue(self, group);
    }
    if (self->expanded == self->queued || !run_goes_on(run))
        return UNREACHABLE;
    put_latest_next(self);
    return UNDECIDED;
}

static void end_search(side *self)
{
    for (size_t i = 0; i < self->queued; i++)
        self->is_queued[self->queue[i]] = false;
    self->queued = self->expanded = self->followed = 0;
}

/* From both ends, the cheaper first, so that a hub at one of them is not expanded needlessly. */
static verdict search_between(query_run *run, path_index *index)
{
    side *forwards = &index->forwards;
    side *backwards = &index->backwards;
    enqueue(forwards, mirrored(&backwards->links, backwards->wanted));
    enqueue(backwards, mirrored(&forwards->links, forwards->wanted));
    verdict found = UNDECIDED;
    while (found == UNDECIDED) {
        found = cost_of_next(forwards) <= cost_of_next(backwards)
                    ? expand_next(run, index, forwards, backwards)
                    : expand_next(run, index, backwards, forwards);
    }
    index->searched += forwards->followed + backwards->followed;
    end_search(forwards);
    end_search(backwards);
    return found;
}

static void survey_if_due(query_run *run, path_index *index)
{
    const group_links *links = &index->condensed.links;
    if (!index->landmarks && index->searched > landmarks_cost(links))
        index->landmarks = landmarks_survey(run, links);
}

bool path_index_connects(query_run *run, path_index *index, uint32_t source, uint32_t target)
{
    uint32_t from = condensed_group_of(&index->condensed, source);
    uint32_t to = condensed_group_of(&index->condensed, target);
    if (from == NO_GROUP || to == NO_GROUP)
        return false;
    if (from == to)
        return index->condensed.is_cyclic[from];
    index->forwards.wanted = to;
    index->backwards.wanted = mirrored(&index->condensed.links, from);
    survey_if_due(run, index);
    verdict found = judge(index, &index->forwards, from);
    if (found == UNDECIDED)
        found = search_between(run, index);
    return found == REACHABLE;
}

double path_label_of(const path_label *wanted, uint32_t slot)
{
    const path_index *index = wanted->index;
    uint32_t group = condensed_group_of(&index->condensed, slot);
    if (group == NO_GROUP)
        return NAN;
    const label *own = wanted->is_backwards
                           ? &index->backwards.labels[mirrored(&index->condensed.links, group)]
                           : &index->forwards.labels[group];
    const uint32_t values[] = {
        [LABEL_NUMBER] = own->number, [LABEL_LOWEST] = own->lowest, [LABEL_HIGHEST] = own->highest};
    return values[wanted->kind];
}

uint64_t path_index_total_span(const path_index *index, bool is_backwards)
{
    const side *self = is_backwards ? &index->backwards : &index->forwards;
    uint64_t total = 0;
    for (uint32_t group = 0; group < self->links.group_count; group++)
        total += self->labels[group].highest - self->labels[group].lowest + 1;
    return total;
}
