/* libecs: entities, components and relations, with transactions and change sets.
 *
 * - A call that fails changes nothing, and ecs_last_error() says why. Every call that returns a
 *   status can fail with ECS_ERR_NO_MEMORY, and with ECS_ERR_NO_ENTITY or ECS_ERR_NO_DEFINITION
 *   if it takes an entity or an id.
 * - Arguments are copied. A pointer that a call returns is borrowed until the world next changes.
 * - An out-parameter may be NULL unless it is the call's only product.
 * - A world, and all worlds that share an id space, belong to one thread at a time. */
#ifndef ECS_H
#define ECS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define ECS_NODISCARD __attribute__((warn_unused_result))

typedef struct ecs_world ecs_world;

/* index + version * 2^32, below 2^52. Zero is no entity. */
typedef uint64_t ecs_entity;

/* A component or a relation. Zero is none. A deleted definition's id may go to a later one. */
typedef uint32_t ecs_id;

/* Built in: exclusive, acyclic, and children die with their parent. */
#define ECS_CHILD_OF ((ecs_id)1)

enum {
    ECS_MAX_NAME = 255, /* bytes in the name of an entity, definition or field */
    ECS_MAX_FIELDS = 1024,
    ECS_MAX_DEFINITIONS = 1000000,
    ECS_MAX_HOOK_ROUNDS = 32,
};

/* ---- Errors ---- */

#define ECS_STATUSES(X)                                                                            \
    X(ECS_OK, "success")                                                                           \
    X(ECS_ERR_NO_MEMORY, "out of memory")                                                          \
    X(ECS_ERR_LIMIT, "a limit was reached")                                                        \
    X(ECS_ERR_INVALID, "invalid argument")                                                         \
    X(ECS_ERR_NO_ENTITY, "no such entity")                                                         \
    X(ECS_ERR_NO_DEFINITION, "no such component or relation")                                      \
    X(ECS_ERR_CONFLICT, "the name is taken or the definition differs")                             \
    X(ECS_ERR_RESTRICTED, "a restrict policy refuses the deletion")                                \
    X(ECS_ERR_CYCLE, "the edge would close a cycle")                                               \
    X(ECS_ERR_BAD_QUERY, "bad query")                                                              \
    X(ECS_ERR_BAD_VALUE, "a result does not fit its field")                                        \
    X(ECS_ERR_BUSY, "not possible in the current scope")                                           \
    X(ECS_ERR_HOOK_LOOP, "hooks kept changing the world")                                          \
    X(ECS_ERR_CORRUPT, "the saved data is damaged or of an unknown format")

typedef enum {
#define ECS_STATUS_ENUMERATOR(name, text) name,
    ECS_STATUSES(ECS_STATUS_ENUMERATOR)
#undef ECS_STATUS_ENUMERATOR
} ecs_status;

typedef struct {
    ecs_status status;
    size_t offset; /* in bytes into the query text, for ECS_ERR_BAD_QUERY */
    char message[1024];
    char suggestion[ECS_MAX_NAME + 1]; /* the nearest known name, or empty */
} ecs_error;

const char *ecs_status_text(ecs_status status);

/* Describes the world's most recent failed call. */
const ecs_error *ecs_last_error(const ecs_world *world);

/* ---- Memory ---- */

/* `resize` allocates (block is NULL), frees (new_size is 0) or resizes as realloc() does, and
 * returns NULL when it cannot. Wherever an allocator is asked for, NULL means malloc(). An
 * allocator must outlive whatever uses it. */
typedef struct {
    void *(*resize)(void *context, void *block, size_t old_size, size_t new_size);
    void *context;
} ecs_allocator;

/* Growable bytes. Start from zero, or with only `allocator` and `limit` set. */
typedef struct {
    char *data;
    size_t size;
    size_t capacity;
    size_t limit; /* the most `size` may become; 0 for no limit */
    bool failed;  /* an append was dropped for want of memory or for the limit */
    const ecs_allocator *allocator;
} ecs_buffer;

/* Frees the bytes and leaves the buffer empty and usable. */
void ecs_buffer_clear(ecs_buffer *buffer);

/* ---- Worlds ---- */

/* The sequence that handles are drawn from. Worlds that share one never hold the same handle.
 * While one of them has an uncommitted spawn or deletion, the others' fail with ECS_ERR_BUSY. */
typedef struct ecs_id_space ecs_id_space;

ECS_NODISCARD ecs_status ecs_id_space_create(const ecs_allocator *allocator, ecs_id_space **space);

/* Destroy the space's worlds first. */
void ecs_id_space_destroy(ecs_id_space *space);

/* Gives up the indexes that wait to be reused, and the memory that lists them. Does nothing while
 * a spawn or deletion is uncommitted. */
void ecs_id_space_retire_free(ecs_id_space *space);

/* The highest index that it has issued. */
uint32_t ecs_id_space_last_index(const ecs_id_space *space);

