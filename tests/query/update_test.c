/* What an update stores in each type of field, and what it refuses. */
#include <stdio.h>

#include "tests/query/ask.h"

enum {
    WHOLE_COLUMN = 300, /* more than a block */
};

static void assert_range(fixture *f, ecs_type type, const char *const values[6], size_t holders)
{
    char name[32];
    char field[40];
    char extremes[2][48];
    snprintf(name, sizeof name, "T%s_%zu", ecs_type_name(type), holders);
    snprintf(field, sizeof field, "%s.v", name);
    snprintf(extremes[0], sizeof extremes[0], "min(%s)", field);
    snprintf(extremes[1], sizeof extremes[1], "max(%s)", field);
    ecs_id id = define(f, (ecs_definition){.name = name, FIELDS({"a", ECS_U8, 0}, {"v", type, 0})});
    for (size_t i = 0; i < holders; i++)
        ASSERT_OK(ecs_set(f->world, spawn(f, NULL), id, NULL));

    for (size_t end = 0; end < 2; end++) {
        assert_count(f, QUERY("", SET({field, values[end * 3]})), NULL, holders);
        assert_refused(f, QUERY("", SET({field, values[end * 3 + 2]})), NULL, ECS_ERR_BAD_VALUE,
                       "cannot hold");
        assert_answer(f, QUERY("", SELECT(extremes[1 - end])), NULL, values[end * 3 + 1]);
    }
}

WORLD_TEST(update, numbers_are_truncated_and_never_wrapped)
{
    /* At each end: a result that fits, what is stored for it, and one that does not fit. */
    static const char *const ranges[][6] = {
        [ECS_BOOL] = {"1 > 2", "false", "0", "true", "true", "1"},
        [ECS_I8] = {"-128.9", "-128", "-129", "127.9", "127", "128"},
        [ECS_I16] = {"-32768.9", "-32768", "-32769", "32767.9", "32767", "32768"},
        [ECS_I32] = {"-2147483648.9", "-2147483648", "-2147483649", "2147483647.9", "2147483647",
                     "2147483648"},
        [ECS_I64] = {"1 - pow(2, 53)", "-9.00719925474e+15", "-pow(2, 53)", "pow(2, 53) - 1",
                     "9.00719925474e+15", "pow(2, 53)"},
        [ECS_U8] = {"-0.9", "0", "-1", "255.9", "255", "256"},
        [ECS_U16] = {"-0.9", "0", "-1", "65535.9", "65535", "65536"},
        [ECS_U32] = {"-0.9", "0", "-1", "4294967295.9", "4294967295", "4294967296"},
        [ECS_F32] = {"-3.4028235e38", "-3.402823e+38", "-3.5e38", "0.1", "0.1", "3.5e38"},
        [ECS_F64] = {"-1e308", "-1e+308", "-1 / 0", "1e308", "1e+308", "1 / 0"},
    };
    for (size_t type = 0; type < COUNT_OF(ranges); type++) {
        assert_range(f, (ecs_type)type, ranges[type], 1);
        assert_range(f, (ecs_type)type, ranges[type], WHOLE_COLUMN);
    }
}

WORLD_TEST(update, a_late_misfit_is_named_and_changes_nothing)
{
    for (int i = 0; i < WHOLE_COLUMN; i++)
        set_health(f, spawn(f, NULL), 1);
    set_health(f, spawn(f, "giant"), INT32_MAX);
    fingerprint before = fingerprint_of(f->world);
    assert_refused(f, QUERY("", SET({"Health.hp", "Health.hp + 1"})), NULL, ECS_ERR_BAD_VALUE,
                   "giant");
    assert_fingerprint(f->world, before);
}

WORLD_TEST(update, strings_are_read_before_any_is_replaced)
{
    fixture_populate(f);
    set_label(f, named(f, "bob"), "his");
    set_label(f, named(f, "eve"), "hers");
    assert_count(f, QUERY("Married($x)", SET({"Label.text", "Label($x).text"})), NULL, 2);
    assert_answer(f, QUERY("Married", SELECT("Label.text"), ORDER_BY("$this")), NULL, "hers; his");

    assert_count(f, QUERY("", SET({"OwnedBy($x).note", "name($x)"}, {"Label.text", "''"})), NULL,
                 1);
    assert_answer(f, QUERY("Owns($x)", SELECT("Owns($x).note", "Label($x).text")), NULL, "bob, ");
}

