-- Room scripts have one global, of which only the context can be assigned to.
std = "lua54"
max_line_length = 100
read_globals = {
    room = {
        other_fields = true,
        fields = { context = { read_only = false, other_fields = true } },
    },
}
