/* libecs as a subject: default settings and plain public calls. In the mode "tracked" they are made
 * in transactions, as a room's are, so that each is logged and could be undone or reported. The
 * mode "hinted" also tells the library of each batch of edges beforehand. */
#include "bench/subjects/libecs.h"

#include <stdio.h>

#include "ecs/base/memory.h"

enum {
    MOST_SOURCES = 256, /* of one target; the workloads give each about 40 */
    WRITES_A_TICK = 1000,
    HINTED_AT_ONCE = 32,
};

void subject_print_name(void)
{
    puts("libecs " ECSD_VERSION);
}

const char *subject_mode_name(world_shape shape, size_t mode)
{
    (void)shape;
    static const char *const names[] = {"untracked", "tracked", "hinted", NULL};
    return names[mode];
}

static ecs_id define_vector(ecs_world *world, const char *name)
{
    static const ecs_field fields[] = {
        {.name = "x", .type = ECS_F32},
        {.name = "y", .type = ECS_F32},
    };
    return define(
        world, (ecs_definition){.name = name, .fields = fields, .field_count = COUNT_OF(fields)});
}

static ecs_id define_relation(ecs_world *world, world_shape shape)
{
    if (shape == SHAPE_TREE || shape == SHAPE_QUERIED_TREE)
        return ECS_CHILD_OF;
    bool exclusive = shape == SHAPE_EXCLUSIVE;
    return define(world,
                  (ecs_definition){.kind = ECS_RELATION, .name = "Likes", .exclusive = exclusive});
}

subject *subject_create(world_shape shape, size_t mode)
{
    subject *self = allocate(1, sizeof *self);
    self->world = subject_empty_world_create();
    self->position = define_vector(self->world, "Position");
    self->velocity = define_vector(self->world, "Velocity");
    self->health = define_vector(self->world, "Health");
    self->relation = define_relation(self->world, shape);
    if (shape == SHAPE_QUERIED_GRAPH) {
        const ecs_definition member_of = {
            .kind = ECS_RELATION, .name = "MemberOf", .exclusive = true};
        self->member_of = define(self->world, member_of);
    }
    self->is_tracked = mode > 0;
    self->is_hinted = mode > 1;
    if (self->is_tracked)
        self->tick = ecs_begin(self->world);
    return self;
}

/* Whatever is more than one write ends its tick, so that it is timed with its commit. */
static void end_tick(subject *self, ecs_status status)
{
    check(status);
    if (!self->is_tracked)
        return;
    check(ecs_commit(self->world, self->tick));
    self->tick = ecs_begin(self->world);
    self->writes = 0;
}

static void count_write(subject *self, ecs_status status)
{
    check(status);
    if (self->is_tracked && !self->is_deferring && ++self->writes == WRITES_A_TICK)
        end_tick(self, ECS_OK);
}

void *subject_empty_world_create(void)
{
    ecs_world *world = NULL;
    check(ecs_world_create(NULL, &world));
    return world;
}

bool subject_empty_world_can_spawn(void *world)
{
    ecs_entity entity = 0;
    return ecs_spawn(world, NULL, &entity) == ECS_OK && ecs_is_alive(world, entity);
}

void subject_empty_world_destroy(void *world)
{
    ecs_world_destroy(world);
}

handle subject_spawn(subject *self, vector position, vector velocity)
{
    const ecs_value values[] = {{self->position, &position}, {self->velocity, &velocity}};
    const ecs_spawn_options options = {.components = values, .component_count = COUNT_OF(values)};
    ecs_entity entity = 0;
    count_write(self, ecs_spawn(self->world, &options, &entity));
    return entity;
}

handle subject_spawn_child(subject *self, handle parent, vector position, vector velocity)
{
    handle child = subject_spawn(self, position, velocity);
    subject_relate(self, child, parent);
    return child;
}

void subject_delete(subject *self, handle entity)
{
    end_tick(self, ecs_delete(self->world, entity, NULL));
}

bool subject_is_alive(const subject *self, handle entity)
{
    return ecs_is_alive(self->world, entity);
}

vector subject_position(const subject *self, handle entity)
{
    return *(const vector *)ecs_get(self->world, entity, self->position);
}

vector subject_velocity(const subject *self, handle entity)
{
    return *(const vector *)ecs_get(self->world, entity, self->velocity);
}

void subject_set_position(subject *self, handle entity, vector position)
{
    count_write(self, ecs_set(self->world, entity, self->position, &position));
}

void subject_add_health(subject *self, handle entity)
{
    count_write(self, ecs_set(self->world, entity, self->health, NULL));
}

void subject_remove_health(subject *self, handle entity)
{
    count_write(self, ecs_remove(self->world, entity, self->health));
}

bool subject_has_health(const subject *self, handle entity)
{
    return ecs_get(self->world, entity, self->health) != NULL;
}

void subject_relate(subject *self, handle source, handle target)
{
    count_write(self, ecs_relate(self->world, source, self->relation, target, NULL));
}

handle subject_target(const subject *self, handle source)
{
    return ecs_target(self->world, source, self->relation);
}