WORLD_TEST(update, zero_and_minus_zero_are_one_result)
{
    fixture_populate(f);
    assert_count(f, QUERY("Health", SET({"Position(ship).x", "(Health.hp - 15) * 0"})), NULL, 3);
    assert_answer(f, QUERY("Position", SELECT("Position.x == 0")), NULL, "true");
}

/* Repeats are looked for only once there has been one, and by then whole blocks are staged. */
WORLD_TEST(update, an_entity_that_comes_again_much_later_must_get_the_same_result)
{
    ecs_entity first = spawn(f, "first");
    ecs_entity last = spawn(f, "last");
    ecs_entity fickle = spawn(f, "fickle");
    set_health(f, fickle, 0);
    relate(f, fickle, f->likes, first);
    for (int i = 0; i < 2 * WHOLE_COLUMN; i++) {
        ecs_entity fan = spawn(f, NULL);
        set_health(f, fan, 0);
        relate(f, fan, f->likes, first);
    }
    relate(f, fickle, f->likes, last);
    ASSERT_OK(ecs_set(f->world, first, f->position, &(position){1, 7}));
    ASSERT_OK(ecs_set(f->world, last, f->position, &(position){2, 7}));

    fingerprint before = fingerprint_of(f->world);
    assert_refused(f, QUERY("Likes($x), Position($x)", SET({"Health.hp", "Position($x).x"})), NULL,
                   ECS_ERR_BAD_VALUE, "\"fickle\" gets two different results");
    assert_fingerprint(f->world, before);
    assert_count(f, QUERY("Likes($x), Position($x)", SET({"Health.hp", "Position($x).y"})), NULL,
                 2 * WHOLE_COLUMN + 1);
    assert_answer(f, QUERY("Health", SELECT("min(Health.hp)", "max(Health.hp)")), NULL, "7, 7");
}

WORLD_TEST(update, both_names_of_an_edge_must_give_it_one_result)
{
    fixture_populate(f);
    assert_refused(f, QUERY("Near($x)", SET({"Near($x).distance", "$this"})), NULL,
                   ECS_ERR_BAD_VALUE, "two different results");
    assert_refused(
        f, QUERY("Owns($x)", SET({"Owns($x).note", "'a'"}, {"OwnedBy($x, $this).note", "'b'"})),
        NULL, ECS_ERR_BAD_VALUE, "two different results");
    assert_count(
        f, QUERY("Owns($x)", SET({"Owns($x).note", "'a'"}, {"OwnedBy($x, $this).note", "'a'"})),
        NULL, 1);
}

WORLD_TEST(update, a_field_of_each_size_is_set_in_the_chosen_rows_alone)
{
    ecs_id mixed =
        define(f, (ecs_definition){.name = "M",
                                   FIELDS({"a", ECS_U8, 0}, {"b", ECS_U8, 0}, {"c", ECS_U16, 0},
                                          {"d", ECS_U32, 0}, {"e", ECS_I64, 0})});
    for (int i = 0; i < 2 * WHOLE_COLUMN; i++) {
        ecs_entity entity = spawn(f, NULL);
        set_health(f, entity, i);
        ASSERT_OK(ecs_set(f->world, entity, mixed, NULL));
        if (i % 5 == 0)
            ASSERT_OK(ecs_set(f->world, entity, f->frozen, NULL));
    }
    static const char *const fields[][2] = {
        {"M.e", "-1"}, {"M.d", "4294967295"}, {"M.c", "65535"}, {"M.b", "7"}, {"M.a", "255"}};
    fingerprint before = fingerprint_of(f->world);
    ecs_transaction trial = ecs_begin(f->world);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        assert_count(
            f, QUERY("Health.hp % 3 == 0, Health.hp % 2 == 1", SET({fields[i][0], fields[i][1]})),
            NULL, WHOLE_COLUMN / 3);
    assert_count(
        f,
        QUERY(
            "Health.hp % 6 == 3, M.a == 255, M.b == 7, M.c == 65535, M.d == 4294967295, M.e == -1"),
        NULL, WHOLE_COLUMN / 3);
    assert_count(f, QUERY("M.a == 0, M.b == 0, M.c == 0, M.d == 0, M.e == 0"), NULL,
                 2 * WHOLE_COLUMN - WHOLE_COLUMN / 3);
    ecs_rollback(f->world, trial);
    assert_fingerprint(f->world, before);
}

