/* A case's clock and CPU limit, and the visitors that cases share. */
#include "bench/workloads/library/trial.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    /* A case has run away once it has taken both of these. */
    RUNAWAY_MICROSECONDS = 500000,
    RUNAWAY_MICROSECONDS_PER_ITEM = 10,
    MICROSECONDS_PER_SECOND = 1000000,

    UNTIMED_PASSES = 10, /* over the whole world, to build it and check it */
};

static void cut_short(int signal_number)
{
    (void)signal_number;
    static const char line[] = "cut\n";
    _exit(write(STDOUT_FILENO, line, sizeof line - 1) < 0);
}

static void limit_cpu(size_t items)
{
    long limit = RUNAWAY_MICROSECONDS + (long)items * RUNAWAY_MICROSECONDS_PER_ITEM;
    const struct itimerval timer = {
        .it_value = {limit / MICROSECONDS_PER_SECOND, limit % MICROSECONDS_PER_SECOND}};
    if (signal(SIGPROF, cut_short) == SIG_ERR || setitimer(ITIMER_PROF, &timer, NULL) != 0)
        fail("cannot limit the CPU");
}

void trial_limit_untimed(const trial *run)
{
    limit_cpu(UNTIMED_PASSES * model_items(run->shape));
}

void trial_start(trial *run, size_t items)
{
    limit_cpu(items);
    run->items += items;
    run->started = cpu_time();
}

void trial_stop(trial *run)
{
    run->nanoseconds += cpu_time() - run->started;
    trial_limit_untimed(run);
}

void trial_start_tick(trial *run, size_t items)
{
    trial_start(run, items);
    run->tick = ecs_begin(run->world);
}

void trial_stop_tick(trial *run)
{
    check(ecs_commit(run->world, run->tick));
    trial_stop(run);
}

bool count_entities(void *context, const ecs_entity *entities, size_t count)
{
    (void)entities;
    *(uint64_t *)context += count;
    return true;
}

bool sum_entities(void *context, const ecs_entity *entities, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *(uint64_t *)context += entities[i];
    return true;
}

static void tally_component(void *context, const ecs_definition *component, const void *value)
{
    row_tally *tally = context;
    if (component->id == tally->run->position)
        tally->sum_of_x += x_of(value);
}

static void tally_edge(void *context, const ecs_definition *relation, ecs_entity target,
                       const void *value)
{
    (void)target;
    (void)value;
    row_tally *tally = context;
    tally->edges += relation->id == tally->run->relation;
}

ecs_row_visitor row_tally_visitor(row_tally *tally)
{
    return (ecs_row_visitor){tally_component, tally_edge, tally};
}

uint64_t trial_count(const trial *run, const char *terms)
{
    ecs_query *query = NULL;
    uint64_t count = 0;
    check(ecs_query_create(run->world, terms, &query));
    check(ecs_query_each(query, NULL, count_entities, &count));
    ecs_query_destroy(query);
    return count;
}
