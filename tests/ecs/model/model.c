/* The model's storage, which knows none of the rules. */
#include "tests/ecs/model/model.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* After its first letter each name spells its slot, as far as strtoul() can tell. */
const char *const slot_names[MODEL_SLOTS] = {
    "ChildOf", "R1",  "R2",  "R3",  "R4",  "R5",  "R6",  "R7",  "R8",  "R9",  "R10", "R11", "I12",
    "I13",     "I14", "I15", "I16", "I17", "I18", "I19", "I20", "I21", "I22", "I23", "C24", "C25",
    "C26",     "C27", "C28", "C29", "C30", "C31", "B32", "B33", "B34", "B35", "B36", "B37", "B38",
    "B39",     "B40", "B41", "B42", "B43", "B44", "B45", "B46", "B47", "B48", "B49", "B50", "B51",
    "B52",     "B53", "B54", "B55", "B56", "B57", "B58", "B59", "B60", "B61",
};

const char *const model_names[MODEL_NAMES] = {NULL, "ann", "bob", "cy", "di", "ed", "flo", "R1"};

void model_init(model *m)
{
    memset(m, 0, sizeof *m);
    m->definitions[0] = (model_definition){
        .serial = 1, .exclusive = true, .acyclic = true, .on_delete_target = ECS_DELETE};
}

uint32_t slot_of(const ecs_definition *definition)
{
    return (uint32_t)strtoul(definition->name + 1, NULL, 10);
}

bool is_component_slot(uint32_t slot)
{
    return slot >= FIRST_COMPONENT_SLOT;
}

uint32_t declared_slot(uint32_t slot)
{
    return is_component_slot(slot) ? slot : slot % RELATION_SLOTS;
}

const model_definition *model_definition_of(const model *m, uint32_t slot)
{
    const model_definition *definition = &m->definitions[declared_slot(slot)];
    bool named = slot == declared_slot(slot) || definition->has_inverse;
    return definition->serial && named ? definition : NULL;
}

size_t index_of(ecs_entity entity)
{
    cr_assert_lt((uint32_t)entity, MODEL_INDEXES, "indexes are not being reused");
    return (uint32_t)entity;
}

bool model_is_alive(const model *m, ecs_entity entity)
{
    return entity && m->living[index_of(entity)] == entity;
}

void model_add_entity(model *m, ecs_entity entity, uint8_t name)
{
    cr_assert_eq(m->living[index_of(entity)], 0, "two living entities share an index");
    m->living[index_of(entity)] = entity;
    m->names[index_of(entity)] = name;
    m->entity_count++;
}

void model_remove_entity(model *m, ecs_entity entity)
{
    cr_assert(model_is_alive(m, entity));
    m->living[index_of(entity)] = 0;
    m->names[index_of(entity)] = 0;
    m->entity_count--;
}

static bool sorts_before(const fact *a, const fact *b)
{
    if (a->entity != b->entity)
        return a->entity < b->entity;
    return a->slot != b->slot ? a->slot < b->slot : a->target < b->target;
}

/* Where the fact is, or would go. */
static size_t place_of(const model *m, const fact *key)
{
    size_t low = 0;
    size_t high = m->fact_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (sorts_before(&m->facts[middle], key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const fact *model_find(const model *m, fact key)
{
    size_t at = place_of(m, &key);
    return at < m->fact_count && !sorts_before(&key, &m->facts[at]) ? &m->facts[at] : NULL;
}

void model_put(model *m, fact added)
{
    size_t at = place_of(m, &added);
    if (!model_find(m, added)) {
        cr_assert_lt(m->fact_count, MODEL_FACTS);
        memmove(&m->facts[at + 1], &m->facts[at], (m->fact_count++ - at) * sizeof(fact));
    }
    m->facts[at] = added;
}

void model_erase(model *m, fact key)
{
    size_t at = place_of(m, &key);
    if (model_find(m, key))
        memmove(&m->facts[at], &m->facts[at + 1], (--m->fact_count - at) * sizeof(fact));
}

size_t model_range(const model *m, ecs_entity entity, uint32_t slot, const fact **first)
{
    size_t start = place_of(m, &(fact){.entity = entity, .slot = slot});
    *first = &m->facts[start];
    return place_of(m, &(fact){.entity = entity, .slot = slot + 1}) - start;
}

fact model_reversed(const model *m, fact edge)
{
    bool symmetric = m->definitions[declared_slot(edge.slot)].symmetric;
    return (fact){
        .entity = edge.target,
        .target = edge.entity,
        .slot = symmetric ? edge.slot : (edge.slot + RELATION_SLOTS) % FIRST_COMPONENT_SLOT,
        .value = edge.value,
    };
}

void assert_same_facts(const model *actual, const model *expected)
{
    for (size_t i = 0; i < expected->fact_count; i++) {
        const fact *wanted = &expected->facts[i];
        const fact *found = model_find(actual, *wanted);
        cr_assert(found && same_value(found->value, wanted->value), "%s(%zu) of %zu is %s",
                  slot_names[wanted->slot], index_of(wanted->target), index_of(wanted->entity),
                  found ? "different" : "missing");
    }
    cr_assert_eq(actual->fact_count, expected->fact_count, "there are facts to spare");
}

void assert_same_entities(const model *actual, const model *expected)
{
    cr_assert_arr_eq(actual->living, expected->living, sizeof expected->living);
}