enum {
    CROWD = 12 * WHOLE_COLUMN,
};

static void spawn_crowd_in_two_tables(fixture *f)
{
    ecs_entity leader = spawn(f, "leader");
    set_health(f, leader, -1);
    for (int i = 0; i < CROWD; i++) {
        ecs_entity entity = spawn(f, NULL);
        set_health(f, entity, i);
        set_position(f, entity, (float)i, (float)-i);
        ASSERT_OK(ecs_relate(f->world, entity, ECS_CHILD_OF, i % 2 ? entity - 1 : leader, NULL));
        if (i % 3 == 0)
            ASSERT_OK(ecs_set(f->world, entity, f->frozen, NULL));
    }
}

static void count_change(void *count, const ecs_change *change)
{
    (void)change;
    ++*(size_t *)count;
}

/* Past an eighth of a table, the results go into a new column, and those before into that too. */
WORLD_TEST(update, many_chosen_rows_are_set_from_the_old_values_and_can_be_rolled_back)
{
    static const struct {
        const char *terms;
        size_t matches;
    } choices[] = {
        {"Health.hp % 2 == 1", CROWD / 2},
        {"Health.hp > 0, Health.hp <= 1500", 1500},
        {"Health.hp > 2999", CROWD - 3000},
        {"Health.hp % 4 == 1 || Health.hp % 4 == 2", CROWD / 2},
        {"Health(leader).hp < 0, !Frozen", CROWD - CROWD / 3},
        {"Health.hp > 0, ChildOf($up), Position($up).x >= 0", CROWD / 2},
    };
    spawn_crowd_in_two_tables(f);
    fingerprint before = fingerprint_of(f->world);
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        ecs_transaction trial = ecs_begin(f->world);
        assert_count(f,
                     QUERY(choices[i].terms,
                           SET({"Position.x", "Position.y"}, {"Position.y", "Position.x"})),
                     NULL, choices[i].matches);
        assert_count(f, QUERY("Position.x == -Health.hp, Position.y == Health.hp, Health.hp > 0"),
                     NULL, choices[i].matches);
        assert_count(f, QUERY("Position.x == Health.hp, Position.y == -Health.hp"), NULL,
                     CROWD - choices[i].matches);
        size_t changes = 0;
        ASSERT_OK(ecs_changes_visit(f->world, count_change, &changes));
        cr_assert_eq(changes, choices[i].matches, "%s", choices[i].terms);
        ecs_rollback(f->world, trial);
        assert_fingerprint(f->world, before);
    }
}

WORLD_TEST(update, a_late_misfit_among_chosen_rows_changes_nothing)
{
    spawn_crowd_in_two_tables(f);
    fingerprint before = fingerprint_of(f->world);
    assert_refused(f, QUERY("Health.hp >= 0", SET({"Health.hp", "1 / (3500 - Health.hp) - 5"})),
                   NULL, ECS_ERR_BAD_VALUE, "Health.hp of #3502");
    assert_fingerprint(f->world, before);
}

WORLD_TEST(update, few_changes_among_many_chosen_rows_are_saved_singly)
{
    spawn_crowd_in_two_tables(f);
    ecs_transaction write = ecs_begin(f->world);
    assert_count(f, QUERY("Health.hp >= 0", SET({"Health.hp", "max(Health.hp, 3)"})), NULL, CROWD);
    cr_assert_eq(ecs_write_count(f->world), 3);
    ASSERT_OK(ecs_commit(f->world, write));
}

