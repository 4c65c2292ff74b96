/* A flock, as a C module. Each bird steers by the neighbours that it can see, which a grid finds
 * without comparing every pair. The sky is a square whose edges wrap round.
 *
 *     cc -O2 -shared -fPIC -I ecs -I server/logic examples/boids/room.c -o boids.so -lm
 *     ecsd sim boids.so --frames 1000 --seed 1 --every 100 */
#include <ecsd_module.h>
#include <math.h>
#include <stdlib.h>

/* A bird sees for one unit, which is also the side of a cell. */
enum {
    BIRDS_A_CELL = 3,
    LEAST_SIDE = 3, /* or a cell would be its own neighbour */
    MOST_BIRDS = 10 * 1000 * 1000,
};

static const char defaults[] = ECSD_JSON({
    "values" : {
        "birds" : 1000,
        "speed" : 2,
        "separation" : 1,
        "alignment" : 2,
        "cohesion" : 1,
        "sim_samples" : ["order=hypot(avg(Heading.x), avg(Heading.y)) of Heading"]
    }
});

typedef struct {
    float x;
    float y;
} vector;

typedef struct {
    vector position;
    vector heading; /* of length 1 */
} bird;

/* A copy of the birds as the frame began, sorted by cell. It is made afresh in each frame, so that
 * all the state is in the world. */
typedef struct {
    int side;
    size_t *starts; /* where each cell's birds start, and then where the last one's end */
    bird *birds;
} grid;

typedef struct {
    grid sky;
    float dt;
    float speed;
    float separation;
    float alignment;
    float cohesion;
} flight;

/* Each room has its own copy of these. */
static ecs_id position_id;
static ecs_id heading_id;
static ecs_query *flock;

static vector plus(vector a, vector b, float times)
{
    return (vector){a.x + b.x * times, a.y + b.y * times};
}

static float length_squared(vector v)
{
    return v.x * v.x + v.y * v.y;
}

/* Gives at least 0 and less than the side, wherever a writer may have put a bird. */
static float wrap(float coordinate, int side)
{
    if (coordinate >= 0 && coordinate < (float)side)
        return coordinate;
    float wrapped = coordinate - floorf(coordinate / (float)side) * (float)side;
    return wrapped >= 0 && wrapped < (float)side ? wrapped : 0;
}

static vector within(const grid *sky, vector position)
{
    return (vector){wrap(position.x, sky->side), wrap(position.y, sky->side)};
}

static size_t cell_at(const grid *sky, int column, int row)
{
    return (size_t)row * (size_t)sky->side + (size_t)column;
}

/* A counting sort: the first pass counts each cell's birds, and the second fills it from its end.
 */
static bool sort_span(void *context, ecs_span *span)
{
    grid *sky = context;
    const vector *positions = ecs_span_read(span, position_id);
    const vector *headings = ecs_span_read(span, heading_id);
    for (size_t i = 0; i < span->count; i++) {
        vector position = within(sky, positions[i]);
        size_t *start = &sky->starts[cell_at(sky, (int)position.x, (int)position.y)];
        if (sky->birds)
            sky->birds[--*start] = (bird){position, headings[i]};
        else
            ++*start;
    }
    return true;
}

static bool fill_grid(ecsd_room *room, grid *sky)
{
    size_t cells = cell_at(sky, 0, sky->side);
    sky->starts = calloc(cells + 1, sizeof *sky->starts);
    if (!sky->starts)
        return ecsd_fail(room, "out of memory");
    if (ecs_query_spans(flock, NULL, sort_span, sky) != ECS_OK)
        return false;
    for (size_t cell = 1; cell <= cells; cell++)
        sky->starts[cell] += sky->starts[cell - 1];
    sky->birds = calloc(sky->starts[cells] + 1, sizeof *sky->birds);
    return sky->birds ? ecs_query_spans(flock, NULL, sort_span, sky) == ECS_OK
                      : ecsd_fail(room, "out of memory");
}

/* Sums over the birds in sight. */
typedef struct {
    float count;
    vector offset;
    vector heading;
    vector crowding; /* points at the nearest most of all */
} view;

/* A cell may be one past an edge, and is then the one across the sky. */
static void look_into(const grid *sky, int column, int row, vector from, view *seen)
{
    int real_column = (column + sky->side) % sky->side;
    int real_row = (row + sky->side) % sky->side;
    from = plus(from, (vector){(float)(real_column - column), (float)(real_row - row)}, 1);
    size_t cell = cell_at(sky, real_column, real_row);
    for (size_t i = sky->starts[cell]; i < sky->starts[cell + 1]; i++) {
        vector offset = plus(sky->birds[i].position, from, -1);
        float squared = length_squared(offset);
        if (squared >= 1 || squared == 0)
            continue;
        seen->count++;
        seen->offset = plus(seen->offset, offset, 1);
        seen->heading = plus(seen->heading, sky->birds[i].heading, 1);
        seen->crowding = plus(seen->crowding, offset, (1 - squared) / (0.01F + squared));
    }
}

