/* Makes an operation's call on a real world. */
#include "tests/ecs/model/operation.h"

#include <criterion/criterion.h>

#include "tests/ecs/model/padding.h"

typedef struct {
    ecs_id ids[MOST_PARTS];
    ecs_value values[MOST_PARTS + PADDING_TAGS];
    value_bytes bytes[MOST_PARTS];
} arguments;

static void resolve(const ecs_world *world, const operation *op, arguments *out)
{
    for (size_t i = 0; i < op->part_count; i++) {
        const operation_part *part = &op->parts[i];
        const ecs_definition *definition = ecs_definition_find(world, slot_names[part->slot]);
        cr_assert_not_null(definition, "%s is not defined", slot_names[part->slot]);
        out->ids[i] = definition->id;
        out->bytes[i] = bytes_of_value(definition, part->value);
        out->values[i] = (ecs_value){definition->id, part->has_value ? &out->bytes[i] : NULL};
    }
}

static ecs_status perform_define(ecs_world *world, uint32_t slot, const model_definition *wanted)
{
    static const char *const field_names[MODEL_FIELDS] = {"d", "c", "b", "a"};
    ecs_field fields[MODEL_FIELDS];
    for (size_t i = 0; i < wanted->field_count; i++)
        fields[i] = (ecs_field){.name = field_names[i], .type = wanted->types[i]};

    ecs_definition definition = {
        .kind = is_component_slot(slot) ? ECS_COMPONENT : ECS_RELATION,
        .name = slot_names[slot],
        .fields = fields,
        .field_count = wanted->field_count,
        .on_delete = wanted->on_delete,
        .on_delete_target = wanted->on_delete_target,
        .exclusive = wanted->exclusive,
        .acyclic = wanted->acyclic,
        .symmetric = wanted->symmetric,
        .inverse = wanted->has_inverse ? slot_names[slot + RELATION_SLOTS] : NULL,
    };
    return ecs_define(world, &definition, NULL);
}

static ecs_status perform_spawn(ecs_world *world, operation *op, ecs_value *values)
{
    size_t count = op->part_count;
    if (count >= BALLAST_SLOTS)
        count += padding_list(world, values + count);
    return ecs_spawn(world, &(ecs_spawn_options){model_names[op->name], values, count},
                     &op->entity);
}

static ecs_status call(ecs_world *world, operation *op, size_t *deleted)
{
    if (op->kind == OP_DEFINE)
        return perform_define(world, op->parts[0].slot, &op->definition);

    arguments with = {0};
    resolve(world, op, &with);
    bool single = op->part_count == 1;
    switch (op->kind) {
    case OP_SPAWN:
        return perform_spawn(world, op, with.values);
    case OP_DELETE:
        return op->other ? ecs_delete_many(world, (ecs_entity[]){op->entity, op->other}, 2, deleted)
                         : ecs_delete(world, op->entity, deleted);
    case OP_SET:
        return single ? ecs_set(world, op->entity, with.ids[0], with.values[0].value)
                      : ecs_set_many(world, op->entity, with.values, op->part_count);
    case OP_REMOVE:
        return single ? ecs_remove(world, op->entity, with.ids[0])
                      : ecs_remove_many(world, op->entity, with.ids, op->part_count);
    case OP_RELATE:
        return ecs_relate(world, op->entity, with.ids[0], op->other, with.values[0].value);
    case OP_UNRELATE:
        return ecs_unrelate(world, op->entity, with.ids[0], op->other);
    case OP_UNRELATE_ALL:
        return ecs_unrelate_all(world, op->entity, with.ids[0]);
    case OP_UNDEFINE:
        return ecs_undefine(world, with.ids[0], deleted);
    case OP_PROPERTY:
        return ecs_property_set(world, model_names[op->name], model_texts[op->text]);
    default:
        return ecs_world_reset(world);
    }
}

outcome operation_perform(ecs_world *world, operation *op)
{
    outcome result = {0};
    result.status = call(world, op, &result.deleted);
    return result;
}
