server_sources += files(
    'allowance.c',
    'base64.c',
    'grant.c',
    'jwt.c',
    'token.c',
)