static vector steer(const flight *rules, vector position, vector heading)
{
    view seen = {0};
    for (int row = (int)position.y - 1; row <= (int)position.y + 1; row++) {
        for (int column = (int)position.x - 1; column <= (int)position.x + 1; column++)
            look_into(&rules->sky, column, row, position, &seen);
    }
    if (seen.count == 0)
        return heading;
    float share = rules->dt / seen.count;
    vector wish = plus(heading, seen.crowding, -rules->separation * share);
    wish = plus(wish, seen.heading, rules->alignment * share);
    wish = plus(wish, seen.offset, rules->cohesion * share);
    float length = sqrtf(length_squared(wish));
    return isnormal(length) ? (vector){wish.x / length, wish.y / length} : heading;
}

static bool fly_span(void *context, ecs_span *span)
{
    const flight *rules = context;
    vector *positions = ecs_span_write(span, position_id);
    vector *headings = ecs_span_write(span, heading_id);
    for (size_t i = 0; positions && headings && i < span->count; i++) {
        headings[i] = steer(rules, within(&rules->sky, positions[i]), headings[i]);
        positions[i] =
            within(&rules->sky, plus(positions[i], headings[i], rules->speed * rules->dt));
    }
    return true;
}

static bool read_number(ecsd_room *room, const char *key, float *number)
{
    double value = 0;
    bool is_sound = ecsd_context_number(room, key, 0, MOST_BIRDS, &value);
    *number = (float)value;
    return is_sound;
}

static int side_for(float birds)
{
    return (int)fmaxf(LEAST_SIDE, sqrtf(birds / BIRDS_A_CELL));
}

static bool fly(ecsd_room *room, const ecsd_event *event, void *context)
{
    (void)context;
    flight rules = {.dt = (float)event->dt};
    float birds;
    if (!ecsd_component(room, "Position", sizeof(vector), &position_id) ||
        !ecsd_component(room, "Heading", sizeof(vector), &heading_id) ||
        !read_number(room, "birds", &birds) || !read_number(room, "speed", &rules.speed) ||
        !read_number(room, "separation", &rules.separation) ||
        !read_number(room, "alignment", &rules.alignment) ||
        !read_number(room, "cohesion", &rules.cohesion))
        return false;
    rules.sky.side = side_for(birds);
    bool has_flown =
        fill_grid(room, &rules.sky) && ecs_query_spans(flock, NULL, fly_span, &rules) == ECS_OK;
    free(rules.sky.starts);
    free(rules.sky.birds);
    return has_flown;
}

static bool hatch(ecsd_room *room, const ecsd_event *event, void *context)
{
    (void)context;
    float birds;
    if (!read_number(room, "birds", &birds))
        return false;
    double side = side_for(birds);
    for (int i = 0; i < (int)birds; i++) {
        /* One draw a statement, as C leaves the order within an initialiser open. */
        double x = ecsd_random(room) * side;
        double y = ecsd_random(room) * side;
        double angle = ecsd_random(room) * 2 * acos(-1);
        bird born = {{(float)x, (float)y}, {(float)cos(angle), (float)sin(angle)}};
        ecs_value parts[] = {{position_id, &born.position}, {heading_id, &born.heading}};
        ecs_spawn_options options = {.components = parts, .component_count = 2};
        if (ecs_spawn(event->world, &options, NULL) != ECS_OK)
            return false;
    }
    return true;
}

static bool define_vector(ecs_world *world, const char *name, ecs_id *id)
{
    const ecs_field fields[] = {{"x", ECS_F32}, {"y", ECS_F32}};
    ecs_definition wanted = {.name = name, .fields = fields, .field_count = 2};
    return ecs_define(world, &wanted, id) == ECS_OK;
}

static void unload(void *context)
{
    (void)context;
    ecs_query_destroy(flock);
}

bool ecsd_load(ecsd_room *room, ecs_world *world)
{
    ecsd_on_unload(room, unload, NULL);
    return define_vector(world, "Position", &position_id) &&
           define_vector(world, "Heading", &heading_id) &&
           ecs_query_create(world, "Position, Heading", &flock) == ECS_OK &&
           ecsd_command(room, "room.configure", ECSD_JSON({"tick_rate" : 30})) &&
           ecsd_command(room, "context.set", defaults) &&
           ecsd_on(room, &(ecsd_handler){ECSD_ON_CREATE, .run = hatch}) &&
           ecsd_on(room, &(ecsd_handler){ECSD_SYSTEM, "fly", fly});
}
