local note = require("check").note
require("kit")

room.timer("ring", function(data) note("ring", room.frame, data and data.text) end)
room.timer("again", function(left)
  note("again", room.frame)
  if left > 0 then room.after(0, "again", left - 1) end
end)
room.timer("broken", function() note("broken") error("no spring") end)
room.timer("cancel", room.cancel)

local types = { seconds = "f64", timer = "string", data = "json?", refuses = "bool?" }
room.action("after", types, function(_, args)
  local id = room.after(args.seconds, args.timer, args.data)
  if args.refuses then room.refuse("not now") end
  return id
end)
room.action("cancel", { id = "i64", refuses = "bool?" }, function(_, args)
  room.cancel(args.id)
  if args.refuses then room.refuse("not now") end
end)
