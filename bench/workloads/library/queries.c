/* Cases for each way of running a query. The wide suite has every kind of term. */
#include "bench/workloads/library/cases.h"
#include "ecs/base/memory.h"

enum {
    VALUES_AT_ONCE = 256,
};

/* What a visitor needs, and what it has added up. */
typedef struct {
    const trial *run;
    ecs_query *query;
    row_tally tally;
    uint64_t sum;
} visit;

static visit prepare(const trial *run, ecs_query_text text)
{
    visit self = {run, .tally = {run}};
    check(ecs_query_create_with(run->world, &text, &self.query));
    return self;
}

static void conclude(const visit *self, uint64_t expected_sum)
{
    verify("sum", self->sum, expected_sum);
    ecs_query_destroy(self->query);
}

static void create_and_check(trial *run)
{
    trial_start(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        ecs_query *query = NULL;
        check(ecs_query_create(run->world, "Position, R($x), Health($x).hp < 5", &query));
        check(ecs_query_check(query, NULL));
        ecs_query_destroy(query);
    }
    trial_stop(run);
}

static void create_and_inspect(trial *run)
{
    const char *const order = "Position.x + random()";
    const ecs_query_text text = {"Position, R($x), Health($x)", .order_by = &order, 1};
    trial_start(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++) {
        ecs_query *query = prepare(run, text).query;
        const void *cursor = NULL;
        ecs_plain_term term;
        verify("random", ecs_query_is_random(query), true);
        verify("variable", ecs_query_has_variable(query, "x"), true);
        verify("plain term", ecs_query_next_plain_term(query, &cursor, &term), true);
        ecs_query_destroy(query);
    }
    trial_stop(run);
}

static void count_matches(trial *run, ecs_query_text text, size_t items, size_t expected)
{
    visit self = prepare(run, text);
    trial_start(run, items);
    check(ecs_query_each(self.query, NULL, count_entities, &self.sum));
    trial_stop(run);
    conclude(&self, expected);
}

static void each_marked(trial *run)
{
    size_t size = run->shape->size;
    count_matches(run, (ecs_query_text){"Health.hp == 0"}, size, size / MARKED_EVERY);
}

/* In a ring, the root is below itself. */
static void each_below_root(trial *run)
{
    const model *shape = run->shape;
    count_matches(run, (ecs_query_text){"R+(#1)"}, model_items(shape),
                  shape->rooted - shape->acyclic);
}

static void each_by_depth(trial *run)
{
    const char *const order = "depth(R)";
    count_matches(run, (ecs_query_text){"", .order_by = &order, 1}, model_items(run->shape),
                  run->shape->size);
}

static void each_with_a_limit(trial *run)
{
    visit self = prepare(run, (ecs_query_text){"Position, Health"});
    const ecs_query_options options = {.limit = &(uint64_t){1}};
    trial_start(run, SAMPLE);
    for (size_t i = 0; i < SAMPLE; i++)
        check(ecs_query_each(self.query, &options, count_entities, &self.sum));
    trial_stop(run);
    conclude(&self, SAMPLE);
}

static bool read_rows(void *context, const ecs_entity *entities, size_t count)
{
    visit *self = context;
    const ecs_row_visitor visitor = row_tally_visitor(&self->tally);
    for (size_t i = 0; i < count; i++)
        ecs_query_row(self->query, entities[i], &visitor);
    self->sum = self->tally.sum_of_x;
    return true;
}

static void rows(trial *run)
{
    visit self = prepare(run, (ecs_query_text){"Position, ?Label, ?R"});
    trial_start(run, model_items(run->shape));
    check(ecs_query_each(self.query, NULL, read_rows, &self));
    trial_stop(run);
    verify("edges", self.tally.edges, run->shape->edge_count);
    conclude(&self, model_sum_of_entities(run->shape));
}

static bool read_columns(void *context, const ecs_entity *entities, size_t count)
{
    visit *self = context;
    const ecs_definition *column = NULL;
    verify("columns", ecs_query_columns(self->query, &column, 1), 1);
    for (size_t first = 0; first < count; first += VALUES_AT_ONCE) {
        const void *values[VALUES_AT_ONCE];
        size_t taken = size_min(VALUES_AT_ONCE, count - first);
        ecs_query_column(self->query, column->id, entities + first, taken, values);
        for (size_t i = 0; i < taken; i++)
            self->sum += x_of(values[i]);
    }
    return true;
}

static void columns(trial *run)
{
    visit self = prepare(run, (ecs_query_text){"Position"});
    trial_start(run, run->shape->size);
    check(ecs_query_each(self.query, NULL, read_columns, &self));
    trial_stop(run);
    conclude(&self, model_sum_of_entities(run->shape));
}

