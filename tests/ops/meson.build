ops_tests = executable(
    'ops_tests',
    files(
        'discover_test.c',
        'health_test.c',
        'metrics_test.c',
        'scrape.c',
    ),
    c_args: '-DMONITORING_PAGE="@0@"'.format(meson.project_source_root() / 'docs/monitoring.md'),
    dependencies: [websocket_client_dep, test_support_dep, dependency('sqlite3')],
)
test('ops', ops_tests, depends: ecsd, env: test_env, timeout: 600)

# The system's Python is the one that its packages of pip, setuptools and wheel are for.
python_env = test_env
python_env.set('E2E_DAEMON', ecsd.full_path())
python_env.set('PYTHONDONTWRITEBYTECODE', '1')
test(
    'python',
    find_program('/usr/bin/python3'),
    args: ['-W', 'error', '-m', 'unittest'],
    workdir: meson.project_source_root() / 'clients/python',
    depends: ecsd,
    env: python_env,
    timeout: 600,
)
