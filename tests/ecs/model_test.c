/* Seeded random transactions against the naive model in model/. Each test leans on one part of
 * the library, and asserts that it got there. */
#include <criterion/criterion.h>

#include "tests/ecs/model/simulation.h"

static const workload mixed = {
    .population = 14,
    .relation_slots = 6,
    .weights = {[OP_SPAWN] = 50,
                [OP_DELETE] = 14,
                [OP_SET] = 40,
                [OP_REMOVE] = 20,
                [OP_RELATE] = 80,
                [OP_UNRELATE] = 20,
                [OP_UNRELATE_ALL] = 6,
                [OP_DEFINE] = 16,
                [OP_UNDEFINE] = 4,
                [OP_PROPERTY] = 4,
                [OP_RESET] = 1},
};

static coverage run_seeds(scenario plan, uint64_t first_seed, size_t count)
{
    coverage reached = {0};
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++)
        simulate(&plan, seed, &reached);
    return reached;
}

static void assert_refusals_were_met(const coverage *reached)
{
    const ecs_status refusals[] = {ECS_ERR_CONFLICT, ECS_ERR_RESTRICTED, ECS_ERR_CYCLE,
                                   ECS_ERR_BUSY};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++)
        cr_assert_gt(reached->statuses[refusals[i]], 0, "%s", ecs_status_text(refusals[i]));
}

Test(model, agrees_on_every_kind_of_write)
{
    coverage reached =
        run_seeds((scenario){.load = mixed, .transactions = 300, .most_steps = 12}, 100, 16);
    assert_refusals_were_met(&reached);
}

Test(model, agrees_when_writes_in_a_tiny_world_undo_each_other)
{
    scenario plan = {.load = mixed, .transactions = 200, .most_steps = 40};
    plan.load.population = 3;
    plan.load.relation_slots = 3;
    coverage reached = run_seeds(plan, 200, 16);
    assert_refusals_were_met(&reached);
}

Test(model, agrees_while_definitions_come_and_go_under_hooks)
{
    scenario plan = {.load = mixed, .transactions = 200, .most_steps = 20, .hooks = true};
    plan.load.relation_slots = 4;
    plan.load.weights[OP_DEFINE] = 80;
    plan.load.weights[OP_UNDEFINE] = 25;
    coverage reached = run_seeds(plan, 300, 16);
    assert_refusals_were_met(&reached);
}

Test(model, agrees_in_a_shared_id_space)
{
    scenario plan = {.load = mixed, .transactions = 200, .most_steps = 12, .shared_id_space = true};
    plan.load.weights[OP_DELETE] = 40;
    coverage reached = run_seeds(plan, 400, 12);
    assert_refusals_were_met(&reached);
}

Test(model, agrees_when_memory_is_scarce)
{
    scenario plan = {.load = mixed, .transactions = 60, .most_steps = 20, .scarce_memory = true};
    coverage reached = run_seeds(plan, 500, 40);
    cr_assert_gt(reached.statuses[ECS_ERR_NO_MEMORY], 500);
}

Test(model, agrees_on_lone_writes_which_keep_no_log)
{
    scenario plan = {.load = mixed,
                     .transactions = 100,
                     .most_steps = 20,
                     .scarce_memory = true,
                     .lone_writes = true};
    coverage reached = run_seeds(plan, 800, 16);
    assert_refusals_were_met(&reached);
    cr_assert_gt(reached.statuses[ECS_ERR_NO_MEMORY], 100);

    plan.load.population = 60;
    plan.load.has_hub = true;
    plan.load.weights[OP_RELATE] = 255;
    plan.shared_id_space = true;
    run_seeds(plan, 900, 4);
}

Test(model, agrees_on_entities_with_many_relations)
{
    scenario plan = {.load = mixed, .transactions = 100, .most_steps = 40, .hooks = true};
    plan.load.relation_slots = RELATION_SLOTS;
    plan.load.weights[OP_RELATE] = 255;
    plan.load.weights[OP_DELETE] = 4;
    plan.load.weights[OP_UNDEFINE] = 1;
    plan.load.weights[OP_RESET] = 0;
    cr_assert_geq(run_seeds(plan, 600, 8).most_relations, 10);
}

Test(model, agrees_on_hubs_with_many_edges)
{
    scenario plan = {.load = mixed, .transactions = 60, .most_steps = 100, .scarce_memory = true};
    plan.load.population = 120;
    plan.load.relation_slots = 2;
    plan.load.has_hub = true;
    plan.load.weights[OP_RELATE] = 255;
    plan.load.weights[OP_DELETE] = 1;
    plan.load.weights[OP_UNRELATE_ALL] = 1;
    plan.load.weights[OP_UNDEFINE] = 0;
    plan.load.weights[OP_RESET] = 0;
    cr_assert_gt(run_seeds(plan, 700, 10).most_targets, 64);
}

static scenario with_ballast(void)
{
    scenario plan = {.load = mixed, .transactions = 100, .most_steps = 30, .hooks = true};
    plan.load.population = 5;
    plan.load.has_ballast = true;
    plan.load.weights[OP_SET] = 200;
    plan.load.weights[OP_REMOVE] = 150;
    plan.load.weights[OP_DEFINE] = 30;
    return plan;
}

Test(model, agrees_while_wide_tables_are_reshaped)
{
    scenario plan = with_ballast();
    coverage reached = run_seeds(plan, 1000, 5);
    cr_assert_gt(reached.columns_added, 300);
    cr_assert_gt(reached.columns_dropped, 300);

    plan.hooks = false;
    plan.scarce_memory = true;
    run_seeds(plan, 1100, 4);
    plan.lone_writes = true;
    run_seeds(plan, 1200, 2);
}

Test(model, agrees_while_entities_take_and_leave_private_tables)
{
    scenario plan = with_ballast();
    plan.has_padding = true;
    coverage reached = run_seeds(plan, 1300, 1);
    cr_assert_gt(reached.private_tables, 100);

    plan.hooks = false;
    plan.scarce_memory = true;
    run_seeds(plan, 1400, 1);
    plan.lone_writes = true;
    plan.transactions = 40;
    run_seeds(plan, 1500, 1);
}
