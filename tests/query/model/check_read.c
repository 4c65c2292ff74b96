/* Comparing entities, selected values and aggregates, in order and by the page; and comparing the
 * plans of one question's wordings with each other. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/query/model/check.h"

enum {
    WORDINGS = 2,
    ROWS_CHECKED = 8,
    LONGEST_PLAN = 1 << 14,
};

/* Results are in order when these numbers are. */
typedef struct {
    double keys[MOST_EXPRESSIONS];
    double handles[FIRST_NESTED];
    double values[MOST_EXPRESSIONS];
} result;

typedef struct {
    result *items;
    size_t count;
} result_list;

static void append(result_list *list, result added)
{
    bool is_full = (list->count & (list->count - 1)) == 0;
    if (is_full)
        list->items = realloc(list->items, (list->count * 2 + 1) * sizeof added);
    if (!list->items)
        abort();
    list->items[list->count++] = added;
}

static int compare_numbers(const double *a, const double *b, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int order = isnan(a[i]) || isnan(b[i]) ? !!isnan(a[i]) - !!isnan(b[i])
                                               : (a[i] > b[i]) - (a[i] < b[i]);
        if (order)
            return order;
    }
    return 0;
}

static int by_keys(const void *left, const void *right)
{
    const result *a = left;
    const result *b = right;
    int order = compare_numbers(a->keys, b->keys, MOST_EXPRESSIONS);
    return order ? order : compare_numbers(a->handles, b->handles, FIRST_NESTED);
}

static int by_values(const void *left, const void *right)
{
    return compare_numbers(((const result *)left)->values, ((const result *)right)->values,
                           MOST_EXPRESSIONS);
}

static void sort(result_list *list, int (*compare)(const void *, const void *))
{
    if (list->count > 0)
        qsort(list->items, list->count, sizeof(result), compare);
}

/* The variables that do not belong to one term alone. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the question
static unsigned top_variables(const node *term)
{
    if (term->kind != NODE_GROUP)
        return term->kind < NODE_NOT ? term->mentioned : 0;
    unsigned variables = (term->shared & term->exposed) | (term->mentioned & THIS_BIT);
    for (int i = 0; i < term->count; i++)
        variables |= top_variables(term->children[i]);
    return variables;
}

static unsigned distinct_variables(const question *asked)
{
    unsigned variables = variables_in(asked->values, asked->value_count);
    if (asked->kind != ASK_ENTITIES)
        variables |= top_variables(asked->terms);
    return (variables ? variables : THIS_BIT) | variables_in(asked->keys, asked->key_count);
}

static result result_of(const question *asked, const binding *match)
{
    result found = {0};
    for (int i = 0; i < asked->key_count; i++)
        found.keys[i] = oracle_value(asked->keys[i], match) * (asked->is_descending[i] ? -1 : 1);
    for (int i = 0; i < FIRST_NESTED; i++) {
        if (match->bound & (1U << i))
            found.handles[i] = oracle_value(&(node){NODE_ENTITY, .source = {true, i}}, match);
    }
    found.values[0] = found.handles[THIS];
    for (int i = 0; i < asked->value_count; i++)
        found.values[i] = oracle_value(asked->values[i], match);
    return found;
}

static double aggregate_of(const result_list *list, int column, aggregate kind)
{
    double totals[] = {[COUNT] = 0, [SUM] = 0, [MIN] = NAN, [MAX] = NAN};
    for (size_t i = 0; i < list->count; i++) {
        double value = list->items[i].values[column];
        totals[COUNT] += !isnan(value);
        totals[SUM] += isnan(value) ? 0 : value;
        totals[MIN] = fmin(totals[MIN], value);
        totals[MAX] = fmax(totals[MAX], value);
    }
    return kind == AVG ? totals[SUM] / totals[COUNT] : totals[kind];
}

static void keep_each_entity_once(const scene *stage, result_list *list)
{
    bool is_seen[MOST_ENTITIES] = {0};
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        bool *seen = &is_seen[scene_number_of(stage, (ecs_entity)list->items[i].handles[THIS])];
        if (!*seen)
            list->items[kept++] = list->items[i];
        *seen = true;
    }
    list->count = kept;
}

/* All the results, before paging. */
static result_list expect_results(const scene *stage, const question *asked)
{
    result_list list = {0};
    unsigned variables = distinct_variables(asked);
    for (binding match = binding_first(&(binding){stage}, variables, variables & NAMED_BITS);
         match.stage; binding_next(&match)) {
        if (oracle_holds(asked->terms, &match, match.nullable))
            append(&list, result_of(asked, &match));
    }
    sort(&list, asked->key_count > 0 ? by_keys : by_values);
    if (asked->kind == ASK_ENTITIES)
        keep_each_entity_once(stage, &list);
    if (asked->kind == ASK_AGGREGATES) {
        result totals = {0};
        for (int i = 0; i < asked->value_count; i++)
            totals.values[i] = aggregate_of(&list, i, asked->aggregates[i]);
        list.count = 0;
        append(&list, totals);
    }
    return list;
}

