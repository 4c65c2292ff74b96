/* Column writes among other writes, in seeded transactions: the change set is the exact net change,
 * hooks hear it, a rollback undoes it, and a replica keeps up. */
#include <stdlib.h>

#include "tests/query/ask.h"
#include "tests/support/mirror.h"
#include "tests/support/rng.h"

enum {
    SEEDS = 24,
    TRANSACTIONS = 60,
    MOST_ENTITIES = 250,
    BURST = 45,
    KEPT_QUERIES = 4,
};

typedef struct {
    fixture *f;
    rng random;
    ecs_id extra; /* it gains fields, and is sometimes defined anew */
    ecs_query *kept[KEPT_QUERIES];
    ecs_world *replica;
    bool is_hooked;
    mirror visited;
    mirror hooked;
} simulation;

static size_t below(simulation *sim, size_t bound)
{
    return rng_below(&sim->random, bound);
}

static bool take_first(void *context, const ecs_entity *entities, size_t count)
{
    (void)count;
    *(ecs_entity *)context = entities[0];
    return false;
}

static ecs_entity someone(simulation *sim)
{
    ecs_world *world = sim->f->world;
    ecs_entity found = ecs_entity_count(world) > 0 ? 0 : spawn(sim->f, NULL);
    ecs_query_options options = {.offset = below(sim, ecs_entity_count(world))};
    ASSERT_OK(ecs_query_each(sim->kept[0], &options, take_first, &found));
    return found;
}

static void update_values(simulation *sim)
{
    const ecs_query_text updates[] = {
        {"", SET({"Position.x", "Position.x + 1"})},
        {"", SET({"Position.x", "Position.x - 1"})},
        {"!Frozen", SET({"Position.y", "Position.x"}, {"Health.hp", "Health.hp % 3 + 1"})},
        {"", SET({"Health.hp", "min(Health.hp, 2)"})},
        {"", SET({"Extra.a", "Extra.a + 1"})},
        {"random() < 0.1", SET({"Health.hp", "Health.hp + 1"})},
        {"random() < 0.8", SET({"Extra.a", "$this % 5"}, {"Position.y", "3"})},
        {"", SET({"Likes($x).amount", "Likes($x).amount + 1"})},
        {"", SET({"Health.hp", "coalesce(up(ChildOf, Health).hp, 0) + 1"}),
         ORDER_BY("depth(ChildOf)")},
        /* This usually fails, after it has stored the first depth. */
        {"", SET({"Health.hp", "9 / (1 - depth(ChildOf))"}), ORDER_BY("depth(ChildOf)")},
    };
    ecs_query_options options = {.seed = rng_next(&sim->random)};
    outcome result = ask(sim->f, updates[below(sim, COUNT_OF(updates))], &options);
    cr_assert(result.status == ECS_OK || result.status == ECS_ERR_BAD_VALUE, "%s", result.text);
}

static bool scribble(void *context, ecs_span *span)
{
    simulation *sim = context;
    int32_t *health = ecs_span_write(span, sim->f->health);
    position *places = below(sim, 2) ? ecs_span_write(span, sim->f->position) : NULL;
    for (size_t i = 0; i < span->count; i++) {
        if (health)
            health[i] = (int32_t)below(sim, 3);
        if (places)
            places[i].x += 1;
    }
    return true;
}

static void write_spans(simulation *sim)
{
    ASSERT_OK(ecs_query_spans(sim->kept[below(sim, KEPT_QUERIES)], NULL, scribble, sim));
}

static void set_value(simulation *sim)
{
    ecs_entity entity = someone(sim);
    if (ecs_get(sim->f->world, entity, sim->f->health))
        set_health(sim->f, entity, (int32_t)below(sim, 3));
}

static void spawn_some(simulation *sim)
{
    fixture *f = sim->f;
    ecs_value values[] = {{f->position}, {f->health, &(int32_t){1}}, {sim->extra}};
    ecs_spawn_options options = {NULL, values, 2 + below(sim, 2)};
    for (size_t left = below(sim, 3) ? 1 : BURST;
         left > 0 && ecs_entity_count(f->world) < MOST_ENTITIES; left--)
        ASSERT_OK(ecs_spawn(f->world, &options, NULL));
}