/* Issues only indexes above this one, and above its own so far, from now on. A world that is loaded
 * in the place of a later one so never repeats that one's handles. Not within a transaction. */
void ecs_id_space_skip(ecs_id_space *space, uint32_t last_index);

typedef struct {
    const ecs_allocator *allocator;
    ecs_id_space *id_space; /* NULL gives the world a sequence of its own */
    void *context;          /* the user's; see ecs_world_context() */
    size_t max_entities;    /* 0 for no limit. It stops spawning, and never loading. */
    size_t max_query_steps; /* 0 for no limit */
} ecs_world_options;

/* `options` may be NULL. */
ECS_NODISCARD ecs_status ecs_world_create(const ecs_world_options *options, ecs_world **world);

/* Rolls back what is uncommitted and runs no hooks. The indexes of living entities do not return
 * to a shared id space: reset the world first if they should. */
void ecs_world_destroy(ecs_world *world);

/* Its own sequence, or the one that it shares. */
ecs_id_space *ecs_world_id_space(const ecs_world *world);

/* Makes the sequence that it was given, which no other world uses, its own: to be saved and
 * destroyed with it. Not within a transaction. */
void ecs_world_adopt_id_space(ecs_world *world);

void *ecs_world_context(const ecs_world *world);
void ecs_world_set_context(ecs_world *world, void *context);

/* Deletes every entity. Definitions, properties and the context stay; old handles stay dead. */
ECS_NODISCARD ecs_status ecs_world_reset(ecs_world *world);

/* Gives back spare room, working memory and caches, as for a world that will be idle. It ends what
 * is borrowed, as a write does, but changes nothing. It does nothing in a transaction or a visitor.
 */
void ecs_world_tidy(ecs_world *world);

/* A hint that a world which has lain unused, as between two frames, is about to be used. It fetches
 * its first few definitions and tables together, where the calls would wait for each in turn. */
void ecs_world_prefetch(const ecs_world *world);

/* A hash of the definitions, properties, entities, values and edges, whatever their order. */
uint64_t ecs_world_digest(const ecs_world *world);

/* Checks every internal invariant, in linear time. Fails with ECS_ERR_CORRUPT. */
ECS_NODISCARD ecs_status ecs_world_validate(ecs_world *world);

/* ---- Properties: named texts that belong to the world, and roll back and save with it ---- */

/* A NULL text removes the property. */
ECS_NODISCARD ecs_status ecs_property_set(ecs_world *world, const char *key, const char *text);
const char *ecs_property_get(const ecs_world *world, const char *key);

/* Steps through the properties. Start `cursor` at 0. */
bool ecs_property_next(const ecs_world *world, size_t *cursor, const char **key, const char **text);

/* ---- Definitions ---- */

/* ECS_STRING and ECS_JSON are `const char *`, where NULL stands for "" and for null. The world
 * keeps its own copy of the text, stores "" as NULL, and does not look inside JSON. */
typedef enum {
    ECS_BOOL,
    ECS_I8,
    ECS_I16,
    ECS_I32,
    ECS_I64,
    ECS_U8,
    ECS_U16,
    ECS_U32,
    ECS_F32,
    ECS_F64,
    ECS_STRING,
    ECS_JSON,
    ECS_TYPE_COUNT,
} ecs_type;

/* "bool", "i8" and so on. */
const char *ecs_type_name(ecs_type type);

typedef struct {
    const char *name;
    ecs_type type;
    uint32_t offset; /* filled in by the world */
} ecs_field;

typedef enum {
    ECS_COMPONENT,
    ECS_RELATION,
} ecs_kind;

typedef enum {
    ECS_REMOVE,   /* the holder loses the component or edge */
    ECS_DELETE,   /* the holder is deleted */
    ECS_RESTRICT, /* on_delete_target only: refuse, unless the source dies in the same call */
} ecs_policy;

/* A value is laid out as a C struct of the fields, in the order they were first defined. */
typedef struct {
    ecs_kind kind;
    const char *name;
    const ecs_field *fields;
    size_t field_count;
    ecs_policy on_delete; /* when the definition is deleted */

    /* Relations only. */
    ecs_policy on_delete_target;
    bool exclusive;      /* one target a source */
    bool acyclic;        /* refuses cycles, and has depths */
    bool symmetric;      /* every edge holds both ways, with one value */
    const char *inverse; /* a second name, for the same edges read backwards */

    /* Filled in by the world. */
    ecs_id id;
    ecs_id inverse_of; /* on a second name: the declared relation, which has the traits */
    size_t size;       /* of a value */
} ecs_definition;

/* Defines a component or relation. Defining it again with all its fields and more appends the new
 * ones, zeroed; with the same or fewer it does nothing. Any other difference is ECS_ERR_CONFLICT.
 * Fails with ECS_ERR_INVALID for a name that is not an identifier or for traits that exclude each
 * other, and with ECS_ERR_BUSY for appending fields from within a hook. */
