/* Flecs as a subject: a world with no addons, driven by the fastest public call for each job. */
#include "bench/subjects/subject.h"

#include <flecs.h>
#include <stdio.h>

#include "bench/common/support.h"

typedef enum {
    MODE_END,
    MODE_TABLES,        /* ordinary components */
    MODE_PAIRS,         /* an ordinary relation: a table for each set of targets */
    MODE_DONT_FRAGMENT, /* the relation, or Health, kept outside the tables */
    MODE_CHILD_OF,      /* the built-in relation */
    MODE_PARENT,        /* the built-in component that names a parent */
} storage_mode;

static const char *const mode_names[] = {
    [MODE_END] = NULL,           [MODE_TABLES] = "tables",
    [MODE_PAIRS] = "pairs",      [MODE_DONT_FRAGMENT] = "DontFragment",
    [MODE_CHILD_OF] = "ChildOf", [MODE_PARENT] = "Parent",
};

/* The mode that is likely to be quickest comes first, since it sets the others' time limit. */
static const storage_mode modes_of_shape[][5] = {
    [SHAPE_EMPTY] = {MODE_TABLES},
    [SHAPE_COMPONENTS] = {MODE_TABLES, MODE_DONT_FRAGMENT},
    [SHAPE_MANY_TO_MANY] = {MODE_DONT_FRAGMENT, MODE_PAIRS},
    [SHAPE_EXCLUSIVE] = {MODE_PARENT, MODE_DONT_FRAGMENT, MODE_PAIRS, MODE_CHILD_OF},
    [SHAPE_TREE] = {MODE_PARENT, MODE_DONT_FRAGMENT, MODE_PAIRS, MODE_CHILD_OF},
    [SHAPE_QUERIED_GRAPH] = {MODE_DONT_FRAGMENT, MODE_PAIRS},
    [SHAPE_QUERIED_TREE] = {MODE_PARENT, MODE_CHILD_OF},
};

struct subject {
    ecs_world_t *world;
    storage_mode mode;
    ecs_entity_t position;
    ecs_entity_t velocity;
    ecs_entity_t health;
    ecs_entity_t relation;
    ecs_entity_t member_of;
    ecs_query_t *query;
    ecs_table_t *spawn_table; /* spawning straight into it saves a move for each component */
};

void subject_print_name(void)
{
    const ecs_build_info_t *build = ecs_get_build_info();
    printf("Flecs %s%s\n", build->version,
           build->debug ? " (a debug build, so not at its best)" : "");
}

const char *subject_mode_name(world_shape shape, size_t mode)
{
    return mode_names[modes_of_shape[shape][mode]];
}

static ecs_entity_t define_vector(ecs_world_t *world)
{
    return ecs_component(world, {.type = {.size = sizeof(vector), .alignment = _Alignof(vector)}});
}

static ecs_entity_t define_relation(ecs_world_t *world, world_shape shape, storage_mode mode)
{
    if (mode == MODE_CHILD_OF || mode == MODE_PARENT)
        return EcsChildOf;

    ecs_entity_t relation = ecs_new_low_id(world);
    if (shape == SHAPE_EXCLUSIVE || shape == SHAPE_TREE)
        ecs_add_id(world, relation, EcsExclusive);
    if (shape == SHAPE_TREE)
        ecs_add_pair(world, relation, EcsOnDeleteTarget, EcsDelete);
    if (mode == MODE_DONT_FRAGMENT)
        ecs_add_id(world, relation, EcsDontFragment);
    return relation;
}

subject *subject_create(world_shape shape, size_t mode)
{
    subject *self = allocate(1, sizeof *self);
    self->world = subject_empty_world_create();
    self->mode = modes_of_shape[shape][mode];
    self->position = define_vector(self->world);
    self->velocity = define_vector(self->world);
    self->health = define_vector(self->world);
    if (shape != SHAPE_COMPONENTS)
        self->relation = define_relation(self->world, shape, self->mode);
    else if (self->mode == MODE_DONT_FRAGMENT)
        ecs_add_id(self->world, self->health, EcsDontFragment);
    if (shape == SHAPE_QUERIED_GRAPH) /* the teams are too few to fragment the tables */
        self->member_of = define_relation(self->world, SHAPE_EXCLUSIVE, MODE_PAIRS);

    ecs_table_t *positions = ecs_table_add_id(self->world, NULL, self->position);
    self->spawn_table = ecs_table_add_id(self->world, positions, self->velocity);
    return self;
}