static void delete_some(simulation *sim)
{
    if (below(sim, 40) == 0)
        ASSERT_OK(ecs_world_reset(sim->f->world));
    for (size_t left = below(sim, 8) ? 2 : BURST; left > 0; left--)
        delete_entity(sim->f, someone(sim));
}

static void move_some(simulation *sim)
{
    fixture *f = sim->f;
    ecs_id components[] = {f->position, f->health, f->frozen, sim->extra};
    for (size_t left = 1 + below(sim, 6); left > 0; left--) {
        ecs_entity entity = someone(sim);
        ecs_id id = components[below(sim, COUNT_OF(components))];
        bool had = ecs_get(f->world, entity, id) != NULL;
        ASSERT_OK(had ? ecs_remove(f->world, entity, id) : ecs_set(f->world, entity, id, NULL));
        if (had && below(sim, 3) == 0)
            ASSERT_OK(ecs_set(f->world, entity, id, NULL));
    }
}

static void relate_some(simulation *sim)
{
    ecs_entity source = someone(sim);
    ecs_id relation = below(sim, 2) ? ECS_CHILD_OF : sim->f->likes;
    ecs_status status = ecs_relate(sim->f->world, source, relation, someone(sim), NULL);
    cr_assert(status == ECS_OK || status == ECS_ERR_CYCLE);
}

static void define_extra(simulation *sim, size_t field_count)
{
    static const ecs_field fields[] = {
        {"a", ECS_I32}, {"b", ECS_I32}, {"c", ECS_F64}, {"d", ECS_F64}};
    sim->extra = define(
        sim->f, (ecs_definition){.name = "Extra", .fields = fields, .field_count = field_count});
}

static void redefine(simulation *sim)
{
    size_t field_count = ecs_definition_get(sim->f->world, sim->extra)->field_count;
    if (field_count == 4)
        ASSERT_OK(ecs_undefine(sim->f->world, sim->extra, NULL));
    define_extra(sim, field_count % 4 + 1);
}

static void roll_back(simulation *sim, ecs_transaction transaction)
{
    ecs_rollback(sim->f->world, transaction);
    sim->extra = ecs_definition_find(sim->f->world, "Extra")->id;
}

static void write_some(simulation *sim, bool only_values)
{
    static void (*const writes[])(simulation *) = {
        update_values, update_values, write_spans, set_value,   spawn_some, spawn_some,
        delete_some,   move_some,     move_some,   relate_some, redefine,
    };
    enum {
        VALUE_WRITES = 4
    };
    for (size_t left = 1 + below(sim, only_values ? 3 : 10); left > 0; left--)
        writes[below(sim, only_values ? VALUE_WRITES : COUNT_OF(writes))](sim);
}

static void write_and_take_back(simulation *sim, bool saves)
{
    fingerprint before = fingerprint_of(sim->f->world);
    ecs_transaction trial = ecs_begin(sim->f->world);
    write_some(sim, below(sim, 3) == 0);
    ecs_buffer lost = {0};
    if (saves)
        ASSERT_OK(
            (below(sim, 2) ? ecs_changes_save : ecs_changes_save_structure)(sim->f->world, &lost));
    ecs_buffer_clear(&lost);
    roll_back(sim, trial);
    assert_fingerprint(sim->f->world, before);
}

static void send_to_replica(simulation *sim, ecs_status (*save)(ecs_world *, ecs_buffer *))
{
    ecs_buffer saved = {0};
    ASSERT_OK(save(sim->f->world, &saved));
    if (saved.size > 0)
        cr_assert_eq(ecs_changes_apply(sim->replica, saved.data, saved.size), ECS_OK, "%s",
                     ecs_last_error(sim->replica)->message);
    ecs_buffer_clear(&saved);
    cr_assert_eq(ecs_entity_count(sim->replica), ecs_entity_count(sim->f->world));
}

static void feed_replica(simulation *sim)
{
    send_to_replica(sim, ecs_changes_save);
    cr_assert_eq(ecs_world_digest(sim->replica), ecs_world_digest(sim->f->world));
}

