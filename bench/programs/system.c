/* Position += Velocity * dt as declared systems of several forms, as the loop of module.c over
 * spans, and as a plain loop over the same columns. Each runs a few frames before the clock starts.
 */
#include <stdlib.h>
#include <string.h>

#include "bench/common/motion.h"
#include "bench/subjects/libecs.h"
#include "bench/workloads/heap.h"
#include "bench/workloads/measure.h"
#include "bench/workloads/workload.h"
#include "ecs/base/memory.h"

enum {
    WARM_UP_FRAMES = 2,
    CHILDREN_A_PARENT = 4,
};

/* A power of two, so that the results are exact in any precision. */
static const float dt = 1.0F / 64;

typedef struct {
    vector *positions;
    const vector *velocities;
    size_t count;
} columns;

typedef struct {
    subject *host;
    handle *entities;
    size_t size;
    size_t timed_frames; /* of each figure */
    size_t frames;       /* so far */
    ecs_query *system;
    columns *spans;
    size_t span_count;
} scene;

static const ecs_assignment integration[] = {
    {"Position.x", "Position.x + Velocity.x * dt"},
    {"Position.y", "Position.y + Velocity.y * dt"},
};

/* The library has a loop of its own for the form above. These bounds are never reached, but they
 * show what any other expression costs. */
static const ecs_assignment clamped[COUNT_OF(integration)] = {
    {"Position.x", "clamp(Position.x + Velocity.x * dt, -1e9, 1e9)"},
    {"Position.y", "clamp(Position.y + Velocity.y * dt, -1e9, 1e9)"},
};

/* Each parent's Health is {dt, dt}. */
static const ecs_assignment by_parent[COUNT_OF(integration)] = {
    {"Position.x", "Position.x + Velocity.x * Health($parent).x"},
    {"Position.y", "Position.y + Velocity.y * Health($parent).y"},
};

static void declare_system(scene *self, const char *terms, const ecs_assignment *set)
{
    const ecs_query_text text = {.terms = terms, .set = set, .set_count = COUNT_OF(integration)};
    ecs_query_destroy(self->system);
    check(ecs_query_create_with(self->host->world, &text, &self->system));
}

/* As the daemon runs a frame of a durable room. */
static void run_as_frame(const scene *self, void (*work)(const scene *))
{
    ecs_world *world = self->host->world;
    ecs_transaction frame = ecs_begin(world);
    work(self);
    check(ecs_changes_postpone(world));
    check(ecs_commit(world, frame));
}

static void update(const scene *self)
{
    const ecs_query_options options = {.dt = dt, .strictness = ECS_REQUIRE_NOTHING};
    check(ecs_query_update(self->system, &options, NULL));
}

static void run_declared(const scene *self)
{
    run_as_frame(self, update);
}

/* Half of the entities are on each side of the comparison. */
static void update_both_sides(const scene *self)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        const ecs_arg side = {"side", {.type = ECS_SCALAR_NUMBER, .number = sign}};
        const ecs_query_options options = {.args = &side, .arg_count = 1, .dt = dt};
        check(ecs_query_update(self->system, &options, NULL));
    }
}

static void run_both_sides(const scene *self)
{
    run_as_frame(self, update_both_sides);
}

static void add_parents(const scene *self)
{
    const subject *host = self->host;
    const ecs_value pace = {host->health, &(vector){dt, dt}};
    const ecs_spawn_options options = {.components = &pace, .component_count = 1};
    ecs_entity parent = 0;
    for (size_t i = 0; i < self->size; i++) {
        if (i % CHILDREN_A_PARENT == 0)
            check(ecs_spawn(host->world, &options, &parent));
        check(ecs_relate(host->world, self->entities[i], ECS_CHILD_OF, parent, NULL));
    }
}

static void run_spans(const scene *self)
{
    motion step = {self->host->position, self->host->velocity, dt};
    check(ecs_query_spans(self->host->query, NULL, motion_visit, &step));
}

static void run_spans_as_frame(const scene *self)
{
    run_as_frame(self, run_spans);
}

/* The loop is to pay nothing for the library, so it writes behind its back. */
static bool note_columns(void *context, ecs_span *span)
{
    scene *self = context;
    self->spans[self->span_count++] = (columns){
        .positions = (vector *)ecs_span_read(span, self->host->position),
        .velocities = ecs_span_read(span, self->host->velocity),
        .count = span->count,
    };
    return true;
}

static void find_columns(scene *self)
{
    self->spans = allocate(self->size, sizeof *self->spans);
    check(ecs_query_spans(self->host->query, NULL, note_columns, self));
}

static void run_plain_loop(const scene *self)
{
    for (size_t i = 0; i < self->span_count; i++)
        vectors_advance(self->spans[i].positions, self->spans[i].velocities, self->spans[i].count,
                        dt);
}

static void measure_frames(scene *self, void (*run_frame)(const scene *), const char *figure)
{
    /* Reading the clock around each frame keeps the optimizer from merging them. */
    double time = 0;
    for (size_t i = 0; i < WARM_UP_FRAMES + self->timed_frames; i++) {
        double start = cpu_time();
        run_frame(self);
        if (i >= WARM_UP_FRAMES)
            time += cpu_time() - start;
        self->frames++;
    }

    float duration = (float)self->frames * dt;
    verify(figure, count_arrived(self->host, self->entities, self->size, duration), self->size);
    report(figure, time, self->size * self->timed_frames);
}

static void measure_systems(scene *self)
{
    declare_system(self, "Position, Velocity", integration);
    measure_frames(self, run_declared, "declared");
    find_columns(self);
    measure_frames(self, run_plain_loop, "plain_loop");
    declare_system(self, "Position, Velocity", clamped);
    measure_frames(self, run_declared, "clamped");
    declare_system(self, "(Velocity.x - 4.5) * $side > 0", integration);
    measure_frames(self, run_both_sides, "compared");
    add_parents(self);
    declare_system(self, "ChildOf($parent)", by_parent);
    measure_frames(self, run_declared, "by_parent");
}

static void measure_spans(scene *self)
{
    measure_frames(self, run_spans_as_frame, "spans_as_frame");
    measure_frames(self, run_spans, "spans");
}

int main(int argc, char **argv)
{
    if (argc != 4 || (strcmp(argv[1], "systems") != 0 && strcmp(argv[1], "spans") != 0))
        fail("expected: systems|spans ENTITIES FRAMES");
    heap_prepare(0);

    scene self = {.size = parse_number(argv[2], 1, UINT32_MAX),
                  .timed_frames = parse_number(argv[3], 1, UINT16_MAX)};
    self.host = subject_create(SHAPE_COMPONENTS, 0);
    self.entities = spawn_entities(self.host, self.size);
    subject_prepare_move(self.host);
    (strcmp(argv[1], "spans") == 0 ? measure_spans : measure_systems)(&self);

    ecs_query_destroy(self.system);
    free(self.spans);
    free(self.entities);
    return 0;
}
