# Rows and deltas, as subscribers are sent them.
protocol_live_sources = files(
    'change.c',
    'delta.c',
    'feed.c',
    'pack.c',
    'patch.c',
    'types.c',
    'unpack.c',
)
