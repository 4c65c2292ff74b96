/* A transaction's net change as a list of operations, and repeating it. It holds effects rather
 * than commands, so repeating it runs no cascade and no hook. */
#include "ecs/change/net.h"
#include "ecs/change/transaction.h"
#include "ecs/format/postponed.h"
#include "ecs/format/shared.h"
#include "ecs/ops/cleanup.h"
#include "ecs/ops/definition.h"
#include "ecs/ops/entity.h"

/* These numbers are stored. */
typedef enum {
    OP_UNRELATE,
    OP_REMOVE,
    OP_DELETE,
    OP_UNDEFINE,
    OP_DEFINE,
    OP_SPAWN,
    OP_SET,
    OP_RELATE,
    OP_PROPERTY,
    OP_ID_SPACE, /* which nothing follows */
    OP_COLUMN,
} delta_op;

typedef struct {
    ecs_world *world;
    ecs_buffer *out;
    bool postpones_values;
} delta_writer;

static void save_spawn(const delta_writer *writer, uint32_t slot)
{
    const entity_record *record = world_record(writer->world, slot);
    const table *rows = world_table_of(writer->world, slot);
    encode_number(writer->out, OP_SPAWN);
    encode_number(writer->out, record->handle);
    encode_text(writer->out, name_at(&writer->world->entities, slot));
    encode_number(writer->out, rows->column_count);
    for (size_t i = 0; i < rows->column_count; i++) {
        const table_column *values = table_nth_column(rows, i);
        encode_number(writer->out, column_id(values));
        value_encode(&values->component->layout, table_cell(values, record->row), writer->out);
    }
}

HOT_PATH static void save_value(void *context, const ecs_change *change)
{
    const delta_writer *writer = context;
    if (change->after)
        encode_number(writer->out, change->target ? OP_RELATE : OP_SET);
    else
        encode_number(writer->out, change->target ? OP_UNRELATE : OP_REMOVE);
    encode_number(writer->out, change->definition->id);
    encode_number(writer->out, change->entity);
    if (change->target)
        encode_number(writer->out, change->target);
    if (change->after)
        value_encode(&definition_of(change->definition)->layout, change->after, writer->out);
}

HOT_PATH static void save_column(void *context, const table_column *values)
{
    ecs_buffer *out = ((const delta_writer *)context)->out;
    const ecs_entity *handles = table_handles(values->owner);
    encode_number(out, OP_COLUMN);
    encode_number(out, column_id(values));
    encode_number(out, values->owner->count);
    for (uint32_t row = 0; row < values->owner->count; row++) {
        encode_step(out, row > 0 ? handles[row - 1] : 0, handles[row]);
        value_encode(&values->component->layout, table_cell(values, row), out);
    }
}

static void save_change(void *context, const ecs_change *change, const log_entry *last)
{
    const delta_writer *writer = context;
    if (change->kind == ECS_CHANGE_SPAWN) {
        save_spawn(writer, last->slot);
    } else if (change->kind == ECS_CHANGE_DELETE) {
        encode_number(writer->out, OP_DELETE);
        encode_number(writer->out, change->entity);
    } else if (change->kind == ECS_CHANGE_SET && writer->postpones_values) {
        writer->out->failed |= !postponed_note(writer->world, last);
    } else if (change->kind != ECS_CHANGE_SET || !postponed_column_has(writer->world, last)) {
        save_value(context, change);
    }
}

static void save_definition(void *context, const definition *declared)
{
    const delta_writer *writer = context;
    encode_number(writer->out, declared->is_deleted ? OP_UNDEFINE : OP_DEFINE);
    if (declared->is_deleted)
        encode_number(writer->out, declared->view.id);
    else
        definition_encode(declared, writer->out);
}

static void save_property(void *context, const property *subject)
{
    const delta_writer *writer = context;
    encode_number(writer->out, OP_PROPERTY);
    encode_text(writer->out, subject->key);
    encode_text(writer->out, subject->text);
}

static bool has_used_ids(const change_log *log)
{
    for (size_t i = 0; i < log->entries.count; i++) {
        const log_entry *entry = &log->entries.items[i];
        if (entry->kind == LOG_SPAWN || entry->kind == LOG_DELETE)
            return true;
    }
    return false;
}

static ecs_status save_delta(delta_writer writer)
{
    ecs_world *world = writer.world;
    ecs_buffer *out = writer.out;
    size_t start = out->size;
    net_visitor visitor = {save_change, save_definition, save_property, &writer,
                           .omits_losses_of_the_dead = true};
    ecs_status status = postponed_follow_log(world) ? net_visit(world, 0, &visitor)
                                                    : world_report(world, ECS_ERR_NO_MEMORY);
    if (status != ECS_OK) {
        buffer_truncate(out, start);
        return status;
    }
    if (!writer.postpones_values)
        postponed_visit(world, &(postponed_visitor){save_value, save_column, &writer});
    /* Even a spawn that nets out has used up a handle, which must not be issued again. */
    if (world->owns_ids && world->ids->changed && has_used_ids(&world->log)) {
        encode_number(out, OP_ID_SPACE);
        id_space_encode(world->ids, false, out);
    }
    return buffer_settle(out, start) ? ECS_OK : world_report(world, ECS_ERR_NO_MEMORY);
}

