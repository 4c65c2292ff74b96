server_sources += files(
    'carry_over.c',
    'channel.c',
    'followed_view.c',
    'observer.c',
    'subscriber.c',
    'subscription.c',
)
