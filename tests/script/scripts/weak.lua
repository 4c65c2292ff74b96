-- Metatables that are given __mode or __gc once they are in use.
local class = {}
local cache = setmetatable({}, class)
local many = {}

local function make_garbage()
  for _ = 1, 100 do local _ = ("x"):rep(100000) end
end

room.action("kept", function()
  room.spawn()
  class.__mode = "v"
  cache[1] = {}
end)

room.action("raw", function() rawset(class, "__mode", "k") end)

room.action("gone by the end", function()
  local function is_cleared()
    local passing = setmetatable({ {} }, {})
    getmetatable(passing).__mode = "v"
    make_garbage()
    return passing[1] == nil
  end
  local result = is_cleared()
  make_garbage()
  return result
end)

room.action("among many", function()
  for i = 1, 1000 do many[i] = setmetatable({ {} }, {}) end
  getmetatable(many[500]).__mode = "v"
  while many[500][1] do local _ = {} end
end)

room.action("finaliser", function()
  getmetatable(setmetatable({}, {})).__gc = function() room.spawn() end
  make_garbage()
  return room.count("")
end)

room.action("fine", function()
  make_garbage()
  return cache[1] and room.count("")
end)
