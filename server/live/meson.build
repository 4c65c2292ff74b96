server_sources += files(
    'channel.c',
    'followed_view.c',
    'observer.c',
    'subscriber.c',
    'subscription.c',
)
