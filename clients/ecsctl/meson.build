ecsctl = executable(
    'ecsctl',
    files(
        'command.c',
        'convert.c',
        'dial.c',
        'help.c',
        'main.c',
        'options.c',
        'output.c',
        'params.c',
        'session.c',
        'terminal.c',
        'types.c',
    ),
    c_args: strict_args,
    dependencies: protocol_dep,
    install: true,
)
