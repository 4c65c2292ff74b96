/* Holding an update's results until all are known, and then storing them. */
#include <math.h>
#include <stdio.h>

#include "ecs/base/hash.h"
#include "ecs/ops/component.h"
#include "ecs/ops/edge.h"
#include "ecs/query/update.h"

enum {
    RESULTS_AHEAD = 24,
};

typedef struct {
    const expression *place;
    uint32_t source;
    uint32_t target; /* NO_SLOT for a component */
    union {
        char bytes[8]; /* as the field holds it */
        const char *text;
    };
} staged_result;

typedef struct {
    table_column *values;
    column cells;
    uint32_t copied; /* rows of the old column, which the results then overwrite */
} shadow_column;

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

static size_t staged_count(const update *self)
{
    return self->staged->bytes.count / sizeof(staged_result);
}

static staged_result *staged_at(const update *self, size_t position)
{
    return (staged_result *)(void *)self->staged->bytes.items + position;
}

static bool are_equal(const staged_result *a, const staged_result *b)
{
    if (type_is_text(a->place->type))
        return a->text && b->text ? strcmp(a->text, b->text) == 0 : a->text == b->text;
    /* As numbers, since 0 and -0 differ in their bytes. */
    double numbers[2];
    numbers_load(&numbers[0], a->bytes, sizeof a->bytes, a->place->field->type, 1);
    numbers_load(&numbers[1], b->bytes, sizeof b->bytes, b->place->field->type, 1);
    return numbers[0] == numbers[1];
}

/* Whether there is already a result for this field. It had better be the same. */
static bool is_repeat(update *self, const staged_result *result)
{
    const hash_map *known = &self->staged->map;
    const ecs_field *field = result->place->field;
    uint64_t key = (hash_mix(pair_key(result->source, result->target)) ^ (uintptr_t)field) | 1;
    for (const map_entry *entry = map_find(known, key); entry;
         entry = map_find_next(known, entry)) {
        const staged_result *earlier = staged_at(self, entry->number);
        if (earlier->place->field != field || earlier->source != result->source ||
            earlier->target != result->target)
            continue;
        if (!are_equal(earlier, result))
            refuse(self, result->place, result->source, "gets two different results");
        return true;
    }
    map_entry *entry = run_remember(self->run, self->staged, key);
    if (entry)
        entry->number = staged_count(self);
    return false;
}

static staged_result locate(update *self, const expression *place, const block *bindings,
                            size_t row)
{
    const goal *owner = place->owner;
    if (owner->kind == GOAL_COMPONENT)
        return (staged_result){place, operand_slot(owner->source, bindings, row), NO_SLOT};
    edge ends;
    owner_value(self->run, owner, bindings, row, &ends);
    if (ends.target != NO_SLOT || !owner->subject->view.symmetric)
        ends = graph_orient(&self->run->world->entities, &owner->subject->declared->edges,
                            definition_side(owner->subject), ends.source, ends.target);
    return (staged_result){place, ends.source, ends.target};
}

/* Gives false if it does not fit. `fitted` has every number as its field holds it, or is NULL. */
static bool encode_result(const assignment *assigned, size_t row, const char *fitted,
                          staged_result *result)
{
    const expression *value = assigned->value;
    const ecs_field *field = assigned->place->field;
    if (fitted) {
        value_move(result->bytes, fitted + row * field_size(field), field_size(field));
        return true;
    }
    if (!type_is_text(assigned->place->type))
        return numbers_store(result->bytes, sizeof result->bytes, field->type,
                             (const double *)value->values + row, 1);
    result->text = type_is_text(value->type) ? ((const char *const *)value->values)[row] : NULL;
    return result->text || value->type == ECS_SCALAR_JSON;
}

void update_stage(update *self, const assignment *assigned, const block *bindings)
{
    const ecs_field *field = assigned->place->field;
    _Alignas(8) char fitted[BLOCK_ROWS * 8];
    bool all_fit = !type_is_text(assigned->place->type) &&
                   numbers_store(fitted, field_size(field), field->type, assigned->value->values,
                                 bindings->count);
    for (size_t row = 0; row < bindings->count && run_is_sound(self->run); row++) {
        staged_result result = locate(self, assigned->place, bindings, row);
        if (!encode_result(assigned, row, all_fit ? fitted : NULL, &result)) {
            refuse_misfit(self, assigned, bindings, row);
        } else if (!self->may_collide || !is_repeat(self, &result)) {
            staged_result *kept = run_extend(self->run, self->staged, sizeof result);
            if (kept)
                *kept = result;
        }
    }
}

/* With a size that it knows, the compiler spares the call. */
static bool is_same_number(const char *a, const char *b, size_t size)
{
    return (size == 4 ? memcmp(a, b, 4) : size == 8 ? memcmp(a, b, 8) : memcmp(a, b, size)) == 0;
}

