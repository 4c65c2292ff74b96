server_sources = files(
    'config.c',
    'data_directory.c',
    'log.c',
    'loop/errand.c',
    'loop/mailbox.c',
    'loop/worker.c',
    'main.c',
    'methods/methods.c',
    'methods/push.c',
    'methods/rooms.c',
    'methods/session.c',
    'methods/snapshots.c',
    'methods/time.c',
    'room/directory.c',
    'room/options.c',
    'room/recovery.c',
    'room/room.c',
    'room/shared_space.c',
    'room/snapshots.c',
    'room/tick.c',
    'server.c',
    'store/database.c',
    'store/database_read.c',
    'store/journal.c',
    'store/statement.c',
    'store/store.c',
)
server_deps = [
    protocol_dep,
    dependency('libuv', version: '>=1.44'),
    dependency('sqlite3'),
    dependency('libcrypto'),
    dependency('threads'),
]

subdir('access')
subdir('live')
subdir('net')

ecsd = executable(
    'ecsd',
    server_sources,
    c_args: strict_args,
    dependencies: server_deps,
    install: true,
)
