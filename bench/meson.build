# The programs that run.py drives.

bench_support = files('common/support.c')
bench_steps = bench_support + files('workloads/heap.c', 'workloads/measure.c', 'workloads/workload.c')
bench_workloads = bench_steps + files(
    'workloads/components.c',
    'workloads/empty_world.c',
    'workloads/main.c',
    'workloads/many_to_many.c',
    'workloads/retarget.c',
    'workloads/tree.c',
)

executable(
    'bench-libecs',
    bench_workloads + files('subjects/libecs.c'),
    c_args: strict_args,
    dependencies: ecs_dep,
    include_directories: root_include,
)

executable(
    'bench-shapes',
    bench_support + files(
        'workloads/heap.c',
        'workloads/measure.c',
        'workloads/shapes/data.c',
        'workloads/shapes/graphs.c',
        'workloads/shapes/main.c',
    ),
    c_args: strict_args,
    dependencies: ecs_dep,
    include_directories: root_include,
)

executable(
    'bench-library',
    bench_support + files(
        'workloads/heap.c',
        'workloads/library/build.c',
        'workloads/library/changes.c',
        'workloads/library/components.c',
        'workloads/library/definitions.c',
        'workloads/library/entities.c',
        'workloads/library/main.c',
        'workloads/library/model.c',
        'workloads/library/queries.c',
        'workloads/library/relations.c',
        'workloads/library/saving.c',
        'workloads/library/trial.c',
        'workloads/library/watches.c',
        'workloads/library/worlds.c',
        'workloads/measure.c',
    ),
    c_args: strict_args,
    dependencies: ecs_dep,
    include_directories: root_include,
)

executable(
    'bench-system',
    bench_steps + files('programs/system.c', 'subjects/libecs.c'),
    c_args: strict_args,
    dependencies: ecs_dep,
    include_directories: root_include,
)

bench_snapshot = bench_support + files('programs/snapshot.c', 'workloads/heap.c', 'workloads/measure.c')
executable(
    'bench-snapshot-libecs',
    bench_snapshot + files('programs/snapshot_libecs.c', 'subjects/libecs.c'),
    c_args: strict_args,
    dependencies: ecs_dep,
    include_directories: root_include,
)

shared_module(
    'motion',
    'programs/module.c',
    c_args: strict_args,
    include_directories: [root_include, include_directories('../ecs')],
    name_prefix: '',
)

flecs_dep = dependency('flecs', version: '>=4.1.6', required: false, include_type: 'system')
if flecs_dep.found()
    foreach name, sources : {
        'bench-flecs': bench_workloads + files('subjects/flecs.c'),
        'bench-flecs-rest': bench_support + files('programs/flecs_rest.c'),
        'bench-snapshot-flecs': bench_snapshot + files('programs/snapshot_flecs.c'),
    }
        executable(
            name,
            sources,
            # Without NDEBUG, the macros in Flecs's header take their slower, checking forms.
            c_args: strict_args + ['-DNDEBUG'],
            dependencies: flecs_dep,
            include_directories: root_include,
        )
    endforeach
endif

executable(
    'bench-load',
    bench_support + files(
        'load/connection.c',
        'load/ecsd.c',
        'load/edges.c',
        'load/main.c',
        'load/traffic.c',
        'load/valkey.c',
    ),
    c_args: strict_args,
    include_directories: root_include,
)
