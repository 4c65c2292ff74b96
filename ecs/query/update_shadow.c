/* Computing an update's results into new columns, which then take the place of the old. */
#include "ecs/query/update.h"

typedef struct {
    table_column *values;
    column cells;
    uint32_t copied; /* rows of the old column, which the results then overwrite */
} shadow_column;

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

static void copy_up_to(shadow_column *shadow, size_t end)
{
    if (end <= shadow->copied)
        return;
    size_t size = shadow->values->size;
    char *cells = column_cell(&shadow->cells, size, shadow->copied);
    memcpy(cells, table_cell(shadow->values, shadow->copied), (end - shadow->copied) * size);
    shadow->copied = (uint32_t)end;
}

static size_t end_of_rows(const block *bindings)
{
    if (!bindings->picked_rows)
        return bindings->first_row + bindings->count;
    uint32_t last = 0;
    for (size_t i = 0; i < bindings->count; i++)
        last = bindings->picked_rows[i] > last ? bindings->picked_rows[i] : last;
    return (size_t)last + 1;
}

static bool store_results(const shadow_column *shadow, const assignment *assigned,
                          const block *bindings)
{
    const ecs_field *field = assigned->place->field;
    size_t size = shadow->values->size;
    char *cells = shadow->cells.data + field->offset;
    return bindings->picked_rows
               ? numbers_scatter(cells, size, field->type, assigned->value->values,
                                 bindings->picked_rows, bindings->count)
               : numbers_store(cells + bindings->first_row * size, size, field->type,
                               assigned->value->values, bindings->count);
}

void update_shadow(update *self, const assignment *assigned, const block *bindings)
{
    ecs_id component = assigned->place->owner->subject->view.id;
    shadow_column *shadow = shadow_of(self, table_find_column(bindings->rows, component));
    if (!shadow)
        return;
    size_t size = shadow->values->size;
    size_t end = end_of_rows(bindings);
    if (end > shadow->copied)
        memory_prefetch(column_cell(&shadow->cells, size, end), bindings->count * size);
    copy_up_to(shadow, end); /* only so far, so that the results find their rows in the cache */
    if (!store_results(shadow, assigned, bindings))
        update_stage(self, assigned, bindings); /* which finds the misfit, and names it */
}

bool update_integrate(update *self, const table *rows)
{
    const integration *fused = &self->fused;
    table_column *values = table_find_column(rows, fused->component->view.id);
    const table_column *rates = table_find_column(rows, fused->rate->view.id);
    shadow_column *shadow = rates ? shadow_of(self, values) : NULL;
    if (!shadow || !numbers_integrate(shadow->cells.data, values->cells.data, rates->cells.data,
                                      fused->factor, fused->type, rows->count * self->count))
        return false;
    shadow->copied = rows->count;
    return true;
}

void update_store_shadows(update *self)
{
    ecs_world *world = self->run->world;
    for (size_t i = 0; i < shadow_count(self); i++) {
        shadow_column *shadow = shadow_at(self, i);
        if (!run_is_sound(self->run)) {
            column_trim(world->allocator, &shadow->cells, 0);
            continue;
        }
        copy_up_to(shadow, shadow->values->owner->count);
        if (!column_replace(world, shadow->values, &shadow->cells))
            run_fail(self->run, ECS_ERR_NO_MEMORY);
    }
}