void subject_unrelate(subject *self, handle source, handle target)
{
    count_write(self, ecs_unrelate(self->world, source, self->relation, target));
}

bool subject_has_edge(const subject *self, handle source, handle target)
{
    return ecs_has_edge(self->world, source, self->relation, target);
}

uint64_t subject_sum_sources(const subject *self, handle target)
{
    ecs_entity sources[MOST_SOURCES];
    size_t count = ecs_sources(self->world, target, self->relation, sources, MOST_SOURCES);
    if (count > MOST_SOURCES)
        fail("a target has %zu sources, and there is room for %d", count, MOST_SOURCES);

    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sources[i];
    return sum;
}

/* How many items to hint at, from `next` on. */
static size_t hints_due(const subject *self, size_t next, size_t count)
{
    return self->is_hinted && next % HINTED_AT_ONCE == 0 ? size_min(count - next, HINTED_AT_ONCE)
                                                         : 0;
}

void subject_foresee_relate(const subject *self, const edge *edges, size_t next, size_t count)
{
    size_t due = hints_due(self, next, count);
    if (due == 0)
        return;
    ecs_entity ends[2 * HINTED_AT_ONCE];
    for (size_t i = 0; i < due; i++) {
        ends[2 * i] = edges[next + i].source;
        ends[2 * i + 1] = edges[next + i].target;
    }
    ecs_edges_prefetch(self->world, self->relation, ends, 2 * due);
}

void subject_foresee_has_edge(const subject *self, const edge *edges, size_t next, size_t count)
{
    size_t due = hints_due(self, next, count);
    if (due == 0)
        return;
    ecs_entity sources[HINTED_AT_ONCE];
    for (size_t i = 0; i < due; i++)
        sources[i] = edges[next + i].source;
    ecs_targets_prefetch(self->world, self->relation, sources, due);
}

void subject_foresee_sources(const subject *self, const handle *targets, size_t next, size_t count)
{
    size_t due = hints_due(self, next, count);
    if (due > 0)
        ecs_sources_prefetch(self->world, self->relation, targets + next, due);
}

void subject_defer_begin(subject *self)
{
    self->is_deferring = true;
    ecs_defer_begin(self->world);
}

void subject_defer_end(subject *self)
{
    self->is_deferring = false;
    end_tick(self, ecs_defer_end(self->world));
}

void subject_enrol(subject *self, handle member, handle team)
{
    count_write(self, ecs_relate(self->world, member, self->member_of, team, NULL));
}

static void prepare(subject *self, ecs_query_text text)
{
    end_tick(self, ECS_OK);
    if (self->query)
        ecs_query_destroy(self->query);
    check(ecs_query_create_with(self->world, &text, &self->query));
}

void subject_prepare_join(subject *self, handle team, term_order order)
{
    static const char *const terms[] = {
        [LIKES_FIRST] = "Likes($x), MemberOf($x, $team)",
        [MEMBER_OF_FIRST] = "MemberOf($x, $team), Likes($x)",
    };
    static const char *const select[] = {"$this", "$x"};
    prepare(self, (ecs_query_text){
                      .terms = terms[order], .select = select, .select_count = COUNT_OF(select)});
    self->team = (ecs_arg){"team", {.type = ECS_SCALAR_ENTITY, .entity = team}};
}

static bool add_product(void *context, const ecs_scalar *values, size_t count)
{
    (void)count;
    *(uint64_t *)context += values[0].entity * values[1].entity;
    return true;
}

uint64_t subject_join(subject *self)
{
    const ecs_query_options options = {.args = &self->team, .arg_count = 1};
    uint64_t sum = 0;
    check(ecs_query_select(self->query, &options, add_product, &sum));
    return sum;
}

void subject_prepare_move(subject *self)
{
    prepare(self, (ecs_query_text){.terms = "Position, Velocity"});
}

static bool move_span(void *context, ecs_span *span)
{
    const subject *self = context;
    const void *before;
    vector *positions = ecs_span_overwrite(span, self->position, &before);
    if (!positions)
        return false;
    vectors_sum(positions, before, ecs_span_read(span, self->velocity), span->count);
    return true;
}

void subject_move(subject *self)
{
    end_tick(self, ecs_query_spans(self->query, NULL, move_span, self));
}

void subject_prepare_traversal(subject *self)
{
    static const char *const order = "depth(ChildOf)";
    prepare(self, (ecs_query_text){.terms = "Position, Velocity, up(ChildOf, Position)",
                                   .order_by = &order,
                                   .order_by_count = 1});
}

static bool place_span(void *context, ecs_span *span)
{
    const subject *self = context;
    vector *positions = ecs_span_overwrite(span, self->position, NULL);
    if (!positions)
        return false;
    const vector *velocities = ecs_span_read(span, self->velocity);
    ecs_inherited parents = ecs_span_up(span, self->position);
    const vector *origins = parents.values;
    for (size_t i = 0; i < span->count; i++)
        positions[i] = vector_sum(origins[parents.rows[i]], velocities[i]);
    return true;
}

void subject_traverse(subject *self)
{
    end_tick(self, ecs_query_spans(self->query, NULL, place_span, self));
}