void *subject_empty_world_create(void)
{
    return ecs_mini();
}

bool subject_empty_world_can_spawn(void *world)
{
    return ecs_is_alive(world, ecs_new(world));
}

void subject_empty_world_destroy(void *world)
{
    ecs_fini(world);
}

static handle spawn_into(subject *self, ecs_table_t *table, vector position, vector velocity)
{
    ecs_entity_t entity = ecs_new_w_table(self->world, table);
    *(vector *)ecs_get_mut_id(self->world, entity, self->position) = position;
    *(vector *)ecs_get_mut_id(self->world, entity, self->velocity) = velocity;
    return entity;
}

handle subject_spawn(subject *self, vector position, vector velocity)
{
    return spawn_into(self, self->spawn_table, position, velocity);
}

handle subject_spawn_child(subject *self, handle parent, vector position, vector velocity)
{
    if (self->mode == MODE_PAIRS || self->mode == MODE_CHILD_OF) {
        ecs_id_t pair = ecs_pair(self->relation, parent);
        ecs_table_t *siblings = ecs_table_add_id(self->world, self->spawn_table, pair);
        return spawn_into(self, siblings, position, velocity);
    }
    if (self->mode == MODE_PARENT) {
        handle child = ecs_new_w_parent(self->world, parent, NULL);
        subject_set_position(self, child, position);
        ecs_set_id(self->world, child, self->velocity, sizeof velocity, &velocity);
        return child;
    }
    handle child = subject_spawn(self, position, velocity);
    subject_relate(self, child, parent);
    return child;
}

void subject_delete(subject *self, handle entity)
{
    ecs_delete(self->world, entity);
}

bool subject_is_alive(const subject *self, handle entity)
{
    return ecs_is_alive(self->world, entity);
}

vector subject_position(const subject *self, handle entity)
{
    return *(const vector *)ecs_get_id(self->world, entity, self->position);
}

vector subject_velocity(const subject *self, handle entity)
{
    return *(const vector *)ecs_get_id(self->world, entity, self->velocity);
}

void subject_set_position(subject *self, handle entity, vector position)
{
    ecs_set_id(self->world, entity, self->position, sizeof position, &position);
}

void subject_add_health(subject *self, handle entity)
{
    ecs_add_id(self->world, entity, self->health);
}

void subject_remove_health(subject *self, handle entity)
{
    ecs_remove_id(self->world, entity, self->health);
}

bool subject_has_health(const subject *self, handle entity)
{
    return ecs_has_id(self->world, entity, self->health);
}

void subject_relate(subject *self, handle source, handle target)
{
    if (self->mode == MODE_PARENT)
        ecs_set(self->world, source, EcsParent, {target});
    else
        ecs_add_pair(self->world, source, self->relation, target);
}

handle subject_target(const subject *self, handle source)
{
    return ecs_get_target(self->world, source, self->relation, 0);
}

void subject_unrelate(subject *self, handle source, handle target)
{
    ecs_remove_pair(self->world, source, self->relation, target);
}

bool subject_has_edge(const subject *self, handle source, handle target)
{
    return ecs_has_pair(self->world, source, self->relation, target);
}

uint64_t subject_sum_sources(const subject *self, handle target)
{
    /* Despite its name this serves any relation, and it reads the index without a query. */
    ecs_iter_t sources = ecs_children_w_rel(self->world, self->relation, target);
    uint64_t sum = 0;
    while (ecs_children_next(&sources)) {
        for (int32_t i = 0; i < sources.count; i++)
            sum += sources.entities[i];
    }
    return sum;
}

/* Flecs takes no hints. */
void subject_foresee_relate(const subject *self, const edge *edges, size_t next, size_t count)
{
    (void)self, (void)edges, (void)next, (void)count;
}

void subject_foresee_has_edge(const subject *self, const edge *edges, size_t next, size_t count)
{
    (void)self, (void)edges, (void)next, (void)count;
}

void subject_foresee_sources(const subject *self, const handle *targets, size_t next, size_t count)
{
    (void)self, (void)targets, (void)next, (void)count;
}

void subject_defer_begin(subject *self)
{
    ecs_defer_begin(self->world);
}

void subject_defer_end(subject *self)
{
    ecs_defer_end(self->world);
}

