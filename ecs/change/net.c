#include "ecs/change/net.h"

#include "ecs/base/hash.h"
#include "ecs/change/columns.h"

#define NO_ENTRY UINT32_MAX
#define KIND(kind) (1U << (kind))

enum {
    ENTRIES_AT_ONCE = 64,
};

typedef struct {
    const ecs_world *world;
    const log_entry *entries;
    size_t count;
    uint32_t *first_of; /* at a key's last entry, its first; elsewhere NO_ENTRY */
    const net_visitor *visitor;
} net_reader;

/* A change is reported where its last entry stands, which keeps children ahead of their parents. */
typedef void (*net_pass)(const net_reader *net, const log_entry *first, const log_entry *last);

static bool same_key(const log_entry *a, const log_entry *b)
{
    return a->definition == b->definition && a->slot == b->slot && a->other == b->other;
}

static bool is_dead(const ecs_world *world, uint32_t slot)
{
    return !record_is(world_record(world, slot), RECORD_ALIVE);
}

/* Whether the entry is of a component or edge that the visitor need not hear of. */
static bool is_omitted(const net_reader *net, const log_entry *entry)
{
    if (!net->visitor->omits_losses_of_the_dead || net->world->log.deletions == 0)
        return false;
    switch ((log_kind)entry->kind) {
    case LOG_GAIN:
    case LOG_SET:
    case LOG_LOSE:
        return is_dead(net->world, entry->slot);
    case LOG_LINK:
    case LOG_EDGE_SET:
    case LOG_UNLINK:
        return is_dead(net->world, entry->slot) || is_dead(net->world, entry->other);
    default:
        return false;
    }
}

/* `latest` is an open-addressed table of each key's latest entry so far, or NULL if none repeats.
 */
static void pair_up(const net_reader *net, uint32_t *latest, size_t mask)
{
    for (uint32_t i = 0; i < net->count; i++) {
        const log_entry *entry = &net->entries[i];
        net->first_of[i] = is_omitted(net, entry) ? NO_ENTRY : i;
        if (!latest || entry->kind >= LOG_FIRST_UNKEYED || net->first_of[i] == NO_ENTRY)
            continue;
        size_t at = hash_mix(pair_key(entry->slot, entry->other) ^ hash_mix(entry->definition));
        while (latest[at &= mask] != NO_ENTRY && !same_key(&net->entries[latest[at]], entry))
            at++;
        if (latest[at] != NO_ENTRY) {
            net->first_of[i] = net->first_of[latest[at]];
            net->first_of[latest[at]] = NO_ENTRY;
        }
        latest[at] = i;
    }
}

/* Nothing can be added twice, or taken away twice, without the opposite in between. */
static bool may_repeat_keys(unsigned kinds_present)
{
    unsigned keyed = kinds_present & (KIND(LOG_FIRST_UNKEYED) - 1);
    return (keyed & ~(KIND(LOG_GAIN) | KIND(LOG_LINK))) &&
           (keyed & ~(KIND(LOG_LOSE) | KIND(LOG_UNLINK)));
}

static void mark_newborn(const net_reader *net, unsigned kinds_present,
                         void (*apply)(entity_record *, unsigned))
{
    for (size_t i = 0; (kinds_present & KIND(LOG_SPAWN)) && i < net->count; i++) {
        if (net->entries[i].kind == LOG_SPAWN)
            apply(world_record(net->world, net->entries[i].slot), RECORD_NEWBORN);
    }
}

static bool is_newborn(const net_reader *net, const log_entry *entry)
{
    return record_is(world_record(net->world, entry->slot), RECORD_NEWBORN);
}

static bool was_absent(const log_entry *first)
{
    return first->kind == LOG_GAIN || first->kind == LOG_LINK || first->kind == LOG_DEFINE;
}

static const definition *definition_in(const net_reader *net, const log_entry *entry)
{
    return registry_at(&net->world->definitions, entry->definition);
}

static void report_entity(const net_reader *net, ecs_change_kind kind, const log_entry *entry)
{
    ecs_change change = {.kind = kind, .entity = handle_at(&net->world->entities, entry->slot)};
    net->visitor->change(net->visitor->context, &change, entry);
}

/* Reports a component or edge whose value is now `after`, or which is gone if that is NULL. */
static void report_value(const net_reader *net, const log_entry *first, const log_entry *last,
                         const void *after)
{
    const definition *type = definition_in(net, last);
    any_value widened;
    const void *before = was_absent(first) ? NULL : log_saved_value(&net->world->log, first);
    if (before && first->field_count < type->layout.fields.count) {
        value_widen(&type->layout, first->field_count, &widened, before);
        before = &widened;
    }
    if (before && after ? value_equal(&type->layout, before, after) : before == after)
        return;

    ecs_change change = {
        .kind = !before ? ECS_CHANGE_ADD : (after ? ECS_CHANGE_SET : ECS_CHANGE_REMOVE),
        .target_deleted = (last->flags & LOG_TARGET_DIED) != 0,
        .entity = handle_at(&net->world->entities, last->slot),
        .definition = &type->view,
        .before = before,
        .after = after,
    };
    if (type->view.kind == ECS_RELATION)
        change.target = handle_at(&net->world->entities, last->other);
    net->visitor->change(net->visitor->context, &change, last);
}

