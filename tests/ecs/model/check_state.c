/* Reads a world in every way there is, and compares what comes back with the model. */
#include <string.h>

#include "tests/ecs/model/check.h"
#include "tests/ecs/model/padding.h"
#include "tests/support/inspect.h"

typedef struct {
    ecs_world *world;
    model seen;
} world_reader;

static void read_edge(void *context, const ecs_definition *relation, ecs_entity target,
                      const void *value)
{
    row_reader *reader = context;
    fact read = {reader->entity, target, slot_of(relation), value_of_bytes(relation, value)};
    cr_assert_null(model_find(reader->into, read), "a row repeats %s", relation->name);
    model_put(reader->into, read);
}

static void read_component(void *context, const ecs_definition *component, const void *value)
{
    if (!is_padding(component))
        read_edge(context, component, 0, value);
}

ecs_row_visitor row_reader_visitor(row_reader *reader)
{
    return (ecs_row_visitor){.component = read_component, .edge = read_edge, .context = reader};
}

static bool read_entities(void *context, const ecs_entity *entities, size_t count)
{
    world_reader *reader = context;
    for (size_t i = 0; i < count; i++) {
        model_add_entity(&reader->seen, entities[i], 0);
        row_reader row = {.into = &reader->seen, .entity = entities[i]};
        ecs_row_visitor visitor = row_reader_visitor(&row);
        ASSERT_OK(ecs_entity_row(reader->world, entities[i], &visitor));
    }
    return true;
}

static void check_rows(ecs_world *world, const model *m)
{
    world_reader reader = {.world = world};
    ASSERT_OK(visit_matches(world, "", read_entities, &reader));
    assert_same_entities(&reader.seen, m);
    assert_same_facts(&reader.seen, m);
    cr_assert_eq(ecs_entity_count(world), m->entity_count);
}

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static void check_names(const ecs_world *world, const model *m)
{
    for (size_t index = 0; index < MODEL_INDEXES; index++)
        cr_assert(same_text(ecs_name(world, m->living[index]), model_names[m->names[index]]));
    for (int name = 1; name < MODEL_NAMES; name++) {
        const uint8_t *bearer = memchr(m->names, name, sizeof m->names);
        cr_assert_eq(ecs_lookup(world, model_names[name]),
                     bearer ? m->living[bearer - m->names] : 0);
        cr_assert(same_text(ecs_property_get(world, model_names[name]),
                            model_texts[m->properties[name]]));
    }
}

static void check_definition(const ecs_definition *actual, const model_definition *expected)
{
    cr_assert_eq(actual->field_count, expected->field_count);
    for (size_t i = 0; i < expected->field_count; i++)
        cr_assert_eq(actual->fields[i].type, expected->types[i]);
    if (actual->inverse_of)
        return;
    cr_assert_eq(actual->on_delete, expected->on_delete);
    cr_assert_eq(actual->on_delete_target, expected->on_delete_target);
    cr_assert_eq(actual->exclusive, expected->exclusive);
    cr_assert_eq(actual->acyclic, expected->acyclic);
    cr_assert_eq(actual->symmetric, expected->symmetric);
    cr_assert_eq(actual->inverse != NULL, expected->has_inverse);
}

static void check_values(const ecs_world *world, const model *m, const ecs_definition *definition)
{
    uint32_t slot = slot_of(definition);
    for (const fact *each = m->facts; each < m->facts + m->fact_count; each++) {
        if (each->slot != slot)
            continue;
        const void *value = each->target
                                ? ecs_edge_get(world, each->entity, definition->id, each->target)
                                : ecs_get(world, each->entity, definition->id);
        cr_assert(same_value(value_of_bytes(definition, value), each->value));
    }
}

static void check_edge_tests(const ecs_world *world, const model *m, const ecs_definition *relation,
                             ecs_entity source)
{
    bool is_target[MODEL_INDEXES] = {0};
    const fact *first;
    for (size_t i = model_range(m, source, slot_of(relation), &first); i-- > 0;)
        is_target[index_of(first[i].target)] = true;
    for (size_t index = 0; index < MODEL_INDEXES; index++) {
        if (ecs_has_edge(world, source, relation->id, m->living[index]) != is_target[index])
            cr_assert_fail("ecs_has_edge() is wrong about the entity of index %zu", index);
    }
}

static void check_lists(const ecs_world *world, const model *m, const ecs_definition *relation)
{
    uint32_t slot = slot_of(relation);
    size_t edges = 0;
    size_t sources = 0;
    for (const ecs_entity *entity = m->living; entity < m->living + MODEL_INDEXES; entity++) {
        if (!*entity)
            continue;
        ecs_entity found[MODEL_INDEXES];
        const fact *first;
        size_t count = ecs_targets(world, *entity, relation->id, found, MODEL_INDEXES);
        cr_assert_eq(count, model_range(m, *entity, slot, &first));
        cr_assert_eq(ecs_target(world, *entity, relation->id), count ? found[0] : 0);
        for (size_t i = 0; i < count; i++, edges++)
            cr_assert(model_find(m, (fact){.entity = *entity, .target = found[i], .slot = slot}));
        check_edge_tests(world, m, relation, *entity);

        count = ecs_sources(world, *entity, relation->id, found, MODEL_INDEXES);
        for (size_t i = 0; i < count; i++, sources++)
            cr_assert(model_find(m, (fact){.entity = found[i], .target = *entity, .slot = slot}));
    }
    cr_assert_eq(sources, edges);
}

/* Without cycles, only the true depths have each entity one below its deepest target. */
static void check_depths(ecs_world *world, const model *m, const ecs_definition *relation)
{
    uint32_t depths[MODEL_INDEXES] = {0};
    for (size_t index = 0; index < MODEL_INDEXES; index++) {
        if (m->living[index])
            ASSERT_OK(ecs_depth(world, m->living[index], relation->id, &depths[index]));
    }
    uint32_t slot = slot_of(relation);
    uint32_t expected[MODEL_INDEXES] = {0};
    for (const fact *edge = m->facts; edge < m->facts + m->fact_count; edge++) {
        if (edge->slot == slot &&
            expected[index_of(edge->entity)] <= depths[index_of(edge->target)])
            expected[index_of(edge->entity)] = depths[index_of(edge->target)] + 1;
    }
    cr_assert_arr_eq(depths, expected, sizeof depths, "the depths of %s differ", relation->name);
}

void check_state(ecs_world *world, const model *m)
{
    assert_valid(world);
    check_rows(world, m);
    check_names(world, m);
    for (uint32_t slot = 0; slot < MODEL_SLOTS; slot++) {
        const model_definition *expected = model_definition_of(m, slot);
        const ecs_definition *definition = ecs_definition_find(world, slot_names[slot]);
        cr_assert_eq(definition != NULL, expected != NULL, "%s", slot_names[slot]);
        if (!definition || !expected)
            continue;
        check_definition(definition, expected);
        check_values(world, m, definition);
        if (!is_component_slot(slot))
            check_lists(world, m, definition);
        if (expected->acyclic)
            check_depths(world, m, definition);
    }
}
