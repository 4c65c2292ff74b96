require("kit")
room.timer("never", error)

local types = { small = "u8", text = "string?", any = "json?", whom = "entity?" }

room.action("echo", types, function(seat, args) return { seat = seat, args = args } end)
room.action("nothing", nil, function() end)
room.action("empties", function() return { list = room.array(), table = {}, no = false } end)

local function do_everything()
  room.spawn { Goblin = true }
  room.context.score = 1
  room.context.kept.inner = 1
  room.emit("done")
  room.after(0, "never")
  room.options { locked = true }
  room.component("Novel")
end

room.defaults { kept = {} }
room.action("raise", function() do_everything() error("boom") end)
room.action("refuse", function() do_everything() room.refuse("not your turn") end)
room.action("return badly", function() do_everything() return print end)
room.action("lend badly", function() do_everything() room.context.kept.f = print return 1 end)
room.action("refuse under pcall", function()
  do_everything()
  pcall(function()
    local _ <close> = setmetatable({}, { __close = function() room.spawn() end })
    xpcall(room.refuse, print, "not your turn")
  end)
end)

room.action("raise a table", function() error {} end)
room.action("raise bytes", function() error("caf\xe9 \27[2J\n" .. ("é"):rep(2000)) end)
room.action("spawn", function() return room.spawn() end)
room.action("read", function() return room.context.kept end)
room.action("append", function() table.insert(room.context.list, 3) end)
room.action("print", function() print("one\ntwo", 3, nil) end)

local calls = 0
room.action("count", function() calls = calls + 1 end)
room.system("refuser", function() if room.context.refuses then room.refuse("whom?") end end)

room.action("patch", function() math.calls = 1 end) -- luacheck: ignore
room.action("colon", function() room:spawn { Goblin = true } end)
room.action("method", function() ("text"):rep() end)
room.action("closure", function() room.after(1, function() end) end)
