cjson_dep = dependency('libcjson')
crypto_dep = dependency('libcrypto')
dragonbox_dep = dependency('dragonbox', modules: 'dragonbox::dragonbox', include_type: 'system')
unistring_dep = cc.find_library('unistring')

subdir('live')

protocol_static = static_library(
    'protocol',
    files(
        'budget.c',
        'call.c',
        'context.c',
        'discover.c',
        'dispatch.c',
        'edge_hints.c',
        'emit.c',
        'endpoint.c',
        'error.c',
        'event.c',
        'failures.c',
        'float_batch.c',
        'json_build.c',
        'json_inspect.c',
        'json_read.c',
        'json_write.c',
        'message.c',
        'method.c',
        'methods/component.c',
        'methods/context.c',
        'methods/definition.c',
        'methods/delete.c',
        'methods/discover.c',
        'methods/game.c',
        'methods/history.c',
        'methods/push.c',
        'methods/read.c',
        'methods/relation.c',
        'methods/room.c',
        'methods/session.c',
        'methods/spawn.c',
        'methods/transaction.c',
        'methods/transfer.c',
        'methods/update.c',
        'methods/view.c',
        'number_text.c',
        'original.c',
        'page.c',
        'permission.c',
        'query.c',
        'reply.c',
        'row.c',
        'row_block.c',
        'seed.c',
        'shortest.cpp',
        'systems.c',
        'value.c',
        'views.c',
    ),
    protocol_live_sources,
    c_args: strict_args,
    gnu_symbol_visibility: 'hidden',
    dependencies: [ecs_dep, cjson_dep, crypto_dep, dragonbox_dep, unistring_dep],
)

protocol_dep = declare_dependency(
    link_with: protocol_static,
    dependencies: [ecs_dep, cjson_dep, unistring_dep],
)
