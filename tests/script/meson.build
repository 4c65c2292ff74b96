scripted_support = static_library(
    'scripted_support',
    'support/scripted.c',
    c_args: '-DSCRIPTS_DIRECTORY="@0@"'.format(meson.current_source_dir() / 'scripts'),
    dependencies: e2e_harness_dep,
)
scripted_support_dep = declare_dependency(link_with: scripted_support, dependencies: e2e_harness_dep)

script_test_args = ['-DSOURCE_DIRECTORY="@0@"'.format(meson.project_source_root())]
counter_modules = []
foreach stride : ['1', '10']
    counter = shared_module(
        'counter_by_' + stride,
        'modules/counter.c',
        c_args: '-DSTRIDE=' + stride,
        dependencies: module_dep,
        override_options: ['b_sanitize=none'],
    )
    counter_modules += counter
    script_test_args += '-DCOUNTER_BY_@0@="@1@"'.format(stride, counter.full_path())
endforeach

script_tests = executable(
    'script_tests',
    files(
        'action_test.c',
        'cases_test.c',
        'containment_test.c',
        'frame_test.c',
        'hook_test.c',
        'load_test.c',
        'manual_test.c',
        'module_test.c',
        'pattern_test.c',
        'random_test.c',
        'reload_test.c',
        'spares_test.c',
        'weak_test.c',
    ),
    files('../../server/logic/lua/spares.c'),
    c_args: script_test_args,
    dependencies: [scripted_support_dep, protocol_dep, dependency('lua5.4', 'lua-5.4', 'lua54')],
)
test('script', script_tests, depends: [ecsd, counter_modules], env: test_env, timeout: 600)