ECS_NODISCARD ecs_status ecs_define(ecs_world *world, const ecs_definition *wanted, ecs_id *id);

/* Deletes a definition, with both its names, applying its on_delete policy. `deleted` counts the
 * entities that die. Fails with ECS_ERR_RESTRICTED, or ECS_ERR_CONFLICT for ECS_CHILD_OF. */
ECS_NODISCARD ecs_status ecs_undefine(ecs_world *world, ecs_id id, size_t *deleted);

/* These give NULL if there is no such definition. */
const ecs_definition *ecs_definition_get(const ecs_world *world, ecs_id id);
const ecs_definition *ecs_definition_find(const ecs_world *world, const char *name);

/* The definition with the lowest id above `after`. */
const ecs_definition *ecs_definition_next(const ecs_world *world, ecs_id after);

/* As ecs_definition_find(), but a name that is missing or of the other kind is an error that
 * suggests the nearest one. */
ECS_NODISCARD ecs_status ecs_definition_require(ecs_world *world, ecs_kind kind, const char *name,
                                                const ecs_definition **found);

/* ---- Entities and components ---- */

typedef struct {
    ecs_id component;
    const void *value; /* NULL for a tag or for all zeroes */
} ecs_value;

typedef struct {
    const char *name; /* unique in the world; cannot be empty or start with $, # or * */
    const ecs_value *components;
    size_t component_count;
} ecs_spawn_options;

/* `options` may be NULL. Fails with ECS_ERR_CONFLICT for a name in use, ECS_ERR_INVALID for a bad
 * name or a repeated component, and ECS_ERR_LIMIT. */
ECS_NODISCARD ecs_status ecs_spawn(ecs_world *world, const ecs_spawn_options *options,
                                   ecs_entity *entity);

/* Fails with ECS_ERR_LIMIT if `count` more entities would be past the world's limit. */
ECS_NODISCARD ecs_status ecs_require_room_for(ecs_world *world, size_t count);

/* Deletes an entity and applies the on_delete_target policies, to any depth. `deleted` counts all
 * that die, and is 0 in a defer scope. Fails with ECS_ERR_RESTRICTED. */
ECS_NODISCARD ecs_status ecs_delete(ecs_world *world, ecs_entity entity, size_t *deleted);
ECS_NODISCARD ecs_status ecs_delete_many(ecs_world *world, const ecs_entity *entities, size_t count,
                                         size_t *deleted);

/* Receives some entities, and returns false to hear of no more. */
typedef bool (*ecs_entities_visitor)(void *context, const ecs_entity *entities, size_t count);

/* Lists what ecs_delete_many() would delete, children first, or fails as it would. The visitor
 * may only read the world. */
ECS_NODISCARD ecs_status ecs_delete_preview(ecs_world *world, const ecs_entity *entities,
                                            size_t count, ecs_entities_visitor visit,
                                            void *context);

bool ecs_is_alive(const ecs_world *world, ecs_entity entity);
size_t ecs_entity_count(const ecs_world *world);

/* NULL if the entity is dead or has no name. */
const char *ecs_name(const ecs_world *world, ecs_entity entity);

/* The living entity with this name, or 0. */
ecs_entity ecs_lookup(const ecs_world *world, const char *name);

/* As ecs_lookup(), but a missing name is an error that suggests the nearest one. */
ECS_NODISCARD ecs_status ecs_lookup_required(ecs_world *world, const char *name,
                                             ecs_entity *entity);

/* Adds the component if it is absent, and copies `value` into it. A NULL value leaves a present
 * component as it is, and adds an absent one zeroed. */
ECS_NODISCARD ecs_status ecs_set(ecs_world *world, ecs_entity entity, ecs_id component,
                                 const void *value);

/* As ecs_set() for each, moving the entity once. A repeated component is ECS_ERR_INVALID. */
ECS_NODISCARD ecs_status ecs_set_many(ecs_world *world, ecs_entity entity, const ecs_value *values,
                                      size_t count);

/* Removing an absent component does nothing. */
ECS_NODISCARD ecs_status ecs_remove(ecs_world *world, ecs_entity entity, ecs_id component);
ECS_NODISCARD ecs_status ecs_remove_many(ecs_world *world, ecs_entity entity,
                                         const ecs_id *components, size_t count);

/* The component's value, or NULL if the entity lacks it. A present tag is not NULL. */
const void *ecs_get(const ecs_world *world, ecs_entity entity, ecs_id component);

/* Gives the value to be written in place. That lasts through other edits, through setting a value
 * that is already there or a property, and through a nested transaction that does only those and
 * commits; any other write ends it, as does the end of its own transaction. The change set sees
 * what is written, and saves a column whole once much of it has been edited. Fails with
 * ECS_ERR_BUSY outside a transaction or in a defer scope, and with ECS_ERR_INVALID if the entity
 * lacks the component, or that has string or json fields. */
