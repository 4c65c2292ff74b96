query_tests = executable(
    'query_tests',
    files(
        'ask.c',
        'change_test.c',
        'cost.c',
        'cost_chain_test.c',
        'cost_join_test.c',
        'cost_path_test.c',
        'cost_test.c',
        'error_test.c',
        'expression_test.c',
        'interval_test.c',
        'memory_test.c',
        'order_test.c',
        'plain_term_test.c',
        'plan_test.c',
        'slot_set_test.c',
        'span_test.c',
        'span_up_test.c',
        'text_order_test.c',
        'update_test.c',
        'watch_test.c',
    ),
    dependencies: test_support_dep,
)
test('query', query_tests, env: test_env, timeout: 120)

# Random worlds, and random queries about them.
query_model = static_library(
    'query_model',
    files('model/question.c', 'model/scene.c', 'model/upheaval.c', 'model/wording.c'),
    dependencies: test_support_dep,
)

query_model_dep = declare_dependency(link_with: query_model, dependencies: test_support_dep)

query_model_tests = executable(
    'query_model_tests',
    files(
        'ask.c',
        'model/check_read.c',
        'model/check_row.c',
        'model/check_update.c',
        'model/oracle.c',
        'model_test.c',
        'reload_test.c',
        'shortcut.c',
        'shortcut_chain_test.c',
        'shortcut_join_test.c',
        'shortcut_path_test.c',
    ),
    dependencies: query_model_dep,
)
test('query_model', query_model_tests, env: test_env, timeout: 120)