static bool store_in_column(update *self, const staged_result *result)
{
    ecs_world *world = self->run->world;
    const ecs_field *field = result->place->field;
    uint32_t row = world_record(world, result->source)->row;
    const table_column *values = table_find_column(world_table_of(world, result->source),
                                                   result->place->owner->subject->view.id);
    char *cell = (char *)table_cell(values, row) + field->offset;
    if (is_same_number(cell, result->bytes, field_size(field)))
        return true;
    if (!column_writer_touch(world, &self->writer, values, row, 1))
        return false;
    value_move(cell, result->bytes, field_size(field));
    return true;
}

static bool store(update *self, const staged_result *result)
{
    ecs_world *world = self->run->world;
    definition *type = result->place->owner->subject->declared;
    bool is_edge = result->target != NO_SLOT;
    if (!is_edge && !type->layout.has_text)
        return store_in_column(self, result);

    edge link = {.source = result->source, .target = result->target};
    any_value value;
    value_move(&value,
               is_edge ? edge_value(type, link) : world_cell(world, link.source, type->view.id),
               type->layout.size);
    value_move(value.bytes + result->place->field->offset, result->bytes,
               field_size(result->place->field));
    return is_edge ? edge_set_value(world, type, link, &value)
                   : component_write(world, link.source, &(ecs_value){type->view.id, &value});
}

void update_store_staged(update *self)
{
    for (size_t i = 0; i < staged_count(self) && run_is_sound(self->run); i++) {
        if (staged_count(self) - i > RESULTS_AHEAD)
            record_prefetch(
                world_record(self->run->world, staged_at(self, i + RESULTS_AHEAD)->source));
        if (!store(self, staged_at(self, i)))
            run_fail(self->run, ECS_ERR_NO_MEMORY);
    }
    self->staged->bytes.count = 0;
    map_clear(self->run->world->allocator, &self->staged->map);
}

static size_t shadow_count(const update *self)
{
    return self->shadows->bytes.count / sizeof(shadow_column);
}

static shadow_column *shadow_at(const update *self, size_t position)
{
    return (shadow_column *)(void *)self->shadows->bytes.items + position;
}

static shadow_column *shadow_of(update *self, table_column *values)
{
    /* Tables come one after another, so only the last few can be this one's. */
    for (size_t i = shadow_count(self);
         i-- > 0 && shadow_at(self, i)->values->owner == values->owner;) {
        if (shadow_at(self, i)->values == values)
            return shadow_at(self, i);
    }
    shadow_column *shadow = run_extend(self->run, self->shadows, sizeof *shadow);
    if (!shadow)
        return NULL;
    *shadow = (shadow_column){.values = values};
    if (column_reserve(self->run->world->allocator, &shadow->cells, values->cells.allocated))
        return shadow;
    run_fail(self->run, ECS_ERR_NO_MEMORY);
    return NULL;
}

void update_shadow(update *self, const assignment *assigned, const block *bindings)
{
    const definition *component = assigned->place->owner->subject;
    shadow_column *shadow = shadow_of(self, table_find_column(bindings->rows, component->view.id));
    if (!shadow)
        return;
    size_t size = component->layout.size;
    char *cells = column_cell(&shadow->cells, size, bindings->first_row);
    if (shadow->copied == bindings->first_row) {
        memcpy(cells, table_cell(shadow->values, bindings->first_row), bindings->count * size);
        column_prefetch(cells + bindings->count * size, bindings->count * size);
        shadow->copied += (uint32_t)bindings->count;
    }
    const ecs_field *field = assigned->place->field;
    if (!numbers_store(cells + field->offset, size, field->type, assigned->value->values,
                       bindings->count))
        update_stage(self, assigned, bindings); /* which finds the misfit, and names it */
}

bool update_integrate(update *self, const table *rows)
{
    const integration *fused = &self->fused;
    table_column *values = table_find_column(rows, fused->component->view.id);
    const table_column *rates = table_find_column(rows, fused->rate->view.id);
    const shadow_column *shadow = rates ? shadow_of(self, values) : NULL;
    return shadow && numbers_integrate(shadow->cells.data, values->cells.data, rates->cells.data,
                                       fused->factor, fused->type, rows->count * self->count);
}

void update_store_shadows(update *self)
{
    ecs_world *world = self->run->world;
    for (size_t i = 0; i < shadow_count(self); i++) {
        shadow_column *shadow = shadow_at(self, i);
        if (!run_is_sound(self->run))
            column_trim(world->allocator, &shadow->cells, 0);
        else if (!column_replace(world, shadow->values, &shadow->cells))
            run_fail(self->run, ECS_ERR_NO_MEMORY);
    }
}
