test_disk = shared_module(
    'test_disk',
    'harness/disk_vfs.c',
    dependencies: dependency('sqlite3'),
    include_directories: include_directories('../..'),
    override_options: ['b_sanitize=none'],
)

# A test that uses the harness also needs `depends: ecsd`.
e2e_harness = static_library(
    'e2e_harness',
    files(
        'harness/client.c',
        'harness/daemon.c',
        'harness/disk.c',
        'harness/harness.c',
        'harness/sandbox.c',
        'harness/wire.c',
    ),
    c_args: [
        '-DDAEMON_BINARY="@0@"'.format(ecsd.full_path()),
        '-DDISK_LIBRARY="@0@"'.format(test_disk.full_path()),
    ],
    dependencies: json_support_dep,
)

e2e_harness_dep = declare_dependency(link_with: e2e_harness, dependencies: json_support_dep)

e2e_tests = executable(
    'e2e_tests',
    files(
        'args_test.c',
        'copy_test.c',
        'definition_test.c',
        'entity_test.c',
        'json_rpc_test.c',
        'loop_test.c',
        'message_test.c',
        'observe_test.c',
        'process_test.c',
        'query_cost_test.c',
        'query_result_test.c',
        'query_test.c',
        'random_test.c',
        'relation_test.c',
        'room_test.c',
        'system_storage_test.c',
        'system_test.c',
        'tick_test.c',
        'transaction_test.c',
        'update_test.c',
    ),
    dependencies: [e2e_harness_dep, test_support_dep, dependency('sqlite3')],
)
test('e2e', e2e_tests, depends: [ecsd, test_disk], env: test_env, timeout: 600)
