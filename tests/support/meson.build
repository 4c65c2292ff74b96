test_support = static_library(
    'test_support',
    files('fixture.c', 'heap.c', 'inspect.c', 'mirror.c', 'rng.c'),
    dependencies: [criterion_dep, ecs_dep],
)

test_support_dep = declare_dependency(
    link_with: test_support,
    dependencies: [criterion_dep, ecs_dep],
)
