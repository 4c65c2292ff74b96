#include "ecs/query/order.h"

#include <stdlib.h>

#include "ecs/query/order_radix.h"
#include "ecs/query/plan/plan.h"

/* Outside these, comparing is quicker, as a radix sort moves whole rows for each digit. */
enum {
    FEWEST_RADIX_ROWS = 256,
    MOST_RADIX_KEYS = 6,
};

typedef union {
    uint64_t rank; /* of a number, with its direction applied */
    const char *text;
} sort_value;

typedef struct {
    expression *value;
    bool is_descending;
    bool is_text;
} sort_key;

/* A row is its keys, then a handle for each variable to break ties, then their slots. */
typedef struct {
    query_run *run;
    sort_key *keys;
    size_t key_count;
    variable_set variables; /* of a row; a key may use more than are delivered */
    size_t variable_count;
    size_t row_size;
    run_store *rows;
    run_store *spare; /* a radix sort may leave the rows here, and the two then change places */
    size_t row_count;
    size_t most_rows; /* that it has held at once, which is what it is charged for */

    size_t wanted;   /* how many of the first rows can be of use */
    bool has_cutoff; /* those rows are sorted, so nothing after the last of them matters */

    page window;
    block_receiver receive;
    void *receiver;
} sorter;

static sort_value *row_at(const sorter *order, size_t position)
{
    return (sort_value *)(void *)(order->rows->bytes.items + position * order->row_size);
}

static uint32_t *slots_in(const sorter *order, sort_value *row)
{
    return (uint32_t *)(row + order->key_count + order->variable_count);
}

static int compare_ranks(sort_value a, sort_value b)
{
    return (a.rank > b.rank) - (a.rank < b.rank);
}

static int compare_values(const sort_key *key, sort_value a, sort_value b)
{
    if (!key->is_text)
        return compare_ranks(a, b);
    int order = compare_texts(a.text, b.text);
    return key->is_descending && a.text && b.text ? -order : order; /* the missing stay last */
}

static int compare_rows(const void *left, const void *right, void *context)
{
    const sorter *order = context;
    const sort_value *a = left;
    const sort_value *b = right;
    int result = 0;
    size_t i = 0;
    for (; result == 0 && i < order->key_count; i++)
        result = compare_values(&order->keys[i], a[i], b[i]);
    for (; result == 0 && i < order->key_count + order->variable_count; i++)
        result = compare_ranks(a[i], b[i]);
    return result;
}

static bool suits_radix_sort(const sorter *order)
{
    for (size_t i = 0; i < order->key_count; i++) {
        if (order->keys[i].is_text)
            return false;
    }
    return order->row_count >= FEWEST_RADIX_ROWS &&
           order->key_count + order->variable_count <= MOST_RADIX_KEYS;
}

static void sort_by_radix(sorter *order)
{
    run_store *spare = order->spare;
    spare->bytes.count = 0;
    uint64_t *room = run_extend(order->run, spare, order->row_count * order->row_size);
    word_rows rows = {&row_at(order, 0)->rank, order->row_count,
                      order->row_size / sizeof(sort_value),
                      order->key_count + order->variable_count};
    if (room && radix_sort(rows, room) == room) {
        order->spare = order->rows;
        order->rows = spare;
    }
}

static void sort_and_cut(sorter *order)
{
    if (suits_radix_sort(order))
        sort_by_radix(order);
    else if (order->row_count > 1)
        qsort_r(order->rows->bytes.items, order->row_count, order->row_size, compare_rows, order);
    order->has_cutoff = order->row_count >= order->wanted;
    order->row_count = size_min(order->row_count, order->wanted);
}

static sort_value value_at(const sort_key *key, size_t at)
{
    const void *values = key->value->values;
    return key->is_text
               ? (sort_value){.text = ((const char *const *)values)[at]}
               : (sort_value){number_rank(((const double *)values)[at], key->is_descending)};
}

static void fill_row(const sorter *order, sort_value *row, const block *bindings, size_t at)
{
    for (size_t i = 0; i < order->key_count; i++)
        row[i] = value_at(&order->keys[i], at);
    variable_set left = order->variables;
    for (size_t i = 0; left; i++) {
        uint32_t slot = bindings->columns[variable_take(&left)][at];
        row[order->key_count + i].rank =
            slot == NO_SLOT ? RANK_OF_THE_MISSING : handle_at(&order->run->world->entities, slot);
        slots_in(order, row)[i] = slot;
    }
}

static bool is_past_cutoff(const sorter *order, size_t at)
{
    const sort_key *key = &order->keys[0];
    return order->has_cutoff &&
           compare_values(key, value_at(key, at), *row_at(order, order->wanted - 1)) > 0;
}

