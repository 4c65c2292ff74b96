live_support = static_library(
    'live_support',
    files('binary.c', 'mirror.c'),
    dependencies: json_support_dep,
)

feed_tests = executable(
    'feed_tests',
    files(
        'audience.c',
        'model_test.c',
        'upheaval.c',
    ),
    link_with: live_support,
    dependencies: [json_support_dep, query_model_dep],
)
test('feed', feed_tests, env: test_env, timeout: 300)
