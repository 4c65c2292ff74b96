#include "ecs/query/plan/extremes.h"

#include <stdlib.h>

#include "ecs/base/hash.h"
#include "ecs/query/order_radix.h"
#include "ecs/query/plan/state.h"
#include "ecs/query/value/expression.h"

enum {
    /* Rows that a step passes on, for each entity in the world, before it gets an index. */
    LEAST_PATIENCE = 2,
    MOST_PATIENCE = 16, /* while it passes on no more than this for each of its own rows, too */
};

typedef enum {
    LEAST,
    GREATEST,
    EXTREME_COUNT,
} extreme;

typedef struct {
    union {
        uint64_t rank;
        const char *text;
    };
    uint64_t slot;
} chain_end;

typedef struct {
    uint32_t end;
    uint32_t claimed;
} claim;

struct extremes {
    chain of;
    uint64_t rows_when_built;
    run_store *ends;
    size_t missing_ends;
    unsigned entrance;    /* of the link that is being crossed */
    run_store *allowed;   /* by the goals about that */
    run_store *claims[2]; /* on the two sides of a link, the best first */

    /* By slot, plus one; see claim_in(). */
    run_store *claimants[EXTREME_COUNT];
};

extremes *extremes_create(query_run *run, const chain *entered)
{
    extremes *created = run_alloc(run, sizeof *created);
    if (created)
        *created = (extremes){*entered};
    return created;
}

static void add_ends(query_run *run, const block *rows)
{
    extremes *self = run->receiver;
    bool is_text = type_is_text(self->of.value->type);
    const void *values = expression_evaluate(run, self->of.value, rows);
    const char *const *texts = values;
    const double *numbers = values;
    run_charge(run, rows->count * STEPS_PER_REMEMBERED);
    for (size_t row = 0; row < rows->count; row++) {
        bool is_missing = is_text ? !texts[row] : isnan(numbers[row]);
        chain_end *added = !is_missing || self->of.wants_missing
                               ? run_extend(run, self->ends, sizeof *added)
                               : NULL;
        if (!added)
            continue;
        if (is_text)
            added->text = texts[row];
        else
            added->rank = number_rank(numbers[row], false);
        added->slot = rows->columns[self->of.far][row];
        self->missing_ends += is_missing;
    }
}

static int compare_ends(const void *left, const void *right)
{
    return compare_texts(((const chain_end *)left)->text, ((const chain_end *)right)->text);
}

/* The missing come last. Gives NULL on failure. */
static const chain_end *sort_ends(query_run *run, const extremes *self, size_t count)
{
    run_store *ends = self->ends;
    if (type_is_text(self->of.value->type)) {
        qsort(ends->bytes.items, count, sizeof(chain_end), compare_ends);
        return (void *)ends->bytes.items;
    }
    uint64_t *spare = run_extend(run, ends, ends->bytes.count);
    word_rows words = {(void *)ends->bytes.items, count, sizeof(chain_end) / sizeof *spare, 1};
    return spare ? (void *)radix_sort(words, spare) : NULL;
}

static size_t claim_count(const run_store *claims)
{
    return claims->bytes.count / sizeof(claim);
}

static claim claim_at(const run_store *claims, size_t position)
{
    return ((const claim *)(void *)claims->bytes.items)[position];
}

static void add_claim(query_run *run, run_store *claims, claim made)
{
    claim *added = run_extend(run, claims, sizeof made);
    if (added)
        *added = made;
}

/* The claim on the entrance by which an entity was claimed. */
static claim claim_in(const map_entry *claimant)
{
    return (claim){(uint32_t)(claimant->number >> 32), (uint32_t)claimant->number};
}

/* One end on its way back over one link. */
typedef struct {
    query_run *run;
    direction back;
    claim entrance;
    size_t room; /* for claims on an entity */
    run_store *claimants;
    run_store *claims;
} crossing;

static bool may_claim(const crossing *by, uint32_t slot)
{
    const hash_map *claimants = &by->claimants->map;
    size_t room = by->room;
    for (const map_entry *earlier = map_find(claimants, (uint64_t)slot + 1); earlier;
         earlier = map_find_next(claimants, earlier)) {
        if (--room == 0 || claim_in(earlier).end == by->entrance.end)
            return false;
    }
    return true;
}

static void claim_neighbours(const crossing *by, uint32_t slot)
{
    size_t cursor = 0;
    for (const edge_list *list;
         (list = direction_next_list(by->run->world, by->back, slot, &cursor));) {
        for (uint32_t i = 0; i < list->count && run_charge(by->run, 1); i++) {
            uint32_t other = list_halves(list)[i].other;
            map_entry *added = may_claim(by, other)
                                   ? run_remember(by->run, by->claimants, (uint64_t)other + 1)
                                   : NULL;
            if (!added)
                continue;
            added->number = pair_key(by->entrance.end, by->entrance.claimed);
            add_claim(by->run, by->claims, (claim){by->entrance.end, other});
        }
    }
}