/* With a limit, it sorts only now and then, and only the rows that might still be wanted. */
static void collect(query_run *run, const block *bindings)
{
    sorter *order = run->receiver;
    for (size_t i = 0; i < order->key_count; i++)
        expression_evaluate(run, order->keys[i].value, bindings);
    order->rows->bytes.count = order->row_count * order->row_size;
    if (!run_extend(run, order->rows, bindings->count * order->row_size))
        return;

    for (size_t at = 0; at < bindings->count; at++) {
        if (is_past_cutoff(order, at))
            continue;
        sort_value *row = row_at(order, order->row_count);
        fill_row(order, row, bindings, at);
        order->row_count +=
            !order->has_cutoff || compare_rows(row, row_at(order, order->wanted - 1), order) < 0;
    }
    if (order->row_count > order->most_rows) {
        run_charge(run, (order->row_count - order->most_rows) * STEPS_PER_REMEMBERED);
        order->most_rows = order->row_count;
    }
    if (order->row_count / 2 >= order->wanted)
        sort_and_cut(order);
}

static void deliver_page(query_run *run, sorter *order, const block *bindings,
                         variable_set variables)
{
    size_t skipped;
    size_t kept = page_take(&order->window, bindings->count, &skipped);
    block part;
    if (kept < bindings->count) {
        part.count = kept;
        part.rows = NULL;
        while (variables) {
            unsigned variable = variable_take(&variables);
            part.columns[variable] = bindings->columns[variable] + skipped;
        }
        bindings = &part;
    }
    run->receiver = order->receiver;
    if (kept > 0)
        order->receive(run, bindings);
    run->receiver = order;
    run->is_satisfied |= order->window.left == 0;
}

static void deliver_unsorted(query_run *run, const block *bindings)
{
    sorter *order = run->receiver;
    deliver_page(run, order, bindings, order->variables);
}

static void deliver_sorted(query_run *run, sorter *order, variable_set delivered)
{
    uint32_t *columns = run_alloc(run, order->variable_count * BLOCK_ROWS * sizeof *columns);
    block out = {.count = 0};
    variable_set left = order->variables;
    for (size_t i = 0; columns && left; i++)
        out.columns[variable_take(&left)] = columns + i * BLOCK_ROWS;

    for (size_t next = 0; columns && next < order->row_count && run_goes_on(run);) {
        for (out.count = 0; next < order->row_count && out.count < BLOCK_ROWS; next++) {
            const uint32_t *slots = slots_in(order, row_at(order, next));
            /* An entity whose keys have several bindings takes the place of its first. */
            if (delivered != order->variables && !run_add_slot(run, order->rows, slots[0]))
                continue;
            for (size_t i = 0; i < order->variable_count; i++)
                columns[i * BLOCK_ROWS + out.count] = slots[i];
            out.count++;
        }
        deliver_page(run, order, &out, delivered);
    }
}

static void compile_keys(sorter *order)
{
    query_run *run = order->run;
    const syntax_expression *first = run->query->syntax.order_by;
    order->key_count = syntax_list_length(first);
    order->keys = run_alloc(run, order->key_count * sizeof *order->keys);
    sort_key *compiled = order->keys;
    for (const syntax_expression *key = first; key && run_is_sound(run); key = key->next) {
        expression *value = expression_compile(run, key);
        *compiled++ = (sort_key){value, key->is_descending, value && type_is_text(value->type)};
        order->variables |= value ? value->mentioned : 0;
    }
    order->variable_count = (size_t)__builtin_popcountll(order->variables);
    order->row_size = (order->key_count + order->variable_count) * sizeof(sort_value) +
                      size_align(order->variable_count * sizeof(uint32_t), sizeof(sort_value));
}

void order_check(query_run *run)
{
    compile_keys(&(sorter){.run = run});
}

void order_deliver(query_run *run, variable_set variables, block_receiver receive, void *receiver)
{
    sorter order = {.run = run,
                    .variables = variables,
                    .wanted = SIZE_MAX,
                    .window = page_of(run),
                    .receive = receive,
                    .receiver = receiver};
    compile_keys(&order);
    if (run->is_selecting)
        variables = order.variables;
    run->plan = plan_delivery(run, (plan_request){&run->root, 1, 0, order.variables,
                                                  order.variables & ~variable_bit(THIS_VARIABLE)});
    if (order.window.left == 0)
        return;

    run->receiver = &order;
    run->deliver = order.key_count > 0 ? collect : deliver_unsorted;
    order.rows = run_new_store(run);
    order.spare = order.key_count > 0 ? run_new_store(run) : NULL;
    if (variables == order.variables && order.window.left < UINT32_MAX &&
        order.window.to_skip < UINT32_MAX)
        order.wanted = order.window.to_skip + order.window.left;
    plan_start(run, run->plan);
    if (order.key_count > 0 && run_goes_on(run)) {
        sort_and_cut(&order);
        deliver_sorted(run, &order, variables);
    }
    run->receiver = NULL;
}
