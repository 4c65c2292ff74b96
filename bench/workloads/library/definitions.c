/* Cases about what belongs to the world as a whole: its definitions and its properties. */
#include <string.h>

#include "bench/workloads/library/cases.h"

enum {
    ENTITIES_PER_DEFINITION = 20,
};

static void define_many(trial *run)
{
    size_t count = run->shape->size / ENTITIES_PER_DEFINITION;
    trial_start_tick(run, count);
    for (size_t i = 0; i < count; i++)
        define_numbered(run, "New", i, i % 2 ? ECS_RELATION : ECS_COMPONENT);
    trial_stop_tick(run);
    verify("kind", ecs_definition_find(run->world, "New1")->kind, ECS_RELATION);
}

static void append_field(trial *run)
{
    const ecs_field fields[] = {{"hp", ECS_I32}, {"armour", ECS_I32}};
    trial_start_tick(run, run->shape->size);
    check(ecs_define(run->world, &(ecs_definition){ECS_COMPONENT, "Health", fields, 2}, NULL));
    trial_stop_tick(run);
    verify("armoured", trial_count(run, "Health.armour == 0"), run->shape->size);
}

static void undefine(trial *run, const ecs_id *ids, size_t count, size_t items)
{
    trial_start_tick(run, items);
    for (size_t i = 0; i < count; i++)
        check(ecs_undefine(run->world, ids[i], NULL));
    trial_stop_tick(run);
    verify("being defined", ecs_definition_get(run->world, ids[0]) != NULL, false);
    verify("entities", ecs_entity_count(run->world), run->shape->size);
}

static void undefine_component(trial *run)
{
    undefine(run, &run->health, 1, run->shape->size);
}

static void undefine_relation(trial *run)
{
    undefine(run, &run->relation, 1, run->shape->edge_count);
}

/* An entity of "archetypes" has half of the tags, on average. */
static void undefine_tags(trial *run)
{
    const model *shape = run->shape;
    size_t held = shape->has_archetypes ? shape->size * shape->kinds / 2 : shape->size;
    undefine(run, run->tags, shape->kinds, shape->kinds + held);
}

/* Each has one edge. */
static void undefine_numbered_relations(trial *run)
{
    size_t count = 0;
    trial_start_tick(run, 2 * run->shape->kinds);
    for (ecs_id last = run->tags[run->shape->kinds - 1]; ecs_definition_next(run->world, last);
         count++) {
        last = ecs_definition_next(run->world, last)->id;
        check(ecs_undefine(run->world, last, NULL));
    }
    trial_stop_tick(run);
    verify("relations", count, run->shape->kinds);
}

static void find_each(trial *run)
{
    size_t count = 0;
    trial_start(run, 2 * run->shape->kinds);
    for (const ecs_definition *next = ecs_definition_next(run->world, run->relation); next;
         next = ecs_definition_next(run->world, next->id)) {
        count +=
            ecs_definition_find(run->world, next->name) == ecs_definition_get(run->world, next->id);
    }
    trial_stop(run);
    verify("definitions", count, 2 * run->shape->kinds);
}

/* A suggestion needs every name to be read. */
static void miss_a_definition(trial *run)
{
    const ecs_definition *found = NULL;
    trial_start(run, 2 * run->shape->kinds);
    ecs_status status = ecs_definition_require(run->world, ECS_COMPONENT, "Helth", &found);
    trial_stop(run);
    verify("status", status, ECS_ERR_NO_DEFINITION);
}

/* Gives each entity's name a property, with that name as its text, or takes them all away. */
static void write_properties(const trial *run, bool are_removed)
{
    for (size_t i = 0; i < run->shape->size; i++) {
        const char *name = run->shape->names[are_removed ? run->shape->shuffled[i] : ROOT + i];
        check(ecs_property_set(run->world, name, are_removed ? NULL : name));
    }
}

static size_t count_properties(const trial *run)
{
    size_t count = 0;
    const char *key = NULL;
    const char *text = NULL;
    for (size_t cursor = 0; ecs_property_next(run->world, &cursor, &key, &text);)
        count += strcmp(ecs_property_get(run->world, key), key) == 0;
    return count;
}

static void set_properties(trial *run)
{
    trial_start_tick(run, 2 * run->shape->size);
    write_properties(run, false);
    write_properties(run, true);
    trial_stop_tick(run);
    verify("properties", count_properties(run), 0);
}

static void read_properties(trial *run)
{
    write_properties(run, false);
    trial_start(run, run->shape->size);
    size_t count = count_properties(run);
    trial_stop(run);
    verify("properties", count, run->shape->size);
}

const library_case definition_cases[] = {
    {"ecs_define", "tree definitions archetypes", define_many},
    {"ecs_define that appends a field", "trees", append_field},
    {"ecs_undefine of a component", "trees", undefine_component},
    {"ecs_undefine of a relation", "graphs", undefine_relation},
    {"ecs_undefine of every tag", "definitions archetypes", undefine_tags},
    {"ecs_undefine of every small relation", "definitions", undefine_numbered_relations},
    {"ecs_definition_next, ecs_definition_find, ecs_definition_get", "definitions", find_each},
    {"ecs_definition_require of a missing name", "definitions", miss_a_definition},
    {"ecs_property_set", "names", set_properties, GIVEN_DEFINITIONS},
    {"ecs_property_next, ecs_property_get", "names", read_properties, GIVEN_DEFINITIONS},
    {0},
};
