sleep_tests = executable(
    'sleep_tests',
    files('roll_call_test.c', 'sleep_test.c', 'sleepers.c'),
    files('../durability/support/files.c'),
    dependencies: [scripted_support_dep, websocket_client_dep, dependency('sqlite3')],
)
test('sleep', sleep_tests, depends: ecsd, env: test_env, timeout: 600)

test(
    'scale',
    python,
    args: ['-m', 'unittest', '--buffer'],
    workdir: meson.current_source_dir(),
    depends: ecsd,
    env: python_env,
    timeout: 600,
)