void subject_enrol(subject *self, handle member, handle team)
{
    ecs_add_pair(self->world, member, self->member_of, team);
}

static void prepare(subject *self, const ecs_query_desc_t *description)
{
    if (self->query)
        ecs_query_fini(self->query);
    self->query = ecs_query_init(self->world, description);
    if (!self->query)
        fail("Flecs refused a query");
}

/* Flecs takes terms in the order given, so the selective one always goes first. Asking for a cache
 * makes this query no quicker, in either mode. */
void subject_prepare_join(subject *self, handle team, term_order order)
{
    (void)order;
    const ecs_query_desc_t join = {
        .terms = {{.first.id = self->member_of, .src.name = "$x", .second.id = team},
                  {.first.id = self->relation, .second.name = "$x"}},
        .cache_kind = EcsQueryCacheNone,
    };
    prepare(self, &join);
}

uint64_t subject_join(subject *self)
{
    int32_t variable = ecs_query_find_var(self->query, "x");
    uint64_t sum = 0;
    ecs_iter_t rows = ecs_query_iter(self->world, self->query);
    while (ecs_query_next(&rows)) {
        ecs_entity_t member = ecs_iter_get_var(&rows, variable);
        for (int32_t i = 0; i < rows.count; i++)
            sum += rows.entities[i] * member;
    }
    return sum;
}

enum {
    FIELD_POSITION,
    FIELD_VELOCITY,
    FIELD_PARENT, /* the Parent component, or else the parent's Position */
};

static ecs_query_desc_t describe_movers(const subject *self)
{
    return (ecs_query_desc_t){
        .terms = {[FIELD_POSITION] = {.id = self->position},
                  [FIELD_VELOCITY] = {.id = self->velocity, .inout = EcsIn}},
        .cache_kind = EcsQueryCacheAuto,
    };
}

void subject_prepare_move(subject *self)
{
    const ecs_query_desc_t movers = describe_movers(self);
    prepare(self, &movers);
}

void subject_move(subject *self)
{
    ecs_iter_t rows = ecs_query_iter(self->world, self->query);
    while (ecs_query_next(&rows)) {
        vectors_add(ecs_field(&rows, vector, FIELD_POSITION),
                    ecs_field(&rows, vector, FIELD_VELOCITY), (size_t)rows.count);
    }
}

void subject_prepare_traversal(subject *self)
{
    ecs_query_desc_t nodes = describe_movers(self);
    if (self->mode == MODE_PARENT) {
        nodes.terms[FIELD_PARENT] = (ecs_term_t){.id = ecs_id(EcsParent), .inout = EcsIn};
        nodes.group_by = EcsParentDepth;
        nodes.flags = EcsQueryGroupByOrdered;
    } else {
        nodes.terms[FIELD_PARENT] =
            (ecs_term_t){.id = self->position, .src.id = EcsCascade, .inout = EcsIn};
    }
    prepare(self, &nodes);
}

/* A table holds one depth. Siblings tend to lie together, and then share a look-up. */
static void place_cousins(const subject *self, const ecs_iter_t *rows, vector *positions,
                          const vector *velocities)
{
    const EcsParent *parents = ecs_field(rows, EcsParent, FIELD_PARENT);
    handle parent = 0;
    vector origin = {0};
    for (int32_t i = 0; i < rows->count; i++) {
        if (parents[i].value != parent) {
            parent = parents[i].value;
            origin = subject_position(self, parent);
        }
        positions[i] = vector_sum(origin, velocities[i]);
    }
}

/* A table holds one parent's children. */
static void place_siblings(const ecs_iter_t *rows, vector *positions, const vector *velocities)
{
    vector origin = *ecs_field(rows, vector, FIELD_PARENT);
    for (int32_t i = 0; i < rows->count; i++)
        positions[i] = vector_sum(origin, velocities[i]);
}

void subject_traverse(subject *self)
{
    ecs_iter_t rows = ecs_query_iter(self->world, self->query);
    while (ecs_query_next(&rows)) {
        vector *positions = ecs_field(&rows, vector, FIELD_POSITION);
        const vector *velocities = ecs_field(&rows, vector, FIELD_VELOCITY);
        if (self->mode == MODE_PARENT)
            place_cousins(self, &rows, positions, velocities);
        else
            place_siblings(&rows, positions, velocities);
    }
}