typedef struct {
    const scene *stage;
    const question *asked;
    wording worded;
    result_list heard;
    char plan[LONGEST_PLAN];
} listener;

static bool hear_entities(void *context, const ecs_entity *entities, size_t count)
{
    listener *in = context;
    for (size_t i = 0; i < count; i++) {
        append(&in->heard, (result){.values = {(double)entities[i]}});
        if (in->heard.count <= ROWS_CHECKED)
            check_row(in->stage, in->asked, &in->worded, entities[i]);
    }
    return true;
}

static bool hear_values(void *context, const ecs_scalar *values, size_t count)
{
    result heard = {0};
    for (size_t i = 0; i < count; i++) {
        double number =
            values[i].type == ECS_SCALAR_ENTITY ? (double)values[i].entity : values[i].number;
        heard.values[i] = values[i].type == ECS_SCALAR_MISSING ? NAN : number;
    }
    append(&((listener *)context)->heard, heard);
    return true;
}

/* Leaves out the numbers of anonymous variables. */
static void hear_step(void *context, const ecs_plan_step *step)
{
    char *plan = ((listener *)context)->plan;
    char *to = plan + strlen(plan);
    snprintf(to, LONGEST_PLAN - (size_t)(to - plan), "%*s%s: %zu to %zu\n", (int)step->depth * 2,
             "", step->text, (size_t)step->rows_in, (size_t)step->rows_out);
    for (const char *from = to; *from; from++) {
        if (!isdigit(*from) || to == plan || to[-1] != '$')
            *to++ = *from;
    }
    *to = '\0';
}

static void compare_results(listener *in, const result_list *expected)
{
    const question *asked = in->asked;
    size_t skipped = size_min(asked->offset, expected->count);
    size_t count = size_min(asked->limit, expected->count - skipped);
    CHECK(&in->worded, in->heard.count == count, "%zu results and not %zu", in->heard.count, count);

    /* Without an order, a page may hold any of the results. */
    bool is_ordered = asked->key_count > 0;
    if (!is_ordered)
        sort(&in->heard, by_values);
    for (size_t i = 0, next = is_ordered ? skipped : 0; i < count; i++, next++) {
        const result *heard = &in->heard.items[i];
        while (!is_ordered && next < expected->count &&
               by_values(&expected->items[next], heard) < 0)
            next++;
        CHECK(&in->worded, next < expected->count && by_values(&expected->items[next], heard) == 0,
              "result %zu is wrong: %g, %g", i, heard->values[0], heard->values[1]);
    }
}

static void run_wording(listener *in, scene *stage, const question *asked)
{
    in->stage = stage;
    in->asked = asked;
    in->heard = (result_list){0};
    in->plan[0] = '\0';
    wording *worded = &in->worded;
    wording_create(worded, stage, asked);
    worded->options.explain = hear_step;
    worded->options.explain_context = in;
    ecs_status status = asked->kind == ASK_ENTITIES
                            ? ecs_query_each(worded->query, &worded->options, hear_entities, in)
                            : ecs_query_select(worded->query, &worded->options, hear_values, in);
    CHECK(worded, status == ECS_OK, "%s", ecs_last_error(stage->f->world)->message);
    ecs_query_destroy(worded->query);
}

void check_read(scene *stage, question *asked)
{
    result_list expected = expect_results(stage, asked);
    listener runs[WORDINGS];
    for (listener *in = runs; in < runs + WORDINGS; in++) {
        run_wording(in, stage, asked);
        compare_results(in, &expected);
        CHECK(&in->worded, strcmp(in->plan, runs->plan) == 0, "the plans differ:\n%s\n%s\n\n%s",
              runs->plan, runs->worded.summary, in->plan);
        free(in->heard.items);
    }
    free(expected.items);
}
