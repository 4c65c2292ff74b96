/* A world's tables, by id and by their set of components.
 *
 * A table that was empty at the last commit goes to the end when it is next used, as a new one
 * would. Empty tables, which are not saved, so have no say in the order of iteration.
 *
 * Each table is listed under its set, but for an empty one whose set a reshaped table has come to
 * have. That one is kept only for a rollback, which lists it again.
 *
 * Nor is a private table listed. An entity gets one when it changes from one vast set to another,
 * so that its next change moves nothing. Nobody else is ever put there, so any number of them may
 * have the same set. */
#ifndef ECS_STORAGE_TABLE_STORE_H
#define ECS_STORAGE_TABLE_STORE_H

#include "ecs/storage/table.h"

enum {
    REMEMBERED_STEPS = 8,
    SIGNATURE_OF_NONE = 1,
};

/* Where gaining or losing one component leads from a table. */
typedef struct {
    uint32_t from;
    ecs_id component;
    table *to;
    const table_column *toggled; /* the component's, in whichever of the two has it */
} table_step;

typedef struct {
    const ecs_allocator *allocator;
    list_node all;
    ARRAY(table *) by_id;  /* with gaps */
    u32_array unused_ids;  /* has room for every id, so dropping a table cannot fail */
    hash_map by_signature; /* has room for every table, so listing one cannot fail */
    table *latest;         /* to be obtained, and likely to be wanted again */
    table_step steps[REMEMBERED_STEPS];
    u32_array merged; /* working memory */
    size_t weight;    /* tables and their room for columns, counted together */
    size_t weight_after_sweep;
    uint64_t era; /* counts the sweeps, of which each commit has one */
    uint64_t last_rank;
} table_store;

void table_store_init(table_store *store, const ecs_allocator *allocator);
void table_store_fini(table_store *store);

static inline table *table_at(const table_store *store, uint32_t id)
{
    return store->by_id.items[id];
}

/* Finds or makes the table of these components, sorted and distinct. NULL without memory. */
table *table_store_obtain(table_store *store, const registry *known, const ecs_id *components,
                          size_t count);

/* Likewise for a new private table, of a vast set. */
table *table_store_obtain_private(table_store *store, const registry *known,
                                  const ecs_id *components, size_t count);

/* Likewise for the table that differs from `from` in having or lacking each of `toggled`, which are
 * sorted and distinct. If both are vast, it is a new private one. */
table *table_store_toggle(table_store *store, const registry *known, const table *from,
                          const ecs_id *toggled, size_t count);

static inline bool table_can_step(const table *from)
{
    return from->column_count + 1 < WIDE_TABLE;
}

/* Likewise for one component, if table_can_step(). The step is good until the next call. */
const table_step *table_store_step(table_store *store, const registry *known, const table *from,
                                   ecs_id component);

/* Call it when an entity leaves, so that a rollback finds the table where it was. */
static inline void table_store_note_departure(const table_store *store, table *rows)
{
    rows->era = store->era;
}

/* A signature is SIGNATURE_OF_NONE and the sum of its components' shares, so it is never 0. */
uint64_t signature_share(ecs_id component);

/* Whether some entity's listed table has this signature, and so almost surely that set. */
bool table_store_has_occupied(const table_store *store, uint64_t signature);

bool table_store_is_listed(const table_store *store, const table *rows);

/* Gives a table that has been reshaped its new signature. */
void table_store_relist(table_store *store, table *rows, uint64_t signature);

/* Puts a copy of a table in its place, and frees the original's block. */
void table_store_replace(table_store *store, table *original, table *copy);

/* The table that a rollback is about to put an entity back in. */
table *table_store_reopen(table_store *store, uint32_t id);

/* Drops the tables that have a component. They are all empty. */
void table_store_drop_with(table_store *store, definition *component);

/* Drops the empty tables, once enough have been made for that to be worth a look. */
void table_store_sweep(table_store *store);

/* Gives back all spare rows. Not within a transaction. */
void table_store_fit(table_store *store);

#endif
