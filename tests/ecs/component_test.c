/* Setting, getting and removing components, and the layout of their values. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "tests/support/fixture.h"

/* Ordered so that there is padding between fields and at the end. */
typedef struct {
    bool flag;
    int64_t i64;
    int8_t i8;
    int16_t i16;
    uint8_t u8;
    int32_t i32;
    uint16_t u16;
    double f64;
    uint32_t u32;
    const char *string;
    const char *json;
    float f32;
} everything;

#define FIELD(member, type)                                                                        \
    {                                                                                              \
#member, type, offsetof(everything, member)                                                \
    }

static const ecs_field every_field[] = {
    FIELD(flag, ECS_BOOL), FIELD(i64, ECS_I64),       FIELD(i8, ECS_I8),     FIELD(i16, ECS_I16),
    FIELD(u8, ECS_U8),     FIELD(i32, ECS_I32),       FIELD(u16, ECS_U16),   FIELD(f64, ECS_F64),
    FIELD(u32, ECS_U32),   FIELD(string, ECS_STRING), FIELD(json, ECS_JSON), FIELD(f32, ECS_F32),
};

static ecs_id define_everything(fixture *f)
{
    ecs_field fields[ECS_TYPE_COUNT];
    for (size_t i = 0; i < ECS_TYPE_COUNT; i++)
        fields[i] = (ecs_field){.name = every_field[i].name, .type = every_field[i].type};
    return define(f,
                  (ecs_definition){.name = "All", .fields = fields, .field_count = ECS_TYPE_COUNT});
}

static void assert_extremes(const everything *value)
{
    cr_assert(value->flag);
    cr_assert(value->i8 == INT8_MIN && value->i16 == INT16_MIN);
    cr_assert(value->i32 == INT32_MIN && value->i64 == INT64_MIN);
    cr_assert(value->u8 == UINT8_MAX && value->u16 == UINT16_MAX && value->u32 == UINT32_MAX);
    cr_assert(value->f32 == FLT_MAX && value->f64 == DBL_MIN);
    cr_assert_str_eq(value->string, "text");
    cr_assert_str_eq(value->json, "[1]");
}

WORLD_TEST(component, a_value_is_laid_out_as_a_c_struct)
{
    const ecs_definition *all = ecs_definition_get(f->world, define_everything(f));
    cr_assert_eq(all->size, sizeof(everything));
    for (size_t i = 0; i < ECS_TYPE_COUNT; i++)
        cr_assert_eq(all->fields[i].offset, every_field[i].offset, "%s", every_field[i].name);
}

WORLD_TEST(component, every_type_holds_its_extremes_and_is_saved)
{
    ecs_id all = define_everything(f);
    ecs_entity entity = spawn(f, NULL);
    everything extremes = {true,       INT64_MIN, INT8_MIN,   INT16_MIN, UINT8_MAX, INT32_MIN,
                           UINT16_MAX, DBL_MIN,   UINT32_MAX, "text",    "[1]",     FLT_MAX};
    ASSERT_OK(ecs_set(f->world, entity, all, &extremes));
    assert_extremes(ecs_get(f->world, entity, all));

    ecs_world *copy = reloaded(f->world, NULL);
    assert_extremes(ecs_get(copy, entity, all));
    ecs_world_destroy(copy);
}

Test(component, types_have_the_names_that_clients_use)
{
    const char *names[] = {"bool", "i8",  "i16", "i32", "i64",    "u8",
                           "u16",  "u32", "f32", "f64", "string", "json"};
    for (ecs_type type = 0; type < ECS_TYPE_COUNT; type++)
        cr_assert_str_eq(ecs_type_name(type), names[type]);
}

WORLD_TEST(component, a_null_value_adds_zeroes_or_keeps_what_is_there)
{
    ecs_entity entity = spawn(f, NULL);
    ASSERT_OK(ecs_set(f->world, entity, f->health, NULL));
    cr_assert_eq(health_of(f, entity), 0);
    set_health(f, entity, 5);
    ASSERT_OK(ecs_set(f->world, entity, f->health, NULL));
    cr_assert_eq(health_of(f, entity), 5);
}

WORLD_TEST(component, a_tag_is_present_or_absent)
{
    ecs_entity entity = spawn(f, NULL);
    ASSERT_OK(ecs_remove(f->world, entity, f->frozen));
    ASSERT_OK(ecs_set(f->world, entity, f->frozen, NULL));
    cr_assert_not_null(ecs_get(f->world, entity, f->frozen));
    ASSERT_OK(ecs_remove(f->world, entity, f->frozen));
    cr_assert_null(ecs_get(f->world, entity, f->frozen));
}

WORLD_TEST(component, text_is_copied_and_empty_text_is_null)
{
    ecs_entity entity = spawn(f, NULL);
    char text[] = "mine";
    set_label(f, entity, text);
    text[0] = 'l';
    cr_assert_str_eq(text_in(ecs_get(f->world, entity, f->label)), "mine");
    set_label(f, entity, "");
    cr_assert_null(text_in(ecs_get(f->world, entity, f->label)));
}