static void report_definition(const net_reader *net, const log_entry *entry)
{
    if (net->visitor->definition)
        net->visitor->definition(net->visitor->context, definition_in(net, entry));
}

static void report_property(const net_reader *net, const log_entry *first)
{
    const property *subject = net->world->properties.all.items[first->slot];
    const char *before = first->old_text;
    bool is_same =
        before && subject->text ? strcmp(before, subject->text) == 0 : before == subject->text;
    if (!is_same && net->visitor->property)
        net->visitor->property(net->visitor->context, subject);
}

HOT_PATH static void pass_unlinks(const net_reader *net, const log_entry *first,
                                  const log_entry *last)
{
    report_value(net, first, last, NULL);
}

static void pass_removals(const net_reader *net, const log_entry *first, const log_entry *last)
{
    if (last->kind == LOG_UNDEFINE) {
        if (!was_absent(first))
            report_definition(net, last);
    } else if (!is_newborn(net, last)) {
        if (last->kind == LOG_DELETE)
            report_entity(net, ECS_CHANGE_DELETE, last);
        else
            report_value(net, first, last, NULL);
    }
}

static void pass_definitions(const net_reader *net, const log_entry *first, const log_entry *last)
{
    (void)first;
    report_definition(net, last);
}

static void pass_spawns(const net_reader *net, const log_entry *first, const log_entry *last)
{
    (void)first;
    if (!is_dead(net->world, last->slot))
        report_entity(net, ECS_CHANGE_SPAWN, last);
}

HOT_PATH static void pass_additions(const net_reader *net, const log_entry *first,
                                    const log_entry *last)
{
    if (last->kind == LOG_PROPERTY)
        report_property(net, first);
    else if (last->kind == LOG_LINK || last->kind == LOG_EDGE_SET)
        report_value(net, first, last, edge_value(definition_in(net, last), log_edge(last)));
    else if (!is_newborn(net, last))
        report_value(net, first, last, world_cell(net->world, last->slot, last->definition));
}

static const struct {
    unsigned kinds; /* of last entries */
    net_pass run;
} passes[] = {
    {KIND(LOG_UNLINK), pass_unlinks},
    {KIND(LOG_LOSE) | KIND(LOG_DELETE) | KIND(LOG_UNDEFINE), pass_removals},
    {KIND(LOG_DEFINE) | KIND(LOG_EXTEND), pass_definitions},
    {KIND(LOG_SPAWN), pass_spawns},
    {KIND(LOG_GAIN) | KIND(LOG_SET) | KIND(LOG_LINK) | KIND(LOG_EDGE_SET) | KIND(LOG_PROPERTY),
     pass_additions},
};

/* Naming an entity that is away from home reads its record, which a long log has outlived in the
 * cache. */
ALWAYS_INLINE void prefetch_ends(const net_reader *net, const log_entry *entry)
{
    if (net->world->entities.buckets && (entry->kind == LOG_LINK || entry->kind == LOG_UNLINK)) {
        __builtin_prefetch(&world_record(net->world, entry->slot)->handle);
        __builtin_prefetch(&world_record(net->world, entry->other)->handle);
    }
}

/* Other kinds lie among a pass's entries in no order that a branch could predict, so its own are
 * picked out first. */
static void run_pass_from(const net_reader *net, size_t start, unsigned kinds, net_pass run)
{
    size_t picked[ENTRIES_AT_ONCE];
    size_t count = 0;
    for (size_t i = start; i < size_min(start + ENTRIES_AT_ONCE, net->count); i++) {
        picked[count] = i;
        count += (kinds >> net->entries[i].kind & 1) & (net->first_of[i] != NO_ENTRY);
    }
    for (size_t i = 0; i < count; i++)
        prefetch_ends(net, &net->entries[picked[i]]);
    for (size_t i = 0; i < count; i++)
        run(net, &net->entries[net->first_of[picked[i]]], &net->entries[picked[i]]);
}

static void run_passes(const net_reader *net, unsigned kinds_present)
{
    for (size_t pass = 0; pass < COUNT_OF(passes); pass++) {
        unsigned kinds = passes[pass].kinds & kinds_present;
        for (size_t i = 0; kinds && i < net->count; i += ENTRIES_AT_ONCE)
            run_pass_from(net, i, kinds, passes[pass].run);
    }
}