WORLD_TEST(update, only_an_exclusive_relation_keeps_an_entity_to_one_result)
{
    fixture_populate(f);
    ecs_entity parent = spawn(f, NULL);
    set_health(f, parent, 0);
    for (int i = 0; i < 2; i++) {
        ecs_entity child = spawn(f, NULL);
        set_position(f, child, 1000 + (float)i, 0);
        ASSERT_OK(ecs_relate(f->world, child, ECS_CHILD_OF, parent, NULL));
        ASSERT_OK(ecs_relate(f->world, parent, f->likes, child, NULL));
    }
    static const char *const fans[] = {
        "ChildOf($x, $this)",
        "Likes($x)",
        "ChildOf($x) || Likes($x)",
        "!ChildOf($x), Likes($x)",
    };
    for (size_t i = 0; i < COUNT_OF(fans); i++) {
        char terms[128];
        snprintf(terms, sizeof terms, "Position($x).x >= 1000, %s", fans[i]);
        assert_refused(f, QUERY(terms, SET({"Health.hp", "Position($x).x"})), NULL,
                       ECS_ERR_BAD_VALUE, "two different results");
        assert_count(f, QUERY(terms, SET({"Health.hp", "Position($x).y"})), NULL, 1);
    }
}

WORLD_TEST(update, a_bad_result_is_refused)
{
    static const struct {
        ecs_assignment set;
        const char *phrase;
    } refusals[] = {
        {{"Health.hp", "Position.x"}, "has no result"},
        {{"Label.text", "Label(bob).text"}, "has no result"},
        {{"Label.text", "context.nothing"}, "has no result"},
        {{"Health.hp", "'many'"}, "cannot hold a string"},
        {{"Label.text", "1"}, "cannot hold a number"},
        {{"Health(bob).hp", "$this"}, "two different results"},
        {{"Label(ship).text", "name()"}, "two different results"},
    };
    fixture_populate(f);
    fingerprint before = fingerprint_of(f->world);
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(f, QUERY("", .set = &refusals[i].set, .set_count = 1), NULL,
                       ECS_ERR_BAD_VALUE, refusals[i].phrase);
    assert_fingerprint(f->world, before);
}

WORLD_TEST(update, it_sets_fields_in_no_order_but_that_of_depth)
{
    fixture_populate(f);
    assert_refused(f, QUERY("", SET({"Health", "1"})), NULL, ECS_ERR_BAD_QUERY, "a field");
    assert_refused(f, QUERY("", SET({"up(ChildOf, Position).x", "1"})), NULL, ECS_ERR_BAD_QUERY,
                   "a field");
    assert_refused(f, QUERY("", SET({"Health.hp", "1"}), ORDER_BY("depth(ChildOf, bob)")), NULL,
                   ECS_ERR_BAD_QUERY, "only by depth");
    assert_count(f, QUERY("", SET({"Health.hp", "1"}), ORDER_BY("depth(ChildOf, $this)")), NULL, 3);
}

WORLD_TEST(update, writing_what_is_there_is_not_a_write)
{
    for (int i = 0; i < WHOLE_COLUMN; i++)
        set_health(f, spawn(f, NULL), i);
    ecs_transaction write = ecs_begin(f->world);
    assert_count(f, QUERY("", SET({"Health.hp", "Health.hp"})), NULL, WHOLE_COLUMN);
    assert_count(f, QUERY("Health.hp >= 0", SET({"Health.hp", "Health.hp"})), NULL, WHOLE_COLUMN);
    cr_assert_not(ecs_has_written(f->world, write));
    ASSERT_OK(ecs_commit(f->world, write));
}

WORLD_TEST(update, it_cannot_be_deferred)
{
    fixture_populate(f);
    ecs_defer_begin(f->world);
    assert_refused(f, QUERY("", SET({"Health.hp", "1"})), NULL, ECS_ERR_BUSY, "");
    ASSERT_OK(ecs_defer_end(f->world));
}
