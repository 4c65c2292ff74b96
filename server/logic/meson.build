server_sources += files(
    'actions.c',
    'command.c',
    'declare.c',
    'hooks.c',
    'invoke.c',
    'lua/api.c',
    'lua/blame.c',
    'lua/convert.c',
    'lua/declarations.c',
    'lua/guards.c',
    'lua/interpreter.c',
    'lua/loan.c',
    'lua/loops.c',
    'lua/lua_script.c',
    'lua/metatables.c',
    'lua/order.c',
    'lua/pattern.c',
    'lua/proxy.c',
    'lua/queries.c',
    'lua/query_params.c',
    'lua/reads.c',
    'lua/sandbox.c',
    'lua/spares.c',
    'lua/unsaved.c',
    'lua/writes.c',
    'module.c',
    'options.c',
    'script.c',
    'source.c',
    'stage.c',
    'timers.c',
)
server_deps += [dependency('lua5.4', 'lua-5.4', 'lua54'), dependency('dl')]

# A module includes <ecsd_module.h>, and finds every function that it calls in the daemon.
module_dep = declare_dependency(include_directories: include_directories('.', '../../ecs'))
install_headers('ecsd_module.h')
