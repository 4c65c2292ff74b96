live_support = static_library(
    'live_support',
    files('binary.c', 'mirror.c'),
    dependencies: json_support_dep,
)

feed_tests = executable(
    'feed_tests',
    files(
        'audience.c',
        'cost_test.c',
        'delta_test.c',
        'encoding_test.c',
        'memory_test.c',
        'model_test.c',
        'near_test.c',
    ),
    c_args: '-DDOCS_DIRECTORY="@0@"'.format(meson.project_source_root() / 'docs'),
    link_with: live_support,
    dependencies: [json_support_dep, query_model_dep],
)
test('feed', feed_tests, env: test_env, timeout: 300)

live_tests = executable(
    'live_tests',
    files(
        'disk_test.c',
        'privacy_test.c',
        'random_test.c',
        'slow_test.c',
        'subscribe_test.c',
        'view_test.c',
        'viewer.c',
        'witness.c',
    ),
    c_args: '-DSCRIPTS_DIRECTORY="@0@"'.format(meson.current_source_dir() / 'scripts'),
    link_with: live_support,
    dependencies: [websocket_client_dep, test_support_dep],
)
test('live', live_tests, depends: [ecsd, test_disk], env: test_env, timeout: 600)
