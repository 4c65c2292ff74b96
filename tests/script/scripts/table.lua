-- A room for players. context.refuses and context.fails name the event that should go wrong.
local note = require("check").note
require("kit")
room.options { max_seats = 3 }
room.view("mine", "Label, $this == $me")

for _, event in ipairs { "join", "disconnect", "reconnect", "leave" } do
  room["on_" .. event](function(seat, subject)
    note(event, subject, seat)
    room.set(seat, "Label", { text = subject .. " " .. event })
    if room.context.greets then room.emit("welcome", subject, seat) end
    if room.context.refuses == event then room.refuse("not you") end
    if room.context.fails == event then error("secret") end
    if room.context.locks == event then room.options { locked = true } end
  end)
end

room.action("whoami", function(seat) return seat end)
room.action("grow", function(seat)
  local label = room.get(seat, "Label")
  label.size = label.size + 1
  return label.size
end)
room.action("say", { to = "json?" }, function(_, args)
  if args.to then room.emit("whisper", "psst", args.to) else room.emit("shout", { loud = true }) end
end)
room.action("raise", function() room.emit("lost") room.get(1, "Labl") end)
room.action("refuse", function() room.refuse("not your turn") end)
room.action("spin", { forever = "bool" }, function(_, args) while args.forever do end end)
room.system("fragile", function() if room.context.fails == "system" then error("secret") end end)
