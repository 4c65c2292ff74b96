server_sources += files(
    'check.c',
    'findings.c',
    'rescue.c',
    'salvage.c',
    'verify.c',
)
