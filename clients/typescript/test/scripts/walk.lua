-- A room for the client's tests, in which players walk along a line.
room.options({ max_seats = 2 })
room.component("At", { x = "f32" })
room.view("all", "At")
room.view("mine", "At, $this == $me")

room.on_join(function(seat, subject)
    room.set(seat, { At = { x = 0 } })
    room.emit("welcome", subject, seat)
end)

room.action("move", { dx = "f32" }, function(seat, args)
    if args.dx > 10 then
        room.refuse("too far")
    end
    local at = room.get(seat, "At")
    at.x = at.x + args.dx
    return at.x
end)

room.action("greet", { target = "entity", note = "string?" }, function() end)
room.action("wait", function() end)
room.action('odd "*/ name', { ["a-b"] = "bool?" }, function() end)