WORLD_TEST(component, a_value_borrowed_from_the_world_can_be_written_back)
{
    ecs_entity first = spawn(f, NULL);
    set_label(f, first, "shared");
    relate(f, first, f->owns, first);
    ASSERT_OK(ecs_relate(f->world, first, f->owns, first, ecs_get(f->world, first, f->label)));

    /* Enough of them that the storage grows, and so moves, during a write. */
    for (size_t i = 0; i < 100; i++) {
        ecs_entity spawned;
        ecs_value label = {f->label, ecs_get(f->world, first, f->label)};
        ecs_spawn_options options = {.components = &label, .component_count = 1};
        ASSERT_OK(ecs_spawn(f->world, &options, &spawned));
        ecs_entity set = spawn(f, NULL);
        ASSERT_OK(ecs_set(f->world, set, f->label, ecs_get(f->world, spawned, f->label)));
        ASSERT_OK(ecs_relate(f->world, first, f->owns, set,
                             ecs_edge_get(f->world, first, f->owns, first)));

        cr_assert_str_eq(text_in(ecs_get(f->world, set, f->label)), "shared");
        cr_assert_str_eq(text_in(ecs_edge_get(f->world, first, f->owns, set)), "shared");
    }
}

WORLD_TEST(component, two_borrowed_values_can_be_swapped_in_one_call)
{
    ecs_id shield = define(f, (ecs_definition){.name = "Shield", FIELDS({"hp", ECS_I32, 0})});
    ecs_entity entity = spawn(f, NULL);
    set_health(f, entity, 1);
    ASSERT_OK(ecs_set(f->world, entity, shield, &(int32_t){2}));

    ecs_value swapped[] = {{f->health, ecs_get(f->world, entity, shield)},
                           {shield, ecs_get(f->world, entity, f->health)}};
    ASSERT_OK(ecs_set_many(f->world, entity, swapped, 2));
    cr_assert_eq(health_of(f, entity), 2);
    cr_assert_eq(number_in(ecs_get(f->world, entity, shield)), 1);
}

WORLD_TEST(component, values_survive_the_moves_of_their_neighbours)
{
    ecs_entity entities[3];
    for (int32_t i = 0; i < 3; i++) {
        entities[i] = spawn(f, NULL);
        set_health(f, entities[i], i);
    }
    ecs_value more[] = {{f->frozen, NULL}, {f->position, &(position){1, 2}}};
    ASSERT_OK(ecs_set_many(f->world, entities[0], more, 2));
    ASSERT_OK(ecs_remove_many(f->world, entities[0], (ecs_id[]){f->label, f->frozen}, 2));

    for (int32_t i = 0; i < 3; i++)
        cr_assert_eq(health_of(f, entities[i]), i);
    cr_assert_null(ecs_get(f->world, entities[0], f->frozen));
    cr_assert_eq(((const position *)ecs_get(f->world, entities[0], f->position))->y, 2);
}

WORLD_TEST(component, one_bad_component_fails_the_whole_call)
{
    ecs_entity entity = spawn(f, NULL);
    set_health(f, entity, 1);
    fingerprint before = fingerprint_of(f->world);

    const struct {
        ecs_id id;
        ecs_status status;
    } cases[] = {
        {f->health, ECS_ERR_INVALID},
        {0, ECS_ERR_NO_DEFINITION},
        {UINT32_MAX, ECS_ERR_NO_DEFINITION},
        {f->likes, ECS_ERR_NO_DEFINITION},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ecs_value values[] = {{f->health, &(int32_t){2}}, {cases[i].id, NULL}};
        ecs_spawn_options options = {.name = "new", .components = values, .component_count = 2};
        ASSERT_STATUS(ecs_set_many(f->world, entity, values, 2), cases[i].status);
        ASSERT_STATUS(ecs_spawn(f->world, &options, NULL), cases[i].status);
    }
    ASSERT_STATUS(ecs_remove_many(f->world, entity, (ecs_id[]){f->health, 0}, 2),
                  ECS_ERR_NO_DEFINITION);
    assert_fingerprint(f->world, before);
}

WORLD_TEST(component, padding_and_the_address_of_text_are_not_part_of_a_value)
{
    ecs_id all = define_everything(f);
    ecs_entity entity = spawn(f, NULL);
    everything value;
    memset(&value, 0, sizeof value);
    value.string = "same";
    value.f64 = NAN;
    ASSERT_OK(ecs_set(f->world, entity, all, &value));

    ((char *)&value)[offsetof(everything, flag) + 1] = 1;
    value.string = (char[]){"same"};
    value.json = "";
    ecs_transaction transaction = ecs_begin(f->world);
    ASSERT_OK(ecs_set(f->world, entity, all, &value));
    cr_assert_not(ecs_has_written(f->world, transaction));
    ecs_rollback(f->world, transaction);
}