ecs_status ecs_changes_save(ecs_world *world, ecs_buffer *out)
{
    ecs_status status = save_delta((delta_writer){world, out});
    if (status != ECS_OK)
        return status;
    world->postponed.is_saved = true;
    if (world->open_transactions == 0)
        postponed_clear(world);
    return ECS_OK;
}

ecs_status ecs_changes_save_structure(ecs_world *world, ecs_buffer *out)
{
    return save_delta((delta_writer){world, out, .postpones_values = true});
}

static ecs_status apply_spawn(ecs_world *world, arena *memory, decoder *in)
{
    ecs_entity handle = decode_number(in, HANDLE_MAX);
    const char *name = decode_text(in);
    size_t count = decode_count(in);
    ecs_value *values = arena_alloc(memory, count * sizeof *values);
    if (!values)
        return ECS_ERR_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const definition *component = definition_decode_id(world, ECS_COMPONENT, in);
        if (!component)
            return ECS_ERR_CORRUPT;
        void *value = arena_alloc(memory, component->layout.size);
        if (!value)
            return ECS_ERR_NO_MEMORY;
        value_decode(&component->layout, value, in);
        values[i] = (ecs_value){component->view.id, value};
    }
    if ((uint32_t)handle == 0 || ecs_is_alive(world, handle))
        decode_fail(in);
    if (in->failed)
        return ECS_ERR_CORRUPT;
    return entity_spawn(world, &(ecs_spawn_options){name, values, count}, &handle);
}

static ecs_status apply_value(ecs_world *world, delta_op op, decoder *in)
{
    bool is_edge = op == OP_RELATE || op == OP_UNRELATE;
    const definition *type =
        definition_decode_id(world, is_edge ? ECS_RELATION : ECS_COMPONENT, in);
    if (!type)
        return ECS_ERR_CORRUPT;
    ecs_id id = type->view.id;
    ecs_entity entity = decode_number(in, HANDLE_MAX);
    ecs_entity target = is_edge ? decode_number(in, HANDLE_MAX) : 0;
    if (op == OP_UNRELATE || op == OP_REMOVE)
        return is_edge ? ecs_unrelate(world, entity, id, target) : ecs_remove(world, entity, id);

    any_value value;
    value_decode(&type->layout, &value, in);
    return is_edge ? ecs_relate(world, entity, id, target, &value)
                   : ecs_set(world, entity, id, &value);
}

HOT_PATH static ecs_status apply_column(ecs_world *world, decoder *in)
{
    const definition *component = definition_decode_id(world, ECS_COMPONENT, in);
    if (!component)
        return ECS_ERR_CORRUPT;
    ecs_entity entity = 0;
    for (size_t left = decode_count(in); left > 0 && !in->failed; left--) {
        entity = decode_step(in, entity);
        void *value;
        ecs_status status = ecs_edit(world, entity, component->view.id, &value);
        if (status != ECS_OK)
            return status;
        value_decode(&component->layout, value, in);
    }
    return ECS_OK;
}

static ecs_status apply_id_space(ecs_world *world, decoder *in)
{
    if (!world->owns_ids) {
        decode_fail(in);
        return ECS_ERR_CORRUPT;
    }
    /* It is not logged, but nothing can fail after it. */
    return world_report(world, id_space_decode(world->ids, in));
}

static ecs_status apply_property(ecs_world *world, decoder *in)
{
    const char *key = decode_name(in);
    return ecs_property_set(world, key, decode_text(in));
}

static ecs_status apply_op(ecs_world *world, arena *memory, decoder *in)
{
    delta_op op = (delta_op)decode_number(in, OP_COLUMN);
    switch (op) {
    case OP_DELETE:
        return cleanup_replay_delete(world, decode_number(in, HANDLE_MAX));
    case OP_UNDEFINE: /* it may still have holders here, whose loss went without saying */
        return definition_delete(world, (ecs_id)decode_number(in, UINT32_MAX), NULL);
    case OP_DEFINE:
        return definition_decode(world, in);
    case OP_SPAWN:
        return apply_spawn(world, memory, in);
    case OP_PROPERTY:
        return apply_property(world, in);
    case OP_ID_SPACE:
        return apply_id_space(world, in);
    case OP_COLUMN:
        return apply_column(world, in);
    default:
        return apply_value(world, op, in);
    }
}

ecs_status ecs_changes_apply(ecs_world *world, const void *bytes, size_t size)
{
    if (world->open_transactions > 0 || world->readers > 0)
        return world_fail(world, ECS_ERR_BUSY, "changes cannot be applied inside a transaction");

    decoder in = {.at = bytes, .left = size};
    arena memory = {.allocator = world->allocator};
    ecs_transaction write = ecs_begin(world);
    ecs_status status = ECS_OK;
    while (status == ECS_OK && in.left > 0) {
        status = apply_op(world, &memory, &in);
        arena_rewind(&memory, 0);
    }
    arena_clear(&memory);

    status = format_verdict(world, &in, status);
    if (status == ECS_OK)
        transaction_close_all(world);
    else
        ecs_rollback(world, write);
    return status;
}
