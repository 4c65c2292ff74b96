# Rows and deltas, as subscribers are sent them.
protocol_live_sources = []
