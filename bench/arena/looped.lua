-- The arena, with its creatures moved by a plain Lua loop.
local MAP_SIZE = require("rules").MAP_SIZE

room.system("move", function(dt)
  for _, position, velocity in room.each("Position, Velocity") do
    local x, y = position.x + velocity.x * dt, position.y + velocity.y * dt
    if x < 0 or x > MAP_SIZE then
      velocity.x = -velocity.x
      x = position.x + velocity.x * dt
    end
    if y < 0 or y > MAP_SIZE then
      velocity.y = -velocity.y
      y = position.y + velocity.y * dt
    end
    position.x, position.y = x, y
  end
end)
