/* Values that only a C module can store, and that JSON cannot carry. */
#include <math.h>

#include "protocol/json_read.h"
#include "server/archive/lines.h"
#include "tests/support/inspect.h"

typedef struct {
    float single;
    double real;
    int64_t whole;
    const char *text;
    const char *any;
} sample;

static const ecs_field fields[] = {
    {"single", ECS_F32},  {"real", ECS_F64}, {"whole", ECS_I64},
    {"text", ECS_STRING}, {"any", ECS_JSON},
};

/* `fault` is how the error starts, or NULL if the row can be exported. */
static void assert_export(ecs_kind kind, const char *name, sample value, const char *fault)
{
    ecs_world *world;
    ecs_id type;
    ecs_entity entity;
    ASSERT_OK(ecs_world_create(NULL, &world));
    ASSERT_OK(ecs_define(world, &(ecs_definition){kind, "A", fields, COUNT_OF(fields)}, &type));
    ASSERT_OK(ecs_spawn(world, &(ecs_spawn_options){name}, &entity));
    ASSERT_OK(kind == ECS_COMPONENT ? ecs_set(world, entity, type, &value)
                                    : ecs_relate(world, entity, type, entity, &value));
    arena memory = {0};
    rpc_error error = {.memory = &memory, .message = ""};
    ecs_buffer line = {0};
    cr_assert_eq(line_write_row(world, entity, &line, &error), !fault, "%s", error.message);
    if (fault) {
        cr_assert_eq(error.kind, RPC_INVALID_VALUE);
        cr_assert_eq(strncmp(error.message, fault, strlen(fault)), 0, "%s", error.message);
    }
    ecs_buffer_clear(&line);
    arena_clear(&memory);
    ecs_world_destroy(world);
}

Test(misfit, an_export_fails_and_names_it, .init = json_init)
{
    const int64_t exact = (INT64_C(1) << 53) - 1;
    for (ecs_kind kind = ECS_COMPONENT; kind <= ECS_RELATION; kind++) {
        assert_export(kind, "ada", (sample){1e38F, -1e308, -exact, "Ü", "[{}]"}, NULL);
        assert_export(kind, "ada", (sample){.single = NAN}, "A.single of \"ada\" is not finite");
        assert_export(kind, NULL, (sample){.real = -INFINITY}, "A.real of #1 is not finite");
        assert_export(kind, NULL, (sample){.whole = exact + 1}, "A.whole of #1 is past");
        assert_export(kind, NULL, (sample){.whole = INT64_MIN}, "A.whole of #1 is past");
        assert_export(kind, NULL, (sample){.text = "\xff"}, "A.text of #1 is not UTF-8");
        assert_export(kind, NULL, (sample){.any = "{a}"}, "A.any of #1 is not JSON");
        assert_export(kind, "\xc3", (sample){0}, "the name of #1 is not UTF-8");
    }
}

Test(misfit, so_does_a_property_that_is_not_text)
{
    static const char *const cases[][3] = {
        {"größe", "Ü", NULL},
        {"mine", "\xff", "the property \"mine\" is not UTF-8"},
        {"\xff", "", "the key of a property is not UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ecs_world *world;
        ASSERT_OK(ecs_world_create(NULL, &world));
        ASSERT_OK(ecs_property_set(world, cases[i][0], cases[i][1]));
        arena memory = {0};
        rpc_error error = {.memory = &memory, .message = ""};
        cr_assert_eq(line_check_properties(world, &error), !cases[i][2]);
        cr_assert(!cases[i][2] || strstr(error.message, cases[i][2]), "%s", error.message);
        arena_clear(&memory);
        ecs_world_destroy(world);
    }
}
