-- The arena, with its creatures moved by declared systems.
local rules = require("rules")

local LEAVES_MAP = "abs(Position.%s + Velocity.%s * dt - %d) > %d"
local half = rules.MAP_SIZE // 2

for _, axis in ipairs { "x", "y" } do
  room.system("bounce_" .. axis, {
    query = LEAVES_MAP:format(axis, axis, half, half),
    set = { ["Velocity." .. axis] = "-Velocity." .. axis },
  })
end

room.system("move", {
  query = "Position, Velocity",
  set = {
    ["Position.x"] = "Position.x + Velocity.x * dt",
    ["Position.y"] = "Position.y + Velocity.y * dt",
  },
})
