/* A naive world in plain arrays, to hold the real one against. It is copied by assignment.
 *
 * Everything that an entity has is a fact. An edge that can be read from both ends is two facts,
 * as it is in rows and in change sets. */
#ifndef TESTS_ECS_MODEL_MODEL_H
#define TESTS_ECS_MODEL_MODEL_H

#include "tests/ecs/model/value.h"

/* Each name that can be defined has a slot: ChildOf and the other relations, then their inverse
 * names in the same order, then the components. The last of those are ballast, which makes tables
 * wide. */
enum {
    RELATION_SLOTS = 12,
    FIRST_COMPONENT_SLOT = 2 * RELATION_SLOTS,
    COMPONENT_SLOTS = 8,
    FIRST_BALLAST_SLOT = FIRST_COMPONENT_SLOT + COMPONENT_SLOTS,
    BALLAST_SLOTS = 30,
    MODEL_SLOTS = FIRST_BALLAST_SLOT + BALLAST_SLOTS,

    MODEL_INDEXES = 192,
    MODEL_FACTS = 1024,
    MODEL_NAMES = 8, /* of entities and of properties; the first stands for none */
};

extern const char *const slot_names[MODEL_SLOTS];
extern const char *const model_names[MODEL_NAMES];

typedef struct {
    size_t serial; /* 0 while undefined; tells a definition from an earlier one of its name */
    size_t field_count;
    ecs_type types[MODEL_FIELDS];
    ecs_policy on_delete;
    ecs_policy on_delete_target;
    bool exclusive;
    bool acyclic;
    bool symmetric;
    bool has_inverse;
} model_definition;

typedef struct {
    ecs_entity entity;
    ecs_entity target; /* 0 for a component */
    uint32_t slot;
    model_value value;
} fact;

typedef struct {
    model_definition definitions[MODEL_SLOTS]; /* unused for inverse names */
    ecs_entity living[MODEL_INDEXES];          /* by index; 0 where there is none */
    uint8_t names[MODEL_INDEXES];
    uint8_t properties[MODEL_NAMES];
    size_t entity_count;
    size_t fact_count;
    fact facts[MODEL_FACTS]; /* sorted by entity, slot and target */
} model;

void model_init(model *m);

uint32_t slot_of(const ecs_definition *definition);
bool is_component_slot(uint32_t slot);

/* The slot that has the traits and fields: the slot itself, unless it is an inverse name. */
uint32_t declared_slot(uint32_t slot);

/* NULL if the slot is not defined. */
const model_definition *model_definition_of(const model *m, uint32_t slot);

size_t index_of(ecs_entity entity);
bool model_is_alive(const model *m, ecs_entity entity);
void model_add_entity(model *m, ecs_entity entity, uint8_t name);
void model_remove_entity(model *m, ecs_entity entity);

/* Facts are told apart by entity, slot and target. */
const fact *model_find(const model *m, fact key);
void model_put(model *m, fact added);
void model_erase(model *m, fact key);

/* Counts an entity's facts in one slot, which lie together from `first`. */
size_t model_range(const model *m, ecs_entity entity, uint32_t slot, const fact **first);

/* The same edge from its other end. Its slot may be an inverse name that is not defined. */
fact model_reversed(const model *m, fact edge);

void assert_same_facts(const model *actual, const model *expected);
void assert_same_entities(const model *actual, const model *expected);

#endif
