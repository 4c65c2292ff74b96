xxhash_dep = dependency('libxxhash')

# The daemon and the tests link this, which also gives them the containers in base/.
ecs_static = static_library(
    'ecs_static',
    files(
        'base/arena.c',
        'base/array.c',
        'base/buffer.c',
        'base/codec.c',
        'base/hash.c',
        'base/map.c',
        'base/memory.c',
        'base/spelling.c',
        'change/hooks.c',
        'change/log.c',
        'change/net.c',
        'change/transaction.c',
        'digest.c',
        'error.c',
        'format/delta.c',
        'format/shared.c',
        'format/snapshot_load.c',
        'format/snapshot_save.c',
        'ops/cleanup.c',
        'ops/component.c',
        'ops/defer.c',
        'ops/definition.c',
        'ops/entity.c',
        'ops/property.c',
        'ops/read.c',
        'ops/relation.c',
        'query/parse.c',
        'query/query.c',
        'query/run.c',
        'storage/column.c',
        'storage/depth.c',
        'storage/edge_list.c',
        'storage/edge_values.c',
        'storage/entity_index.c',
        'storage/graph.c',
        'storage/id_space.c',
        'storage/property_store.c',
        'storage/registry.c',
        'storage/table.c',
        'storage/table_store.c',
        'storage/value.c',
        'validate.c',
        'world.c',
    ),
    c_args: strict_args,
    dependencies: [xxhash_dep, math_dep],
    include_directories: root_include,
    gnu_symbol_visibility: 'hidden',
)

ecs_dep = declare_dependency(
    link_with: ecs_static,
    dependencies: math_dep,
    include_directories: root_include,
)

# Other programs link this, which exports only what ecs.h declares.
shared_library('ecs', link_whole: ecs_static, soversion: 0, install: true)
install_headers('ecs.h')
