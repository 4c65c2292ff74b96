/* The rules of every write, in the plainest form that could be right. */
#include <string.h>

#include "tests/ecs/model/operation.h"

typedef struct {
    bool has[MODEL_INDEXES];
} entity_set;

static const outcome success = {.status = ECS_OK};

static void put_value(model *m, fact key, const operation_part *part)
{
    key.slot = part->slot;
    key.value = part->value;
    if (part->has_value || !model_find(m, key))
        model_put(m, key);
}

static outcome set_components(model *m, const operation *op)
{
    for (size_t i = 0; i < op->part_count; i++)
        put_value(m, (fact){.entity = op->entity}, &op->parts[i]);
    return success;
}

static outcome remove_components(model *m, const operation *op)
{
    for (size_t i = 0; i < op->part_count; i++)
        model_erase(m, (fact){.entity = op->entity, .slot = op->parts[i].slot});
    return success;
}

static outcome spawn(model *m, const operation *op)
{
    if (op->name && memchr(m->names, op->name, sizeof m->names))
        return (outcome){.status = ECS_ERR_CONFLICT};
    model_add_entity(m, op->entity, op->name);
    return set_components(m, op);
}

static fact edge_of(const operation *op)
{
    return (fact){.entity = op->entity, .target = op->other, .slot = op->parts[0].slot};
}

static outcome unrelate(model *m, fact edge)
{
    model_erase(m, edge);
    model_erase(m, model_reversed(m, edge));
    return success;
}

static outcome unrelate_all(model *m, ecs_entity source, uint32_t slot)
{
    const fact *first;
    while (model_range(m, source, slot, &first) > 0)
        unrelate(m, *first);
    return success;
}

/* Adds the sources of edges into the set, until there are no more. `slots` says which count. */
static void spread(const model *m, const bool *slots, entity_set *set)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (const fact *edge = m->facts; edge < m->facts + m->fact_count; edge++) {
            if (slots[edge->slot] && set->has[index_of(edge->target)] &&
                !set->has[index_of(edge->entity)])
                grew = set->has[index_of(edge->entity)] = true;
        }
    }
}

static bool closes_cycle(const model *m, fact edge)
{
    bool slots[MODEL_SLOTS] = {0};
    slots[edge.slot] = true;
    entity_set below = {0};
    below.has[index_of(edge.entity)] = true;
    spread(m, slots, &below);
    return below.has[index_of(edge.target)];
}

static outcome relate(model *m, const operation *op)
{
    fact edge = edge_of(op);
    const model_definition *relation = model_definition_of(m, edge.slot);
    if (relation->acyclic && closes_cycle(m, edge))
        return (outcome){.status = ECS_ERR_CYCLE};

    const fact ends[] = {edge, model_reversed(m, edge)};
    bool displaces = relation->exclusive && !model_find(m, edge);
    for (size_t i = 0; i < 2; i++) {
        if (displaces && ends[i].slot == declared_slot(edge.slot))
            unrelate_all(m, ends[i].entity, ends[i].slot);
    }
    operation_part part = op->parts[0];
    for (size_t i = 0; i < 2; i++) {
        part.slot = ends[i].slot;
        if (model_definition_of(m, part.slot))
            put_value(m, ends[i], &part);
    }
    return success;
}

static void remove_all(model *m, const entity_set *doomed, uint32_t dropped_slot)
{
    size_t kept = 0;
    for (const fact *each = m->facts; each < m->facts + m->fact_count; each++) {
        if (!doomed->has[index_of(each->entity)] && !doomed->has[index_of(each->target)] &&
            declared_slot(each->slot) != dropped_slot)
            m->facts[kept++] = *each;
    }
    m->fact_count = kept;
    for (size_t index = 0; index < MODEL_INDEXES; index++) {
        if (doomed->has[index])
            model_remove_entity(m, m->living[index]);
    }
}

/* `dropped_slot` is a definition that goes too, or MODEL_SLOTS for none. */
static outcome cascade(model *m, entity_set doomed, uint32_t dropped_slot)
{
    bool deleting[MODEL_SLOTS] = {0};
    for (uint32_t slot = 0; slot < RELATION_SLOTS; slot++)
        deleting[slot] = m->definitions[slot].on_delete_target == ECS_DELETE;
    spread(m, deleting, &doomed);

    for (const fact *edge = m->facts; edge < m->facts + m->fact_count; edge++) {
        if (m->definitions[edge->slot].on_delete_target == ECS_RESTRICT &&
            doomed.has[index_of(edge->target)] && !doomed.has[index_of(edge->entity)])
            return (outcome){.status = ECS_ERR_RESTRICTED};
    }
    size_t before = m->entity_count;
    remove_all(m, &doomed, dropped_slot);
    return (outcome){.deleted = before - m->entity_count};
}

static outcome delete_entities(model *m, const operation *op)
{
    entity_set doomed = {0};
    doomed.has[index_of(op->entity)] = true;
    doomed.has[index_of(op->other)] = op->other != 0;
    return cascade(m, doomed, MODEL_SLOTS);
}

static outcome undefine(model *m, uint32_t slot)
{
    if (slot == 0)
        return (outcome){.status = ECS_ERR_CONFLICT};
    entity_set doomed = {0};
    for (const fact *each = m->facts; each < m->facts + m->fact_count; each++) {
        if (each->slot == slot && m->definitions[slot].on_delete == ECS_DELETE)
            doomed.has[index_of(each->entity)] = true;
    }
    outcome result = cascade(m, doomed, slot);
    if (result.status == ECS_OK)
        m->definitions[slot] = (model_definition){0};
    return result;
}

static outcome reset(model *m)
{
    entity_set everyone;
    for (size_t index = 0; index < MODEL_INDEXES; index++)
        everyone.has[index] = m->living[index] != 0;
    remove_all(m, &everyone, MODEL_SLOTS);
    return success;
}

outcome operation_predict(model *m, const operation *op)
{
    switch (op->kind) {
    case OP_SPAWN:
        return spawn(m, op);
    case OP_DELETE:
        return delete_entities(m, op);
    case OP_SET:
        return set_components(m, op);
    case OP_REMOVE:
        return remove_components(m, op);
    case OP_RELATE:
        return relate(m, op);
    case OP_UNRELATE:
        return unrelate(m, edge_of(op));
    case OP_UNRELATE_ALL:
        return unrelate_all(m, op->entity, op->parts[0].slot);
    case OP_DEFINE:
        m->definitions[op->parts[0].slot] = op->definition;
        return success;
    case OP_UNDEFINE:
        return undefine(m, declared_slot(op->parts[0].slot));
    case OP_PROPERTY:
        m->properties[op->name] = op->text;
        return success;
    default:
        return reset(m);
    }
}
