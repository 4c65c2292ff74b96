/* Holding an update's results until all are known, and then storing them. */
#include <math.h>
#include <stdio.h>

#include "ecs/base/hash.h"
#include "ecs/ops/component.h"
#include "ecs/ops/edge.h"
#include "ecs/query/update.h"

typedef union {
    char bytes[8]; /* as the field holds it */
    const char *text;
    uint64_t bits;
} field_value;

typedef struct {
    union {
        struct { /* of a component's value; no row moves during an update */
            uint32_t table;
            uint32_t row;
        };
        struct { /* of an edge */
            uint32_t source;
            uint32_t target;
        };
    };
    field_value value;
} staged_result;

/* The next so many results are all of one assignment. */
typedef struct {
    const assignment *assigned;
    size_t count;
} result_batch;

typedef void (*batch_visitor)(update *self, const assignment *assigned,
                              const staged_result *results, size_t count);

static void visit_batches(update *self, batch_visitor visit)
{
    const result_batch *batches = (const void *)self->batches->bytes.items;
    const staged_result *results = (const void *)self->staged->bytes.items;
    size_t count = self->batches->bytes.count / sizeof *batches;
    for (size_t i = 0; i < count && run_is_sound(self->run); results += batches[i++].count)
        visit(self, batches[i].assigned, results, batches[i].count);
}

static bool is_of_edges(const assignment *assigned)
{
    return assigned->place->owner->kind == GOAL_EDGE;
}

static uint32_t holder_of(const ecs_world *world, const assignment *assigned,
                          const staged_result *result)
{
    return is_of_edges(assigned)
               ? result->source
               : table_slots(table_at(&world->tables, result->table))[result->row];
}

static void refuse(update *self, const expression *place, uint32_t slot, const char *fault)
{
    ecs_world *world = self->run->world;
    run_fail(self->run,
             world_fail(world, ECS_ERR_BAD_VALUE, "%s.%s of %s %s", place->owner->subject->name,
                        place->field->name, world_label(world, slot).text, fault));
}

static void refuse_misfit(update *self, const assignment *assigned, const block *bindings,
                          size_t row)
{
    double number =
        type_is_text(assigned->value->type) ? NAN : ((const double *)assigned->value->values)[row];
    char fault[128] = "has no result: the expression reads something missing, or is not a number";
    if (!isnan(number))
        snprintf(fault, sizeof fault, "is of type %s, and cannot hold %.17g",
                 ecs_type_name(assigned->place->field->type), number);
    refuse(self, assigned->place, operand_slot(assigned->place->owner->source, bindings, row),
           fault);
}

static void locate_rows(const ecs_world *world, operand holder, const block *bindings,
                        staged_result *results)
{
    const table *rows = block_table_of(bindings, holder.variable);
    for (size_t i = 0; rows && i < bindings->count; i++)
        results[i] = (staged_result){.table = rows->id, .row = block_row(bindings, i)};
    for (size_t i = 0; !rows && i < bindings->count; i++) {
        const entity_record *record = world_record(world, operand_slot(holder, bindings, i));
        results[i] = (staged_result){.table = record->table, .row = record->row};
    }
}

static void locate_edges(const ecs_world *world, const goal *owner, const block *bindings,
                         staged_result *results)
{
    for (size_t i = 0; i < bindings->count; i++) {
        edge link = owner_edge(world, owner, bindings, i);
        results[i] = (staged_result){.source = link.source, .target = link.target};
    }
}

/* Gives false if it does not fit. */
static bool encode_one(const assignment *assigned, size_t row, field_value *encoded)
{
    const expression *value = assigned->value;
    if (!type_is_text(assigned->place->type))
        return numbers_store(encoded->bytes, sizeof *encoded, assigned->place->field->type,
                             (const double *)value->values + row, 1);
    encoded->text = type_is_text(value->type) ? ((const char *const *)value->values)[row] : NULL;
    return encoded->text || value->type == ECS_SCALAR_JSON;
}

static void encode(update *self, const assignment *assigned, const block *bindings,
                   staged_result *results)
{
    if (!type_is_text(assigned->place->type) &&
        numbers_store(results->value.bytes, sizeof *results, assigned->place->field->type,
                      assigned->value->values, bindings->count))
        return;
    for (size_t i = 0; i < bindings->count && run_is_sound(self->run); i++) {
        if (!encode_one(assigned, i, &results[i].value))
            refuse_misfit(self, assigned, bindings, i);
    }
}

static bool are_equal(const expression *place, field_value a, field_value b)
{
    if (a.bits == b.bits)
        return true;
    if (type_is_text(place->type))
        return a.text && b.text && strcmp(a.text, b.text) == 0;
    /* As numbers, since 0 and -0 differ in their bytes. */
    double numbers[2];
    numbers_load(&numbers[0], a.bytes, sizeof a, place->field->type, 1);
    numbers_load(&numbers[1], b.bytes, sizeof b, place->field->type, 1);
    return numbers[0] == numbers[1];
}

/* Of a component too, whose table and row share these bytes. */
static uint64_t key_of(const staged_result *result)
{
    return pair_key(result->source, result->target) + 1; /* a map has no key 0 */
}

/* Whether there is already a result for this field. It had better be the same. */
static bool is_repeat(update *self, const assignment *assigned, const staged_result *result)
{
    const map_entry *earlier = map_find(&assigned->known->map, key_of(result));
    if (earlier) {
        if (!are_equal(assigned->place, (field_value){.bits = earlier->number}, result->value))
            refuse(self, assigned->place, holder_of(self->run->world, assigned, result),
                   "gets two different results");
        return true;
    }
    map_entry *entry = run_remember(self->run, assigned->known, key_of(result));
    if (entry)
        entry->number = result->value.bits;
    return false;
}

