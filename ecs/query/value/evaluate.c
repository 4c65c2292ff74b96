/* Computing an expression for a block of bindings. */
#include <math.h>

#include "ecs/base/hash.h"
#include "ecs/query/path_index.h"
#include "ecs/query/value/expression.h"
#include "ecs/query/walk.h"

enum {
    NODES_PER_STEP = 8, /* as they are vectorised */
};

// NOLINTBEGIN(misc-no-recursion): see run.h

static double handle_of(const ecs_world *world, uint32_t slot)
{
    return slot == NO_SLOT ? NAN : (double)handle_at(&world->entities, slot);
}

edge owner_edge(const ecs_world *world, const goal *owner, const block *bindings, size_t row)
{
    uint32_t from = operand_slot(owner->source, bindings, row);
    uint32_t to = from != NO_SLOT && operand_is_any(owner->target)
                      ? read_first_target(world, owner->subject, from)
                      : operand_slot(owner->target, bindings, row);
    if (from == NO_SLOT || to == NO_SLOT)
        return (edge){.source = NO_SLOT, .target = NO_SLOT};
    return graph_orient(&world->entities, &owner->subject->declared->edges,
                        definition_side(owner->subject), from, to);
}

/* Most edges that are read exist, and one that has an entry among the values must. */
static const void *value_of_edge(const ecs_world *world, const definition *declared, edge link)
{
    if (link.source == NO_SLOT)
        return NULL;
    const void *value =
        edge_values_find(&declared->edges.values, declared->layout.size, link.source, link.target);
    return value ? value : read_edge(world, declared, link.source, link.target);
}

const void *owner_value(query_run *run, const goal *owner, const block *bindings, size_t row)
{
    const ecs_world *world = run->world;
    if (owner->kind == GOAL_EDGE)
        return value_of_edge(world, owner->subject->declared,
                             owner_edge(world, owner, bindings, row));
    uint32_t holder = operand_slot(owner->source, bindings, row);
    if (holder != NO_SLOT && owner->kind == GOAL_UP)
        holder = walk_up(run, owner, holder);
    return holder == NO_SLOT ? NULL : world_cell(world, holder, owner_type(owner)->view.id);
}

/* Reads straight from a column, if the bindings are rows of one table. */
static bool load_scanned(const expression *node, const block *bindings)
{
    const goal *owner = node->owner;
    if (owner->kind != GOAL_COMPONENT || !block_table_of(bindings, owner->source.variable) ||
        type_is_text(node->type))
        return false;
    const table_column *values = table_find_column(bindings->rows, owner->subject->view.id);
    if (!values)
        return false;
    size_t size = owner->subject->layout.size;
    const ecs_field *field = node->field;
    if (bindings->picked_rows) {
        numbers_gather(node->values, values->cells.data + field->offset, size, field->type,
                       bindings->picked_rows, bindings->count);
        return true;
    }
    const char *cells = table_cell(values, bindings->first_row);
    numbers_load(node->values, cells + field->offset, size, field->type, bindings->count);
    memory_prefetch(cells + bindings->count * size, bindings->count * size);
    return true;
}

/* Finds a component's value, or that of an ancestor, for each of these slots. */
static void find_cells(query_run *run, const goal *owner, const uint32_t *slots, size_t count,
                       const char **values)
{
    uint32_t ancestors[BLOCK_ROWS];
    if (owner->kind == GOAL_UP) {
        walk_up_all(run, owner, slots, count, ancestors);
        slots = ancestors;
    } else {
        world_prefetch_records(run->world, slots, count);
    }
    cell_finder finder = {run->world, owner_type(owner)->view.id};
    for (size_t row = 0; row < count; row++) {
        values[row] = slots[row] == NO_SLOT ? NULL : cell_find(&finder, slots[row]);
        __builtin_prefetch(values[row]);
    }
}

static void find_scanned_cells(const goal *owner, const block *bindings, size_t count,
                               const char **values)
{
    const table_column *cells = table_find_column(bindings->rows, owner->subject->view.id);
    for (size_t row = 0; row < count; row++)
        values[row] = cells ? table_cell(cells, block_row(bindings, row)) : NULL;
}

