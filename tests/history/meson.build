history_tests = executable(
    'history_tests',
    files(
        'diff_test.c',
        'drift_test.c',
        'fork_test.c',
        'library_test.c',
        'model_test.c',
        'onlooker_test.c',
        'race_test.c',
        'restore_test.c',
        'subscriber_test.c',
        'support/rooms.c',
        'support/writes.c',
        'trim_test.c',
        'why_test.c',
    ),
    files('../durability/support/files.c', '../live/viewer.c', '../seats/support/players.c'),
    link_with: live_support,
    dependencies: [
        scripted_support_dep,
        test_support_dep,
        websocket_client_dep,
        dependency('sqlite3'),
    ],
)
test('history', history_tests, depends: ecsd, env: test_env, timeout: 600)
