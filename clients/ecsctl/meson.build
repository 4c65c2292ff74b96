ecsctl_archive_sources = []
ecsctl_archive_deps = []
ecsctl_args = []
if import('fs').is_file('archive/meson.build')
    subdir('archive')
    ecsctl_args += '-DECSCTL_HAS_ARCHIVE'
endif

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
    ecsctl_archive_sources,
    c_args: strict_args + ecsctl_args,
    dependencies: [protocol_dep, ecsctl_archive_deps],
    install: true,
)