static void find_edge_values(const ecs_world *world, const goal *owner, const block *bindings,
                             size_t count, const char **values)
{
    const definition *declared = owner->subject->declared;
    edge links[BLOCK_ROWS];
    for (size_t row = 0; row < count; row++) {
        links[row] = owner_edge(world, owner, bindings, row);
        edge_values_prefetch(&declared->edges.values, links[row].source, links[row].target);
    }
    for (size_t row = 0; row < count; row++) {
        values[row] = value_of_edge(world, declared, links[row]);
        __builtin_prefetch(values[row]);
    }
}

static void find_values(query_run *run, const goal *owner, const block *bindings, size_t count,
                        const char **values)
{
    unsigned holder = owner->source.variable;
    if (owner->kind == GOAL_EDGE)
        find_edge_values(run->world, owner, bindings, count, values);
    else if (holder == NO_VARIABLE)
        values[0] = owner_value(run, owner, bindings, 0);
    else if (owner->kind == GOAL_COMPONENT && block_table_of(bindings, holder))
        find_scanned_cells(owner, bindings, count, values);
    else
        find_cells(run, owner, bindings->columns[holder], count, values);
}

static void fetch_texts(expression *node, const char *const *values, size_t count)
{
    const char **texts = node->values;
    for (size_t row = 0; row < count; row++) {
        texts[row] = NULL;
        if (values[row])
            memcpy(&texts[row], values[row] + node->field->offset, sizeof *texts);
        if (values[row] && !texts[row] && node->type == ECS_SCALAR_STRING)
            texts[row] = "";
    }
}

static void load_field(query_run *run, expression *node, const block *bindings)
{
    if (load_scanned(node, bindings))
        return;
    const char *values[BLOCK_ROWS];
    size_t count = node->varies ? bindings->count : 1;
    find_values(run, node->owner, bindings, count, values);
    if (type_is_text(node->type))
        fetch_texts(node, values, count);
    else
        numbers_fetch(node->values, values, node->field->offset, node->field->type, count);
    if (!node->varies)
        values_repeat_first(node->values, bindings->count);
}

static double depth_at(query_run *run, const expression *node, uint32_t slot)
{
    uint32_t depth = 0;
    if (depth_of(&run->world->entities, &node->relation->declared->edges,
                 definition_side(node->relation), slot, &depth) != ECS_OK)
        run_fail(run, ECS_ERR_NO_MEMORY);
    return depth;
}

static void draw_numbers(query_run *run, const expression *node, const block *bindings)
{
    const ecs_query_options *options = &run->options;
    uint64_t hashes[BLOCK_ROWS];
    double *numbers = node->values;
    for (size_t row = 0; row < bindings->count; row++) {
        uint32_t slot = operand_slot(node->entity, bindings, row);
        uint64_t words[] = {slot == NO_SLOT ? 0 : handle_at(&run->world->entities, slot),
                            node->salt};
        hashes[row] = hash_bytes(words, sizeof words, options->seed);
        numbers[row] = slot == NO_SLOT ? NAN : 0;
    }
    if (options->conceal && !options->conceal(options->conceal_context, hashes, bindings->count))
        run_fail(run, ECS_ERR_NO_MEMORY);
    for (size_t row = 0; row < bindings->count; row++)
        numbers[row] += (double)(hashes[row] >> 11) * 0x1p-53;
}

static void read_entities(query_run *run, const expression *node, const block *bindings)
{
    const ecs_world *world = run->world;
    const double *handles =
        node->arguments[0] ? expression_evaluate(run, node->arguments[0], bindings) : NULL;
    bool reads_edges = node->kind == EXPRESSION_TARGET || node->kind == EXPRESSION_DEPTH;
    if (reads_edges && !handles && node->entity.variable != NO_VARIABLE)
        world_prefetch_lists(world, bindings->columns[node->entity.variable], bindings->count);
    double *numbers = node->values;
    for (size_t row = 0; row < bindings->count; row++) {
        uint32_t slot = operand_slot(node->entity, bindings, row);
        if (handles && !isnan(handles[row]))
            slot = entity_index_find(&world->entities, (ecs_entity)handles[row]);
        if (node->kind == EXPRESSION_NAME)
            ((const char **)node->values)[row] = name_at(&world->entities, slot);
        else if (node->kind == EXPRESSION_ENTITY || slot == NO_SLOT)
            numbers[row] = handle_of(world, slot);
        else if (node->kind == EXPRESSION_TARGET)
            numbers[row] = handle_of(world, read_first_target(world, node->relation, slot));
        else if (node->kind == EXPRESSION_DEPTH)
            numbers[row] = depth_at(run, node, slot);
        else
            numbers[row] = path_label_of(node->label, slot);
    }
}