ECS_NODISCARD ecs_status ecs_edit(ecs_world *world, ecs_entity entity, ecs_id component,
                                  void **value);

/* The same, but gives all the bytes that may be written for as long: those of the value, or once
 * its column has been saved whole, those of the column. */
typedef struct {
    void *start;
    size_t size;
} ecs_range;

ECS_NODISCARD ecs_status ecs_edit_range(ecs_world *world, ecs_entity entity, ecs_id component,
                                        ecs_range *range);

/* An entity's table, and its row there. The entities of a table have the same components, and the
 * values of each are an array in the same order. This lasts as long as ecs_edit()'s value does. */
typedef struct {
    const ecs_entity *entities; /* NULL if the entity is not alive */
    uint32_t count;
    uint32_t row;
} ecs_location;

ecs_location ecs_locate(const ecs_world *world, ecs_entity entity);

/* ---- Relations. An inverse name's id works wherever a relation's does. ---- */

/* Adds the edge if it is absent, and copies `value` onto it; NULL is as for ecs_set(). An
 * exclusive relation drops the edge that is in the way. Fails with ECS_ERR_CYCLE. */
ECS_NODISCARD ecs_status ecs_relate(ecs_world *world, ecs_entity source, ecs_id relation,
                                    ecs_entity target, const void *value);

/* Removing an absent edge between living entities does nothing. */
ECS_NODISCARD ecs_status ecs_unrelate(ecs_world *world, ecs_entity source, ecs_id relation,
                                      ecs_entity target);
ECS_NODISCARD ecs_status ecs_unrelate_all(ecs_world *world, ecs_entity source, ecs_id relation);

/* A hint that these edges, given as source, target, source and so on, are about to be changed. It
 * fetches their memory together, where the calls would each wait for their own. A few dozen at a
 * time is best. Anything that does not exist is passed over. */
void ecs_edges_prefetch(const ecs_world *world, ecs_id relation, const ecs_entity *ends,
                        size_t count);

/* Likewise for reading: the first before ecs_has_edge(), ecs_edge_get() or ecs_targets() of these
 * sources, and the second before ecs_sources() of these targets. */
void ecs_targets_prefetch(const ecs_world *world, ecs_id relation, const ecs_entity *sources,
                          size_t count);
void ecs_sources_prefetch(const ecs_world *world, ecs_id relation, const ecs_entity *targets,
                          size_t count);

bool ecs_has_edge(const ecs_world *world, ecs_entity source, ecs_id relation, ecs_entity target);

/* The edge's value, or NULL if there is no such edge. An edge with no fields is not NULL. */
const void *ecs_edge_get(const ecs_world *world, ecs_entity source, ecs_id relation,
                         ecs_entity target);

/* The source's first target, or 0. */
ecs_entity ecs_target(const ecs_world *world, ecs_entity source, ecs_id relation);

/* These copy up to `capacity` entities to `found`, and return how many there are in all. */
size_t ecs_targets(const ecs_world *world, ecs_entity source, ecs_id relation, ecs_entity *found,
                   size_t capacity);
size_t ecs_sources(const ecs_world *world, ecs_entity target, ecs_id relation, ecs_entity *found,
                   size_t capacity);

/* 0 for an entity with no target, else one more than its deepest target's depth. Fails with
 * ECS_ERR_INVALID unless the relation is acyclic. */
ECS_NODISCARD ecs_status ecs_depth(ecs_world *world, ecs_entity entity, ecs_id relation,
                                   uint32_t *depth);

/* ---- Rows ---- */

/* Hears of an entity's components, then of its edges grouped by relation, then of what it inherits.
 * It may only read the world. The last three callbacks are for queries, and may be NULL. */
typedef struct {
    void (*component)(void *context, const ecs_definition *component, const void *value);
    void (*edge)(void *context, const ecs_definition *relation, ecs_entity target,
                 const void *value);
    void *context;
    void (*up)(void *context, const ecs_definition *component, ecs_entity ancestor,
               const void *value);

    /* Straight after an edge that `->` matched, these bracket the row of its target. */
    void (*enter_match)(void *context, ecs_entity target);
    void (*leave_match)(void *context);
} ecs_row_visitor;

/* Visits everything that an entity has, edges under inverse names included. */
ECS_NODISCARD ecs_status ecs_entity_row(ecs_world *world, ecs_entity entity,
                                        const ecs_row_visitor *visitor);

/* The same without the edges under inverse names, and without the cost of going through them. */
ECS_NODISCARD ecs_status ecs_entity_declared_row(ecs_world *world, ecs_entity entity,
                                                 const ecs_row_visitor *visitor);

/* ---- Queries. docs/queries.md describes the language. ---- */

enum {
    ECS_MAX_QUERY_NESTING = 32,
    ECS_MAX_QUERY_TOKENS = 4096,
    ECS_MAX_QUERY_VARIABLES = 60, /* each `->` counts as one */
};