static void write_and_commit(simulation *sim)
{
    ecs_world *world = sim->f->world;
    bool only_values = below(sim, 2);
    ecs_transaction write = ecs_begin(world);
    write_some(sim, only_values);
    if (below(sim, 4) == 0)
        write_and_take_back(sim, false);
    if (sim->is_hooked && below(sim, 2))
        ASSERT_OK(ecs_hooks_run(world));
    if (below(sim, 2))
        write_some(sim, only_values);

    ASSERT_OK(ecs_changes_visit(world, mirror_hear, &sim->visited));
    assert_mirrors(&sim->visited, world);
    if (below(sim, 4) == 0)
        feed_replica(sim);
    else if (below(sim, 4) == 0 || ecs_changes_postpone(world) != ECS_OK)
        send_to_replica(sim, below(sim, 4) ? ecs_changes_save_structure : ecs_changes_save);
    ASSERT_OK(ecs_commit(world, write));
    if (sim->is_hooked)
        assert_mirrors(&sim->hooked, world);
}

static void start(simulation *sim, uint64_t seed)
{
    static const char *const kept[KEPT_QUERIES] = {"", "Health, !Frozen", "Likes || ChildOf",
                                                   "Health.hp == 1"};
    fixture *f = sim->f = fixture_create();
    sim->random.state = seed;
    define_extra(sim, 1);
    for (size_t i = 0; i < KEPT_QUERIES; i++)
        ASSERT_OK(ecs_query_create(f->world, kept[i], &sim->kept[i]));
    sim->replica = reloaded(f->world, NULL);
    sim->visited = (mirror){{"Position", "Health", "Extra"}};
    sim->hooked = (mirror){{"Health"}};
    sim->is_hooked = seed % 2;
    ecs_hooks hooks = {mirror_hook, mirror_hook, mirror_hook, .context = &sim->hooked};
    ASSERT_OK(ecs_hooks_set(f->world, f->health, sim->is_hooked ? &hooks : NULL));
}

static void finish(simulation *sim)
{
    feed_replica(sim);
    for (size_t i = 0; i < KEPT_QUERIES; i++)
        ecs_query_destroy(sim->kept[i]);
    ecs_world_destroy(sim->replica);
    fixture_destroy(sim->f);
}

Test(column_changes, seeded_transactions_keep_every_promise)
{
    static simulation sim;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        start(&sim, seed);
        for (int i = 0; i < TRANSACTIONS; i++) {
            if (below(&sim, 4) == 0)
                write_and_take_back(&sim, below(&sim, 2));
            else
                write_and_commit(&sim);
            if (below(&sim, 10) == 0)
                feed_replica(&sim);
        }
        finish(&sim);
    }
}

Test(column_changes, a_postponed_value_may_outlive_its_definition)
{
    static simulation sim;
    start(&sim, 0);
    fixture *f = sim.f;
    fixture_populate(f);
    ecs_world_destroy(sim.replica);
    sim.replica = reloaded(f->world, NULL);

    ecs_transaction write = ecs_begin(f->world);
    assert_count(f, QUERY("", SET({"Likes(eve).amount", "1"}, {"Position(ship).x", "9"})), NULL, 1);
    ASSERT_OK(ecs_changes_postpone(f->world));
    ASSERT_OK(ecs_commit(f->world, write));

    write = ecs_begin(f->world);
    ASSERT_OK(ecs_undefine(f->world, f->likes, NULL));
    ASSERT_OK(ecs_undefine(f->world, f->position, NULL));
    ecs_id rides = define(f, (ecs_definition){ECS_RELATION, "Rides", FIELDS({"v", ECS_I8})});
    ecs_id wings = define(f, (ecs_definition){ECS_COMPONENT, "Wings", FIELDS({"v", ECS_I8})});
    relate(f, named(f, "ship"), rides, named(f, "bob"));
    ASSERT_OK(ecs_set(f->world, named(f, "bob"), wings, NULL));
    feed_replica(&sim);
    ASSERT_OK(ecs_commit(f->world, write));
    finish(&sim);
}
