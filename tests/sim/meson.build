sim_tests = executable(
    'sim_tests',
    files(
        '../ecsctl/run.c',
        'checkpoint_test.c',
        'example_test.c',
        'run_test.c',
        'sample_test.c',
        'served_test.c',
        'simulate.c',
        'sweep_test.c',
    ),
    c_args: [
        '-DSOURCE_DIRECTORY="@0@"'.format(meson.project_source_root()),
        '-DBOIDS_MODULE="@0@"'.format(boids_module.full_path()),
    ],
    dependencies: [e2e_harness_dep, dependency('sqlite3')],
)
test('sim', sim_tests, depends: [ecsd, boids_module], env: test_env, timeout: 600)