/* Gives how many are left. */
static size_t drop_repeats(update *self, const assignment *assigned, staged_result *results,
                           size_t count)
{
    for (size_t i = 0; i < count; i++)
        map_prefetch(&assigned->known->map, key_of(&results[i]));
    size_t kept = 0;
    for (size_t i = 0; i < count && run_is_sound(self->run); i++) {
        if (!is_repeat(self, assigned, &results[i]))
            results[kept++] = results[i];
    }
    return kept;
}

/* With sizes that it knows, the compiler spares the calls. */
ALWAYS_INLINE bool holds_already(const char *cell, const staged_result *result, size_t size)
{
    const char *bytes = result->value.bytes;
    if (size >= 4)
        return size == 4 ? memcmp(cell, bytes, 4) == 0 : memcmp(cell, bytes, 8) == 0;
    return size == 2 ? memcmp(cell, bytes, 2) == 0 : *cell == *bytes;
}

/* While their rows are still in the cache. Gives how many are left. */
static size_t drop_unchanged(const expression *place, const table *rows, staged_result *results,
                             size_t count)
{
    const table_column *values = table_find_column(rows, place->owner->subject->view.id);
    const char *cells = values->cells.data + place->field->offset;
    size_t stride = values->size;
    size_t size = field_size(place->field);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_change = !holds_already(cells + results[i].row * stride, &results[i], size);
        results[kept] = results[i];
        kept += is_change;
    }
    return kept;
}

size_t update_stage(update *self, const assignment *assigned, const block *bindings)
{
    query_run *run = self->run;
    staged_result *results = run_extend(run, self->staged, bindings->count * sizeof *results);
    if (!results)
        return 0;
    if (is_of_edges(assigned))
        locate_edges(run->world, assigned->place->owner, bindings, results);
    else
        locate_rows(run->world, assigned->place->owner->source, bindings, results);
    encode(self, assigned, bindings, results);

    size_t kept = bindings->count;
    if (assigned->collides == COLLIDES_AT_ANY_TIME)
        kept = drop_repeats(self, assigned, results, kept);
    else if (assignment_fills_own_row(assigned) && block_table_of(bindings, THIS_VARIABLE))
        kept = drop_unchanged(assigned->place, bindings->rows, results, kept);
    self->staged->bytes.count -= (bindings->count - kept) * sizeof *results;
    result_batch *batch = kept > 0 ? run_extend(run, self->batches, sizeof *batch) : NULL;
    if (batch)
        *batch = (result_batch){assigned, kept};
    return kept;
}

static void remember_batch(update *self, const assignment *assigned, const staged_result *results,
                           size_t count)
{
    for (size_t i = 0; assigned->collides == COLLIDES_IF_THIS_REPEATS && i < count; i++)
        is_repeat(self, assigned, &results[i]);
}

void update_expect_repeats(update *self)
{
    visit_batches(self, remember_batch);
    for (size_t i = 0; i < self->count; i++) {
        if (self->assignments[i].collides == COLLIDES_IF_THIS_REPEATS)
            self->assignments[i].collides = COLLIDES_AT_ANY_TIME;
    }
}

HOT_PATH static bool store_in_columns(ecs_world *world, const expression *place,
                                      const staged_result *results, size_t count)
{
    table_column *values = NULL;
    size_t offset = place->field->offset;
    size_t size = field_size(place->field);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || results[i].table != results[i - 1].table)
            values = table_find_column(table_at(&world->tables, results[i].table),
                                       place->owner->subject->view.id);
        char *cell = (char *)table_cell(values, results[i].row) + offset;
        if (holds_already(cell, &results[i], size))
            continue;
        if (!column_save_for_edit(world, values, results[i].row))
            return false;
        value_move(cell, results[i].value.bytes, size);
    }
    return true;
}

/* Writes the whole value, of an edge or of a component that has texts. */
static bool store_whole(ecs_world *world, const assignment *assigned, const staged_result *result)
{
    definition *type = assigned->place->owner->subject->declared;
    const ecs_field *field = assigned->place->field;
    bool is_edge = is_of_edges(assigned);
    edge link = {.source = holder_of(world, assigned, result), .target = result->target};
    any_value value;
    value_move(&value,
               is_edge ? edge_value(type, link) : world_cell(world, link.source, type->view.id),
               type->layout.size);
    value_move(value.bytes + field->offset, result->value.bytes, field_size(field));
    return is_edge ? edge_set_value(world, type, link, &value)
                   : component_write(world, link.source, &(ecs_value){type->view.id, &value});
}

static void store_batch(update *self, const assignment *assigned, const staged_result *results,
                        size_t count)
{
    ecs_world *world = self->run->world;
    const definition *type = assigned->place->owner->subject->declared;
    bool is_stored = true;
    if (!is_of_edges(assigned) && !type->layout.has_text) {
        is_stored = store_in_columns(world, assigned->place, results, count);
    } else {
        for (size_t i = 0; is_of_edges(assigned) && i < count; i++)
            edge_values_prefetch(&type->edges.values, results[i].source, results[i].target);
        for (size_t i = 0; is_stored && i < count; i++)
            is_stored = store_whole(world, assigned, &results[i]);
    }
    if (!is_stored)
        run_fail(self->run, ECS_ERR_NO_MEMORY);
}

void update_store_staged(update *self)
{
    visit_batches(self, store_batch);
    self->staged->bytes.count = self->batches->bytes.count = 0;
    for (size_t i = 0; i < self->count; i++)
        map_clear(self->run->world->allocator, &self->assignments[i].known->map);
}
