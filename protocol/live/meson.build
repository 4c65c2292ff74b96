# Rows and deltas, as subscribers are sent them.
protocol_live_sources = files(
    'change.c',
    'delta.c',
    'feed.c',
    'pack.c',
    'patch.c',
    'patch_write.c',
    'types.c',
    'unpack.c',
)
