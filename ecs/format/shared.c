#include "ecs/format/shared.h"

#include "ecs/ops/definition.h"

enum {
    TRAIT_EXCLUSIVE = 1 << 0,
    TRAIT_ACYCLIC = 1 << 1,
    TRAIT_SYMMETRIC = 1 << 2,
    ALL_TRAITS = (1 << 3) - 1,
};

void definition_encode(const definition *declared, ecs_buffer *out)
{
    const ecs_definition *view = &declared->view;
    encode_number(out, view->id);
    encode_number(out, declared->inverse ? declared->inverse->view.id : 0);
    encode_number(out, view->kind);
    encode_text(out, view->name);
    encode_text(out, view->inverse);
    encode_number(out, view->on_delete);
    encode_number(out, view->on_delete_target);
    encode_number(out, (view->exclusive ? TRAIT_EXCLUSIVE : 0U) |
                           (view->acyclic ? TRAIT_ACYCLIC : 0U) |
                           (view->symmetric ? TRAIT_SYMMETRIC : 0U));
    encode_number(out, view->field_count);
    for (size_t i = 0; i < view->field_count; i++) {
        encode_text(out, view->fields[i].name);
        encode_number(out, view->fields[i].type);
    }
}

ecs_status definition_decode(ecs_world *world, decoder *in)
{
    ecs_id id = (ecs_id)decode_number(in, ECS_MAX_DEFINITIONS);
    ecs_id inverse_id = (ecs_id)decode_number(in, ECS_MAX_DEFINITIONS);
    ecs_field fields[ECS_MAX_FIELDS];
    ecs_definition wanted = {.fields = fields};
    wanted.kind = (ecs_kind)decode_number(in, ECS_RELATION);
    wanted.name = decode_name(in);
    wanted.inverse = decode_text(in);
    wanted.on_delete = (ecs_policy)decode_number(in, ECS_DELETE);
    wanted.on_delete_target = (ecs_policy)decode_number(in, ECS_RESTRICT);
    uint64_t traits = decode_number(in, ALL_TRAITS);
    wanted.exclusive = traits & TRAIT_EXCLUSIVE;
    wanted.acyclic = traits & TRAIT_ACYCLIC;
    wanted.symmetric = traits & TRAIT_SYMMETRIC;
    wanted.field_count = decode_number(in, ECS_MAX_FIELDS);
    for (size_t i = 0; i < wanted.field_count; i++) {
        fields[i].name = decode_name(in);
        fields[i].type = (ecs_type)decode_number(in, ECS_TYPE_COUNT - 1);
    }
    if (id == 0)
        decode_fail(in);
    return in->failed ? ECS_ERR_CORRUPT : definition_apply(world, &wanted, id, inverse_id);
}

definition *definition_decode_id(const ecs_world *world, ecs_kind kind, decoder *in)
{
    definition *found = world_definition(world, (ecs_id)decode_number(in, UINT32_MAX), kind);
    if (found && found->declared == found)
        return found;
    decode_fail(in);
    return NULL;
}

ecs_status format_verdict(ecs_world *world, const decoder *in, ecs_status status)
{
    if (in->failed)
        return world_fail(world, ECS_ERR_CORRUPT, "the saved data is malformed or cut short");
    if (status == ECS_ERR_NO_MEMORY)
        return world_report(world, status);
    if (status == ECS_OK)
        return status;
    return world_fail(world, ECS_ERR_CORRUPT, "the saved data is inconsistent: %.900s",
                      world->error.message);
}
