/* Finding the values that differ in columns that were saved whole. */
#include "ecs/watch/group.h"

/* Without a branch, as it is anybody's guess which rows differ. `found` has room for them all. */
ALWAYS_INLINE size_t list_differing(touch *found, const uint32_t *slots, const char *before,
                                    const char *after, size_t count, size_t size)
{
    size_t differing = 0;
    for (size_t row = 0; row < count; row++) {
        found[differing] = (touch){{slots[row], NO_SLOT}};
        differing += memcmp(before + row * size, after + row * size, size) != 0;
    }
    return differing;
}

static bool compare_column(ecs_watch_group *group, const log_entry *entry, touch_array *touched)
{
    const ecs_world *world = group->world;
    const table *rows = table_at(&world->tables, entry->other);
    const table_column *values = table_find_column(rows, entry->definition);
    if (!values) /* the table's only entity has since lost it in place, which was noted */
        return true;
    const value_layout *layout = &values->component->layout;
    size_t count = size_min(entry->position, rows->count);
    /* Whoever reads a component that has since gained fields looks at everything anyway. */
    if (count == 0 || entry->field_count != layout->fields.count)
        return true;
    if (!ARRAY_RESERVE(group->allocator, touched, count))
        return false;
    touch *found = touched->items + touched->count;
    const uint32_t *slots = table_slots(rows);
    const char *before = log_saved_column(&world->log, entry)->data;
    const char *after = values->cells.data;
    if (layout->size == 8)
        touched->count += list_differing(found, slots, before, after, count, 8);
    else if (layout->size == 4)
        touched->count += list_differing(found, slots, before, after, count, 4);
    else
        touched->count += list_differing(found, slots, before, after, count, layout->size);
    return true;
}

/* Comparing row with row misses those that are no longer where they were saved: each entity that
 * has left the table, and the one that has its row now. */
static bool add_displaced(ecs_watch_group *group, topic *subject)
{
    const ecs_world *world = group->world;
    for (size_t i = subject->columns.items[0]; i < group->end; i++) {
        const log_entry *entry = &world->log.entries.items[i];
        if (entry->kind != LOG_MOVE && entry->kind != LOG_DELETE)
            continue;
        const table *rows = table_at(&world->tables, entry->other);
        if (!table_find_column(rows, subject->definition))
            continue;
        if (!ARRAY_RESERVE(group->allocator, &subject->values, 2))
            return false;
        ARRAY_APPEND(&subject->values, (touch){{entry->slot, NO_SLOT}});
        if (entry->position < rows->count)
            ARRAY_APPEND(&subject->values, (touch){{table_slots(rows)[entry->position], NO_SLOT}});
    }
    return true;
}

const touch_array *topic_values(ecs_watch_group *group, topic *subject)
{
    if (subject->columns.count == 0)
        return &subject->values;
    for (size_t i = 0; i < subject->columns.count; i++) {
        const log_entry *entry = &group->world->log.entries.items[subject->columns.items[i]];
        if (!compare_column(group, entry, &subject->values))
            return NULL;
    }
    if (!add_displaced(group, subject))
        return NULL;
    subject->columns.count = 0;
    return &subject->values;
}