static ecs_status visit_entries(ecs_world *world, const log_entry *entries, size_t count,
                                const net_visitor *visitor)
{
    u32_array *cells = &world->scratch.net_cells;
    net_reader net = {world, entries, count, NULL, visitor};
    unsigned kinds_present = 0;
    size_t keyed = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_omitted(&net, &net.entries[i]))
            continue;
        kinds_present |= KIND(net.entries[i].kind);
        keyed += net.entries[i].kind < LOG_FIRST_UNKEYED;
    }
    bool may_repeat = may_repeat_keys(kinds_present);
    size_t table_size = 1;
    while (may_repeat && table_size < keyed * 2)
        table_size *= 2;
    if (count >= NO_ENTRY || !ARRAY_RESERVE(world->allocator, cells, count + table_size))
        return world_report(world, ECS_ERR_NO_MEMORY);

    cells->count = count + table_size;
    net.first_of = cells->items;
    uint32_t *latest = memset(cells->items + count, 0xff, table_size * sizeof *latest);
    pair_up(&net, may_repeat ? latest : NULL, table_size - 1);

    world->readers++;
    mark_newborn(&net, kinds_present, record_mark);
    run_passes(&net, kinds_present);
    mark_newborn(&net, kinds_present, record_unmark);
    world->readers--;
    ARRAY_RECYCLE(world->allocator, cells);
    return ECS_OK;
}

ecs_status net_visit(ecs_world *world, size_t start, const net_visitor *visitor)
{
    size_t count = world->log.entries.count - start;
    if (count == 0)
        return ECS_OK;
    if (world->scratch.net_cells.count > 0)
        return world_fail(world, ECS_ERR_BUSY, "the changes are already being visited");

    log_entry_array expanded = {0};
    ecs_status status;
    if (visitor->wants_column &&
        !columns_expand(world, start, visitor->wants_column, visitor->context, &expanded))
        status = world_report(world, ECS_ERR_NO_MEMORY);
    else if (expanded.count > 0)
        status = visit_entries(world, expanded.items, expanded.count, visitor);
    else
        status = visit_entries(world, world->log.entries.items + start, count, visitor);
    ARRAY_CLEAR(world->allocator, &expanded);
    return status;
}

typedef struct {
    const ecs_world *world;
    ecs_change_filter wants;
    ecs_change_visitor visit;
    void *context;
} speller;

static void spell_out_spawn(const speller *out, const log_entry *entry)
{
    const entity_record *record = world_record(out->world, entry->slot);
    const table *rows = world_table_of(out->world, entry->slot);
    for (size_t i = 0; i < rows->column_count; i++) {
        const table_column *values = table_nth_column(rows, i);
        ecs_change change = {
            .kind = ECS_CHANGE_ADD,
            .entity = record->handle,
            .definition = &values->component->view,
            .after = table_cell(values, record->row),
        };
        out->visit(out->context, &change);
    }
}

static void spell_out_edge(const speller *out, const ecs_change *change, const log_entry *entry)
{
    const definition *relation = definition_of(change->definition);
    bool has_mirror = relation->view.symmetric && change->entity != change->target;
    if (!has_mirror && !relation->inverse) {
        out->visit(out->context, change);
        return;
    }
    ecs_change mirrored = *change;
    mirrored.entity = change->target;
    mirrored.target = change->entity;
    mirrored.target_deleted = (entry->flags & LOG_SOURCE_DIED) != 0;
    if (relation->inverse)
        mirrored.definition = &relation->inverse->view;
    out->visit(out->context, change);
    out->visit(out->context, &mirrored);
}

static void spell_out(void *context, const ecs_change *change, const log_entry *entry)
{
    const speller *out = context;
    if (change->target) {
        spell_out_edge(out, change, entry);
        return;
    }
    out->visit(out->context, change);
    if (change->kind == ECS_CHANGE_SPAWN)
        spell_out_spawn(out, entry);
}

static bool wants_column(void *context, const ecs_definition *component)
{
    const speller *out = context;
    return !out->wants || out->wants(out->context, component);
}

ecs_status net_visit_spelt_out(ecs_world *world, size_t start, ecs_change_filter wants,
                               ecs_change_visitor visit, void *context)
{
    speller out = {world, wants, visit, context};
    net_visitor visitor = {.change = spell_out, .context = &out, .wants_column = wants_column};
    return net_visit(world, start, &visitor);
}

ecs_status ecs_changes_visit_some(ecs_world *world, ecs_change_filter wants,
                                  ecs_change_visitor visit, void *context)
{
    return net_visit_spelt_out(world, 0, wants, visit, context);
}

ecs_status ecs_changes_visit(ecs_world *world, ecs_change_visitor visit, void *context)
{
    return net_visit_spelt_out(world, 0, NULL, visit, context);
}
