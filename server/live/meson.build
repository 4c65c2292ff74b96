server_sources += files(
    'observer.c',
    'subscription.c',
)