static void allow(query_run *run, const block *rows)
{
    const extremes *self = run->receiver;
    for (size_t row = 0; row < rows->count; row++)
        run_add_slot(run, self->allowed, rows->columns[self->entrance][row]);
}

// NOLINTBEGIN(misc-no-recursion): see run.h

/* Turns the claims on a link's entrances into claims on its anchors. */
static void cross(query_run *run, extremes *self, const chain_link *link, run_store *claimants)
{
    bool is_choosy = link != self->of.links && link->entrances.goal_count > 0;
    if (is_choosy) {
        slot_set_clear(run->world->allocator, &self->allowed->seen);
        self->entrance = link->entrance;
        plan_divert(run, plan_delivery(run, link->entrances), allow, self);
    }
    run_store *entrances = self->claims[0];
    crossing by = {run, link->back, .room = 1 + (size_t)__builtin_popcountll(self->of.excluded),
                   .claimants = claimants, .claims = self->claims[1]};
    map_clear(run->world->allocator, &claimants->map);
    by.claims->bytes.count = 0;
    for (size_t i = 0; i < claim_count(entrances) && run_goes_on(run); i++) {
        by.entrance = claim_at(entrances, i);
        if (is_choosy && !slot_set_has(&self->allowed->seen, by.entrance.claimed))
            continue;
        size_t next = claim_count(by.claims);
        claim_neighbours(&by, by.entrance.claimed);
        for (; link->is_path && next < claim_count(by.claims); next++)
            claim_neighbours(&by, claim_at(by.claims, next).claimed);
    }
    self->claims[0] = by.claims;
    self->claims[1] = entrances;
}

static void send_back(query_run *run, extremes *self, extreme sought, const chain_end *ends,
                      size_t count)
{
    self->claims[0]->bytes.count = 0;
    for (size_t i = 0; i < count; i++) {
        /* Where a missing value is wanted it passes for every row, so those go first. */
        bool is_from_the_top = sought == GREATEST || i < self->missing_ends;
        uint32_t end =
            (uint32_t)ends[is_from_the_top ? count - 1 - i : i - self->missing_ends].slot;
        add_claim(run, self->claims[0], (claim){end, end});
    }
    for (const chain_link *link = self->of.links; link && run_goes_on(run); link = link->next)
        cross(run, self, link, self->claimants[sought]);
}

static void build(query_run *run, extremes *self)
{
    run_store **const stores[] = {
        &self->ends,      &self->allowed,          &self->claims[0],
        &self->claims[1], &self->claimants[LEAST], &self->claimants[GREATEST]};
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        if (!*stores[i] && !(*stores[i] = run_new_store(run)))
            return;
        run_empty_store(run, *stores[i]);
    }
    self->missing_ends = 0;
    plan_divert(run, plan_delivery(run, self->of.links->entrances), add_ends, self);
    size_t count = self->ends->bytes.count / sizeof(chain_end);
    const chain_end *ends = count > 0 ? sort_ends(run, self, count) : NULL;
    if (ends && self->of.wants_least)
        send_back(run, self, LEAST, ends, count);
    if (ends && self->of.wants_greatest)
        send_back(run, self, GREATEST, ends, count);
}

static bool is_indexed(query_run *run, const step *self)
{
    extremes *index = self->extremes;
    if (index->rows_when_built > 0 && step_has_index(run, self))
        return true;
    size_t everyone = run->world->entities.alive;
    size_t patience =
        size_max(everyone * LEAST_PATIENCE, size_min(everyone, self->rows_in) * MOST_PATIENCE);
    if (self->rows_out - index->rows_when_built < patience)
        return false;
    index->rows_when_built = self->rows_out;
    build(run, index);
    return step_note_index(run, self);
}

bool extremes_take(query_run *run, step *self, const block *in, size_t row)
{
    if (!is_indexed(run, self))
        return false;
    uint64_t anchor = (uint64_t)operand_slot(self->from, in, row) + 1;
    for (extreme sought = LEAST; sought < EXTREME_COUNT; sought++) {
        const hash_map *claimants = &self->extremes->claimants[sought]->map;
        for (const map_entry *best = map_find(claimants, anchor); best;
             best = map_find_next(claimants, best))
            step_emit(run, self, in, row, claim_in(best).claimed);
    }
    return true;
}

// NOLINTEND(misc-no-recursion)