static bool sum_first_values(void *context, const ecs_scalar *values, size_t count)
{
    (void)count;
    *(uint64_t *)context += (uint64_t)values[0].number;
    return true;
}

static void select_targets(trial *run)
{
    const char *const value = "Position($x).x";
    visit self = prepare(run, (ecs_query_text){"R($x)", &value, 1});
    trial_start(run, model_items(run->shape));
    check(ecs_query_select(self.query, NULL, sum_first_values, &self.sum));
    trial_stop(run);
    conclude(&self, run->shape->sum_of_targets);
}

static void verify_all_raised(const trial *run)
{
    verify("raised", trial_count(run, "Position.y == 1"), run->shape->size);
}

static void update(trial *run)
{
    const ecs_assignment raise = {"Position.y", "Position.y + 1"};
    visit self = prepare(run, (ecs_query_text){"Position", .set = &raise, 1});
    trial_start_tick(run, run->shape->size);
    check(ecs_query_update(self.query, NULL, NULL));
    trial_stop_tick(run);
    verify_all_raised(run);
    ecs_query_destroy(self.query);
}

static bool read_span(void *context, ecs_span *span)
{
    visit *self = context;
    const vector *positions = ecs_span_read(span, self->run->position);
    for (size_t i = 0; i < span->count; i++)
        self->sum += x_of(&positions[i]);
    return true;
}

static bool write_span(void *context, ecs_span *span)
{
    visit *self = context;
    vector *positions = ecs_span_write(span, self->run->position);
    for (size_t i = 0; i < span->count; i++)
        positions[i].y++;
    return true;
}

static bool overwrite_span(void *context, ecs_span *span)
{
    visit *self = context;
    const void *old_values = NULL;
    vector *positions = ecs_span_overwrite(span, self->run->position, &old_values);
    const vector *before = old_values;
    for (size_t i = 0; i < span->count; i++)
        positions[i] = (vector){before[i].x, before[i].y + 1};
    return true;
}

static bool read_parents(void *context, ecs_span *span)
{
    visit *self = context;
    ecs_inherited parents = ecs_span_up(span, self->run->position);
    for (size_t i = 0; i < span->count; i++)
        self->sum += x_of((const vector *)parents.values + parents.rows[i]);
    return true;
}

static void visit_spans(trial *run, ecs_query_text text, ecs_span_visitor visitor,
                        uint64_t expected_sum)
{
    visit self = prepare(run, text);
    trial_start_tick(run, run->shape->size);
    check(ecs_query_spans(self.query, NULL, visitor, &self));
    trial_stop_tick(run);
    conclude(&self, expected_sum);
}

static void read_spans(trial *run)
{
    visit_spans(run, (ecs_query_text){"Position"}, read_span, model_sum_of_entities(run->shape));
}

static void write_spans(trial *run)
{
    visit_spans(run, (ecs_query_text){"Position"}, write_span, 0);
    verify_all_raised(run);
}

static void overwrite_spans(trial *run)
{
    visit_spans(run, (ecs_query_text){"Position"}, overwrite_span, 0);
    verify_all_raised(run);
}

static void inherit_by_depth(trial *run)
{
    const char *const order = "depth(R)";
    visit_spans(run, (ecs_query_text){"up(R, Position)", .order_by = &order, 1}, read_parents,
                run->shape->sum_of_targets);
}

const library_case query_cases[] = {
    {"ecs_query_create, ecs_query_check, ecs_query_destroy", "trees", create_and_check},
    {"ecs_query_create_with, ecs_query_is_random, ecs_query_has_variable, "
     "ecs_query_next_plain_term",
     "tree", create_and_inspect},
    {"ecs_query_each of a comparison", "trees", each_marked},
    {"ecs_query_each of a path", "graphs", each_below_root},
    {"ecs_query_each in order of depth", "acyclic", each_by_depth},
    {"ecs_query_each of the first match", "trees", each_with_a_limit},
    {"ecs_query_row", "all", rows},
    {"ecs_query_columns, ecs_query_column", "trees", columns},
    {"ecs_query_select", "all", select_targets},
    {"ecs_query_update", "trees", update},
    {"ecs_query_spans, ecs_span_read", "trees", read_spans},
    {"ecs_span_write", "trees", write_spans},
    {"ecs_span_overwrite", "trees", overwrite_spans},
    {"ecs_span_up in order of depth", "exclusive trees", inherit_by_depth},
    {0},
};
