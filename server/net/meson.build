server_sources += files(
    'connection.c',
    'inbox.c',
    'listener.c',
    'outbox.c',
    'session.c',
)