/* Parsed text. Each run looks its names up afresh, and plans from the world's counts at the time.
 * Destroy a query before its world. */
typedef struct ecs_query ecs_query;

typedef struct {
    const char *field;      /* such as "Position.x" */
    const char *expression; /* such as "Position.x + Velocity.x * dt" */
} ecs_assignment;

typedef struct {
    const char *terms; /* such as "Position, !Frozen, ChildOf(ship)" */
    const char *const *select;
    size_t select_count;
    const char *const *order_by;
    size_t order_by_count;
    const ecs_assignment *set;
    size_t set_count;
} ecs_query_text;

/* These fail with ECS_ERR_BAD_QUERY or ECS_ERR_LIMIT. */
ECS_NODISCARD ecs_status ecs_query_create(ecs_world *world, const char *terms, ecs_query **query);
ECS_NODISCARD ecs_status ecs_query_create_with(ecs_world *world, const ecs_query_text *text,
                                               ecs_query **query);
void ecs_query_destroy(ecs_query *query);

/* Whether the query calls random(), so that its runs want different seeds. */
bool ecs_query_is_random(const ecs_query *query);

/* Whether it has the variable with this name, given without its $. */
bool ecs_query_has_variable(const ecs_query *query, const char *name);

typedef struct {
    const char *name; /* lasts as long as the query */
    bool is_optional;
} ecs_plain_term;

/* Steps, in the order they were typed, through the outermost terms that are a bare name, with or
 * without a ?. Start `cursor` at NULL. */
bool ecs_query_next_plain_term(const ecs_query *query, const void **cursor, ecs_plain_term *term);

typedef enum {
    ECS_SCALAR_MISSING,
    ECS_SCALAR_NUMBER,
    ECS_SCALAR_FLOAT, /* a number that came straight from an f32 */
    ECS_SCALAR_BOOL,
    ECS_SCALAR_ENTITY,
    ECS_SCALAR_STRING,
    ECS_SCALAR_JSON,
} ecs_scalar_type;

typedef struct {
    ecs_scalar_type type;
    union {
        double number;
        bool truth;
        ecs_entity entity;
        const char *text;
    };
} ecs_scalar;

/* A variable's value. Where it stands for an entity, a string is a name and a number a handle. */
typedef struct {
    const char *name; /* without its $ */
    ecs_scalar value;
} ecs_arg;

typedef struct {
    size_t depth; /* steps that belong to the one before are one deeper */
    const char *text;
    double estimate; /* of the rows that it finds for each that it is given; 1 if it only filters */
    uint64_t rows_in;
    uint64_t rows_out;
} ecs_plan_step;

typedef enum {
    ECS_REQUIRE_ALL,         /* naming anything that does not exist is an error */
    ECS_REQUIRE_DEFINITIONS, /* a term that names a missing entity just does not hold */
    ECS_REQUIRE_NOTHING,     /* nor does one that names a missing definition or field */
} ecs_strictness;

/* What one run is given. All of it is optional. */
typedef struct {
    const ecs_arg *args;
    size_t arg_count;
    uint64_t offset;
    const uint64_t *limit; /* NULL for none */
    ecs_strictness strictness;
    double dt;
    uint64_t seed; /* of random() */

    /* The value of `context.a.b`, given "a.b". A text must last until the run ends. */
    ecs_scalar (*lookup)(void *context, const char *path);
    void *lookup_context;

    /* Hears of each step of the plan, once the run has succeeded. */
    void (*explain)(void *context, const ecs_plan_step *step);
    void *explain_context;

    /* A few of random()'s numbers give away the rest. To prevent that, this replaces each of its
     * hashes, in place, by a keyed function of it. False fails the run with ECS_ERR_NO_MEMORY. */
    bool (*conceal)(void *context, uint64_t *hashes, size_t count);
    void *conceal_context;
} ecs_query_options;

/* Each kind of run fails with ECS_ERR_BAD_QUERY for an unknown definition or field or a mismatch of
 * types or args, ECS_ERR_NO_ENTITY for an unknown entity, ECS_ERR_LIMIT for too many steps, and
 * ECS_ERR_BUSY if the query is already running. `options` may be NULL. A visitor may change the
 * world only within a defer scope; otherwise its writes fail with ECS_ERR_BUSY. */

/* Fails as a run would before it reads any entity. */
ECS_NODISCARD ecs_status ecs_query_check(ecs_query *query, const ecs_query_options *options);

/* Visits each matching entity once. */
ECS_NODISCARD ecs_status ecs_query_each(ecs_query *query, const ecs_query_options *options,
                                        ecs_entities_visitor visit, void *context);

/* From within ecs_query_each(): visits what the query's terms give for a matching entity. If this
 * runs out of memory or steps, the row is cut short and ecs_query_each() fails. */
void ecs_query_row(ecs_query *query, ecs_entity entity, const ecs_row_visitor *visitor);

