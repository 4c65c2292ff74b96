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
        'ask.c',
        'channel.c',
        'command.c',
        'convert.c',
        'dial.c',
        'help.c',
        'inspect/branches.c',
        'inspect/graph.c',
        'inspect/mirror.c',
        'inspect/top.c',
        'inspect/tree.c',
        'inspect/watch.c',
        'main.c',
        'method.c',
        'options.c',
        'output.c',
        'params.c',
        'scan.c',
        'session.c',
        'shell/complete.c',
        'shell/editor.c',
        'shell/line.c',
        'shell/recall.c',
        'shell/run.c',
        'shell/shell.c',
        'shell/vocabulary.c',
        'show/notice.c',
        'show/page.c',
        'show/past.c',
        'show/rows.c',
        'show/schema.c',
        'show/sheet.c',
        'show/show.c',
        'terminal.c',
        'token.c',
        'types.c',
    ),
    ecsctl_archive_sources,
    c_args: strict_args + ecsctl_args,
    dependencies: [protocol_dep, math_dep, dependency('libedit'), ecsctl_archive_deps],
    install: true,
)
