/* Chooses random operations that are likely to run into what is already there. */
#include "tests/ecs/model/operation.h"

enum {
    SPARE_FACTS = 256, /* room for what is chosen before the choices ahead of it are applied */
};

static ecs_entity entity_after(const model *m, size_t skip)
{
    size_t index = 0;
    while (!m->living[index] || skip-- > 0)
        index++;
    return m->living[index];
}

ecs_entity choose_entity(rng *random, const model *m)
{
    return m->entity_count > 0 ? entity_after(m, rng_below(random, m->entity_count)) : 0;
}

bool choose_slot(rng *random, const model *m, uint32_t first, uint32_t count, uint32_t *slot)
{
    size_t defined = 0;
    for (uint32_t candidate = first; candidate < first + count; candidate++) {
        if (model_definition_of(m, candidate) && rng_one_in(random, ++defined))
            *slot = candidate;
    }
    return defined > 0;
}

static void add_part(rng *random, const model *m, operation *op, uint32_t slot)
{
    for (size_t i = 0; i < op->part_count; i++) {
        if (op->parts[i].slot == slot)
            return;
    }
    const model_definition *definition = model_definition_of(m, slot);
    operation_part part = {.slot = slot, .has_value = !rng_one_in(random, 4)};
    for (size_t i = 0; part.has_value && i < definition->field_count; i++)
        part.value.codes[i] = (uint8_t)rng_below(random, code_count(definition->types[i]));
    op->parts[op->part_count++] = part;
}

static void add_components(rng *random, const model *m, operation *op)
{
    uint32_t slot;
    for (size_t left = rng_below(random, MOST_CHOSEN_PARTS + 1); left > 0; left--) {
        if (choose_slot(random, m, FIRST_COMPONENT_SLOT, COMPONENT_SLOTS, &slot))
            add_part(random, m, op, slot);
    }
}

static void add_ballast(rng *random, const model *m, operation *op)
{
    for (uint32_t slot = FIRST_BALLAST_SLOT; slot < MODEL_SLOTS; slot++)
        add_part(random, m, op, slot);
}

static void add_edge(rng *random, const model *m, const workload *load, operation *op)
{
    uint32_t slot = 0;
    choose_slot(random, m, 0, FIRST_COMPONENT_SLOT, &slot);
    op->other = choose_entity(random, m);
    if (load->has_hub && !rng_one_in(random, 5))
        *(rng_one_in(random, 2) ? &op->entity : &op->other) = entity_after(m, 0);

    bool reuse = m->fact_count > 0 && rng_one_in(random, op->kind == OP_RELATE ? 5 : 2);
    const fact *existing = reuse ? &m->facts[rng_below(random, m->fact_count)] : NULL;
    if (existing && existing->target) {
        op->entity = existing->entity;
        op->other = existing->target;
        slot = existing->slot;
    }
    add_part(random, m, op, slot);
}

static model_definition choose_traits(rng *random, uint32_t slot)
{
    static const ecs_policy policies[] = {ECS_REMOVE, ECS_REMOVE, ECS_REMOVE,
                                          ECS_REMOVE, ECS_DELETE, ECS_RESTRICT};
    model_definition definition = {
        .serial = rng_next(random) | 1,
        .on_delete = rng_one_in(random, 4) ? ECS_DELETE : ECS_REMOVE,
    };
    if (is_component_slot(slot))
        return definition;
    definition.on_delete_target = policies[rng_below(random, sizeof policies / sizeof *policies)];
    definition.exclusive = rng_one_in(random, 3);
    definition.symmetric = rng_one_in(random, 3);
    definition.acyclic = !definition.symmetric && rng_one_in(random, 3);
    definition.has_inverse = !definition.symmetric && rng_one_in(random, 2);
    return definition;
}

/* Makes a new definition, or repeats one with as many fields as it has or more. */
static void add_definition(rng *random, const model *m, const workload *load, operation *op)
{
    uint32_t slot = rng_one_in(random, 2)
                        ? FIRST_COMPONENT_SLOT + (uint32_t)rng_below(random, COMPONENT_SLOTS)
                        : 1 + (uint32_t)rng_below(random, load->relation_slots - 1);
    const model_definition *existing = model_definition_of(m, slot);
    op->definition = existing ? *existing : choose_traits(random, slot);
    while (op->definition.field_count < MODEL_FIELDS && rng_one_in(random, 2)) {
        op->definition.types[op->definition.field_count++] =
            rng_one_in(random, 4) ? ECS_STRING : (ecs_type)rng_below(random, ECS_TYPE_COUNT);
    }
    op->parts[op->part_count++].slot = slot;
}

static operation_kind choose_kind(rng *random, const model *m, const workload *load)
{
    size_t total = 0;
    for (size_t kind = 0; kind < OP_KINDS; kind++)
        total += load->weights[kind];
    operation_kind kind = 0;
    for (size_t pick = rng_below(random, total); pick >= load->weights[kind]; kind++)
        pick -= load->weights[kind];

    if (m->entity_count == 0)
        return OP_SPAWN;
    if (kind == OP_SPAWN && m->entity_count >= load->population)
        kind = OP_RELATE;
    bool adds = kind == OP_SPAWN || kind == OP_SET || kind == OP_RELATE;
    return adds && m->fact_count > MODEL_FACTS - SPARE_FACTS ? OP_UNRELATE_ALL : kind;
}

operation operation_choose(rng *random, const model *m, const workload *load)
{
    operation op = {.kind = choose_kind(random, m, load)};
    op.entity = choose_entity(random, m);
    switch (op.kind) {
    case OP_SPAWN:
        op.name = rng_one_in(random, 3) ? (uint8_t)rng_below(random, MODEL_NAMES) : 0;
        add_components(random, m, &op);
        if (load->has_ballast && !rng_one_in(random, 8))
            add_ballast(random, m, &op);
        break;
    case OP_DELETE:
        op.other = rng_one_in(random, 3) ? choose_entity(random, m) : 0;
        break;
    case OP_SET:
    case OP_REMOVE:
        add_components(random, m, &op);
        break;
    case OP_RELATE:
    case OP_UNRELATE:
    case OP_UNRELATE_ALL:
        add_edge(random, m, load, &op);
        break;
    case OP_DEFINE:
        add_definition(random, m, load, &op);
        break;
    case OP_UNDEFINE:
        op.part_count = choose_slot(random, m, 0, FIRST_BALLAST_SLOT, &op.parts[0].slot);
        break;
    case OP_PROPERTY:
        op.name = (uint8_t)(1 + rng_below(random, MODEL_NAMES - 1));
        op.text = (uint8_t)rng_below(random, MODEL_CODES);
        break;
    default:
        break;
    }
    return op;
}