/* The same by columns, for a query whose rows hold only components. The first lists up to
 * `capacity` of those in a row's order, and gives how many there are, or SIZE_MAX for any other
 * query. The second finds one's value for each of some matches, or NULL where it is absent. */
size_t ecs_query_columns(ecs_query *query, const ecs_definition **found, size_t capacity);
void ecs_query_column(ecs_query *query, ecs_id component, const ecs_entity *entities, size_t count,
                      const void **values);

/* Visits the `select` values of each distinct binding, or the one row of aggregates. */
typedef bool (*ecs_values_visitor)(void *context, const ecs_scalar *values, size_t count);
ECS_NODISCARD ecs_status ecs_query_select(ecs_query *query, const ecs_query_options *options,
                                          ecs_values_visitor visit, void *context);

/* Applies `set` to every match, as one write. `updated` counts the matching entities. Fails with
 * ECS_ERR_BAD_VALUE if a result is missing, does not fit, or differs from another for its field. */
ECS_NODISCARD ecs_status ecs_query_update(ecs_query *query, const ecs_query_options *options,
                                          size_t *updated);

/* Matching entities that lie side by side, so that each component's values are one array. */
typedef struct {
    const ecs_entity *entities;
    size_t count;
} ecs_span;

/* Visits the matches as spans, in one transaction. Order by depth leaves the entities of one depth
 * in any order. With NULL options and no comparisons, the spans are kept for the next run unless
 * something other than values has changed by then. */
typedef bool (*ecs_span_visitor)(void *context, ecs_span *span);
ECS_NODISCARD ecs_status ecs_query_spans(ecs_query *query, const ecs_query_options *options,
                                         ecs_span_visitor visit, void *context);

/* The span's values of a component, or NULL if its entities lack it. */
const void *ecs_span_read(const ecs_span *span, ecs_id component);

/* The same, to be written in place; the change set sees what is written. Also NULL for a component
 * with string or json fields, and without memory, which fails the run. */
void *ecs_span_write(ecs_span *span, ecs_id component);

/* Like ecs_span_write(), for a visitor that goes on to write every field of every one of the
 * values, which until then are undefined. That can spare the copy that is kept for a rollback.
 * `before` gets the old values. They may be the same array, so read each before writing it. The
 * column may move, so call this before ecs_span_up() for the same component. */
void *ecs_span_overwrite(ecs_span *span, ecs_id component, const void **before);

/* The value that a span's entity number i inherits is values[rows[i]]. */
typedef struct {
    const void *values;
    const uint32_t *rows;
} ecs_inherited;

/* The values of the entities' nearest ancestors under the query's term up(R, component), with what
 * the visitor writes for earlier entities. Both members are NULL if the query has no such term, or
 * if ?up() found no ancestor, which is so of all of a span's entities or of none. */
ecs_inherited ecs_span_up(const ecs_span *span, ecs_id component);

/* ---- Transactions and the change set ---- */

/* Writes in a transaction take effect at once, and can be taken back until the outermost one is
 * committed. Transactions nest, and end in reverse order. A write outside any is its own. */
typedef struct {
    size_t logged;
    size_t deferred;
} ecs_transaction;

ecs_transaction ecs_begin(ecs_world *world);

/* Committing the outermost transaction runs the hooks. If that fails, with ECS_ERR_NO_MEMORY or
 * ECS_ERR_HOOK_LOOP, the transaction is rolled back. */
ECS_NODISCARD ecs_status ecs_commit(ecs_world *world, ecs_transaction transaction);

/* Restores the world exactly, the order of iteration and the next handle included. */
void ecs_rollback(ecs_world *world, ecs_transaction transaction);

/* Whether anything was written since the transaction began. Writing what is already there is not
 * a write. */
bool ecs_has_written(const ecs_world *world, ecs_transaction transaction);

typedef enum {
    ECS_CHANGE_SPAWN,
    ECS_CHANGE_DELETE,
    ECS_CHANGE_ADD,
    ECS_CHANGE_SET,
    ECS_CHANGE_REMOVE,
} ecs_change_kind;

typedef struct {
    ecs_change_kind kind;
    bool target_deleted; /* the edge was removed because `target` died */
    ecs_entity entity;
    ecs_entity target;                /* 0 unless `definition` is a relation */
    const ecs_definition *definition; /* NULL on a spawn or deletion */
    const void *before;               /* on a set or removal */
    const void *after;                /* on an addition or set */
} ecs_change;

/* Visits the net change of the open outermost transaction: removed edges; removed components and
 * deleted entities, children first; spawns with their components; other additions and sets. An
 * edge is also reported from its other end if it is symmetric or has an inverse name. The visitor
 * may only read the world. */
typedef void (*ecs_change_visitor)(void *context, const ecs_change *change);
ECS_NODISCARD ecs_status ecs_changes_visit(ecs_world *world, ecs_change_visitor visit,
                                           void *context);

