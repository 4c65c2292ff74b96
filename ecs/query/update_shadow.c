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
        memory_prefetch(cells + bindings->count * size, bindings->count * size);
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
