server_sources += files(
    'token.c',
)