/* The same, but it may leave out the components that `wants` declines. That saves comparing whole
 * columns of them. */
typedef bool (*ecs_change_filter)(void *context, const ecs_definition *component);
ECS_NODISCARD ecs_status ecs_changes_visit_some(ecs_world *world, ecs_change_filter wants,
                                                ecs_change_visitor visit, void *context);

/* ---- Watches: a query's result, kept up to date from the change set ---- */

/* Watches that share one reading of each change set, and their spatial indexes. All that they keep
 * comes from the group's allocator. Destroy its watches, then the group, and then the world. */
typedef struct ecs_watch_group ecs_watch_group;
typedef struct ecs_watch ecs_watch;

ECS_NODISCARD ecs_status ecs_watch_group_create(ecs_world *world, const ecs_allocator *allocator,
                                                ecs_watch_group **group);
void ecs_watch_group_destroy(ecs_watch_group *group);

/* A watch starts with no members. Fails as ecs_query_create() does. */
ECS_NODISCARD ecs_status ecs_watch_create(ecs_watch_group *group, const char *terms,
                                          ecs_watch **watch);
void ecs_watch_destroy(ecs_watch *watch);

/* Hears how a result has changed, in this order. A member keeps its place, a small number, until
 * it leaves. The visitor may only read the world. It returns false to fail with ECS_ERR_LIMIT. */
typedef struct {
    void (*leave)(void *context, uint32_t place, ecs_entity entity);

    /* A new member, or one whose row may differ. It may call ecs_watch_row(). */
    bool (*row)(void *context, uint32_t place, ecs_entity entity, bool is_new);

    /* Other members, by rising place, whose own value of a component may differ. It has no texts,
     * and their rows are otherwise as they were. */
    bool (*values)(void *context, const ecs_definition *component, const uint32_t *places,
                   const void *const *values, size_t count);
    void *context;
} ecs_watch_visitor;

/* Reports what has changed since the last update. Called at the end of each outermost transaction,
 * it costs what that changed; after a transaction that it missed, it looks at everything. If
 * what it has reported is rolled back, update it before those handles can be issued again.
 *
 * `options` must have the same args each time, and its offset, limit and explain are not used. It
 * fails as a run does, and with ECS_ERR_BAD_QUERY for dt and random(), which change by themselves.
 * After a failure the watch has no members. */
ECS_NODISCARD ecs_status ecs_watch_update(ecs_watch *watch, const ecs_query_options *options,
                                          const ecs_watch_visitor *visitor);

/* Fails as the first update of a watch on these terms would, before it reads any entity. */
ECS_NODISCARD ecs_status ecs_watch_check(ecs_query *query, const ecs_query_options *options);

/* As ecs_query_row(), but definitions come by name and edges by target, so that equal rows are
 * visited alike. */
void ecs_watch_row(ecs_watch *watch, ecs_entity entity, const ecs_row_visitor *visitor);

/* A hint that the watch is about to be updated. It helps while another is. */
void ecs_watch_prefetch(const ecs_watch *watch);

/* The work of the last update, in the steps of a query. */
size_t ecs_watch_steps(const ecs_watch *watch);

typedef struct {
    ecs_entity entity;
    const char *name;     /* or NULL */
    ecs_entity through;   /* the target whose death it followed, which comes later; or 0 */
    const char *relation; /* to that target */
} ecs_deletion;

/* Every deletion of the open outermost transaction, in the order they were made, even of what it
 * spawned. In a cycle a child that had to die early still comes after what followed it. The visitor
 * may only read the world. */
size_t ecs_deletion_count(const ecs_world *world);
void ecs_deletions_visit(const ecs_world *world,
                         void (*visit)(void *context, const ecs_deletion *deletion), void *context);

/* How many of the deletions that there were at the last call of this have not been rolled back. */
size_t ecs_deletions_standing(ecs_world *world);

/* ---- Hooks ---- */

/* Hooks hear of net change, in the order of ecs_changes_visit(), once it has all been applied: the
 * entity may be dead by then, and `change` carries the values. What hooks write joins the same
 * transaction and runs hooks again, for up to ECS_MAX_HOOK_ROUNDS rounds. */
typedef void (*ecs_hook)(ecs_world *world, const ecs_change *change, void *context);

typedef struct {
    ecs_hook on_add;
    ecs_hook on_set;
    ecs_hook on_remove;
    ecs_hook on_target_removed; /* after on_remove, if the edge's target died */
    void *context;
} ecs_hooks;

/* Replaces a definition's hooks; NULL clears them. Hooks are neither rolled back nor saved. */
ECS_NODISCARD ecs_status ecs_hooks_set(ecs_world *world, ecs_id id, const ecs_hooks *hooks);

/* Runs the hooks ahead of the commit, so that ecs_changes_visit() includes what they write. On
 * ECS_ERR_HOOK_LOOP their writes so far stay, and the last round goes unheard. Fails with
 * ECS_ERR_BUSY unless exactly one transaction is open. */