static void order_texts(query_run *run, double *out, const char *const *a, const char *const *b,
                        size_t count)
{
    for (size_t row = 0; row < count; row++)
        out[row] = a[row] && b[row] ? (double)strcmp(a[row], b[row]) : NAN;
    run_charge(run, count);
}

static void combine(query_run *run, const expression *node, const block *bindings)
{
    const void *inputs[COUNT_OF(node->arguments)] = {0};
    for (size_t i = 0; i < COUNT_OF(inputs) && node->arguments[i]; i++)
        inputs[i] = expression_evaluate(run, node->arguments[i], bindings);
    if (node->kind == EXPRESSION_KERNEL) {
        node->operation->run(node->values, inputs[0], inputs[1], inputs[2], bindings->count);
        return;
    }
    ECS_ASSERT(inputs[0] && inputs[1]);
    if (node->kind == EXPRESSION_TEXT_ORDER) {
        order_texts(run, node->values, inputs[0], inputs[1], bindings->count);
        return;
    }
    const double *truths = inputs[2] ? inputs[0] : NULL;
    const char *const *first = inputs[truths ? 1 : 0];
    const char *const *second = inputs[truths ? 2 : 1];
    for (size_t row = 0; row < bindings->count; row++) {
        bool takes_first = truths ? truths[row] > 0 : first[row] != NULL;
        ((const char **)node->values)[row] = takes_first ? first[row] : second[row];
    }
}

const void *expression_evaluate(query_run *run, expression *node, const block *bindings)
{
    if (node->kind == EXPRESSION_CONSTANT || node->kind == EXPRESSION_AGGREGATE)
        return node->values;
    run_charge(run, bindings->count / NODES_PER_STEP);
    if (node->kind == EXPRESSION_FIELD)
        load_field(run, node, bindings);
    else if (node->kind == EXPRESSION_RANDOM)
        draw_numbers(run, node, bindings);
    else if (node->kind < EXPRESSION_KERNEL)
        read_entities(run, node, bindings);
    else
        combine(run, node, bindings);
    return node->values;
}

// NOLINTEND(misc-no-recursion)

static void accumulate(expression *node, const double *numbers, size_t count)
{
    double total = node->total;
    for (size_t row = 0; row < count; row++) {
        double number = numbers[row];
        if (isnan(number))
            continue;
        if (node->aggregate < AGGREGATE_MIN)
            total += number;
        else if (node->counted == 0 || (node->aggregate == AGGREGATE_MIN) == (number < total))
            total = number;
        node->counted++;
    }
    node->total = total;
}

void aggregates_add(query_run *run, const block *bindings)
{
    for (expression *node = run->aggregates; node; node = node->next_aggregate) {
        expression *input = node->arguments[0];
        const void *values = input ? expression_evaluate(run, input, bindings) : NULL;
        if (input && !type_is_text(input->type)) {
            accumulate(node, values, bindings->count);
            continue;
        }
        for (size_t row = 0; row < bindings->count; row++)
            node->counted += !values || ((const char *const *)values)[row];
    }
}

void aggregates_finish(query_run *run)
{
    for (expression *node = run->aggregates; node; node = node->next_aggregate) {
        double *result = node->values;
        if (node->aggregate == AGGREGATE_COUNT)
            *result = (double)node->counted;
        else if (node->counted == 0 && node->aggregate != AGGREGATE_SUM)
            *result = NAN;
        else
            *result = node->aggregate == AGGREGATE_AVG ? node->total / (double)node->counted
                                                       : node->total;
    }
}