ECS_NODISCARD ecs_status ecs_hooks_run(ecs_world *world);

/* A count that rises with each write of the open outermost transaction, and falls with a rollback.
 */
size_t ecs_write_count(const ecs_world *world);

/* For a running hook, and the very pointer that it was given: what that count was when the change
 * was about to be made, or SIZE_MAX without memory. A round's first call reads all its writes. */
size_t ecs_hook_origin(const ecs_world *world, const ecs_change *change);

/* ---- Defer scopes ---- */

/* In a defer scope, spawning, deleting, setting, removing, relating and unrelating are queued, so
 * the world holds still while it is iterated. A spawn gives its handle at once, for use in later
 * writes. Other writes fail with ECS_ERR_BUSY. Scopes nest, within and around transactions. */
void ecs_defer_begin(ecs_world *world);

/* Ending the outermost scope applies the queue in order as one transaction, so hooks hear only of
 * its net change. A write that names an entity which has died by its turn is skipped; any other
 * failure rolls back the whole queue. */
ECS_NODISCARD ecs_status ecs_defer_end(ecs_world *world);

/* ---- Carrying entities to another world, under the same handles ---- */

/* Visits every entity, in the order of iteration. The visitor may only read the world. */
void ecs_entities_visit(const ecs_world *world, ecs_entities_visitor visit, void *context);

/* What decides the handles that a world will issue. */
typedef struct {
    uint32_t last_index;
    uint32_t last_retired;     /* indexes up to this are not reused */
    const ecs_entity *waiting; /* to be issued before any new index, the last first */
    size_t waiting_count;
} ecs_sequence;

ecs_sequence ecs_sequence_get(const ecs_world *world);

/* These two are for filling a new world. It must have its own id space and no open transaction, and
 * the caller answers for the handles that are dead in it. They fail with ECS_ERR_INVALID for what
 * is no handle, and with ECS_ERR_CONFLICT for an index in use. The first drops the waiting handles,
 * and may raise the last index; the second never lowers that. */
ECS_NODISCARD ecs_status ecs_spawn_as(ecs_world *world, const ecs_spawn_options *options,
                                      ecs_entity handle);
ECS_NODISCARD ecs_status ecs_sequence_set(ecs_world *world, const ecs_sequence *wanted);

/* ---- Saving and loading ---- */

/* Appends the whole world, in a versioned and checksummed form that keeps the order of iteration.
 * A shared id space is left out. Fails with ECS_ERR_BUSY inside a transaction. */
ECS_NODISCARD ecs_status ecs_world_save(ecs_world *world, ecs_buffer *out);

/* Makes a world from saved bytes. One that was saved with a shared id space needs that space in
 * `options`, and one that was not must have none. Fails with ECS_ERR_CORRUPT or ECS_ERR_INVALID,
 * described in `error`. */
ECS_NODISCARD ecs_status ecs_world_load(const ecs_world_options *options, const void *bytes,
                                        size_t size, ecs_world **world, ecs_error *error);

/* Appends the net change of the open outermost transaction, if any, and all that was postponed. */
ECS_NODISCARD ecs_status ecs_changes_save(ecs_world *world, ecs_buffer *out);

/* Instead of saving the open outermost transaction, notes which values it changed, for the next
 * ecs_changes_save() to save as they are by then. A value changed in many transactions is so saved
 * once. Fails with ECS_ERR_INVALID if anything other than values has changed. */
ECS_NODISCARD ecs_status ecs_changes_postpone(ecs_world *world);

/* Between those two: appends the transaction's net change but for new values of what was there
 * before, which it postpones. What was postponed stays so. A world that repeats this is behind in
 * those values, until it has also repeated the next ecs_changes_save(). */
ECS_NODISCARD ecs_status ecs_changes_save_structure(ecs_world *world, ecs_buffer *out);

/* Repeats one transaction's saved changes on a world that is as theirs was before them. Runs no
 * hooks. They carry no checksum: that is for whatever stores them. Fails with ECS_ERR_CORRUPT,
 * or ECS_ERR_BUSY inside a transaction. */
ECS_NODISCARD ecs_status ecs_changes_apply(ecs_world *world, const void *bytes, size_t size);

/* A shared id space is saved apart from its worlds. The first appends all of it; the second, what
 * has changed since either was last called, or nothing. Uncommitted spawns and deletions count,
 * so call it beside ecs_changes_save(); rolling them back is then a change of its own. */
ECS_NODISCARD ecs_status ecs_id_space_save(ecs_id_space *space, ecs_buffer *out);
ECS_NODISCARD ecs_status ecs_id_space_save_changes(ecs_id_space *space, ecs_buffer *out);

/* Applies what one call of either of those appended. Fails with ECS_ERR_CORRUPT. */
ECS_NODISCARD ecs_status ecs_id_space_apply(ecs_id_space *space, const void *bytes, size_t size);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
