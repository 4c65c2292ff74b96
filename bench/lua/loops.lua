-- One system, which runs the loop that the context names.
room.component("Position", { x = "f32", y = "f32" })
room.component("Velocity", { x = "f32", y = "f32" })

local loops = {}

function loops.drift(k)
  for _, p in room.each("Position") do
    p.x = p.x + k
    p.y = p.y + k
  end
end

function loops.integrate(dt)
  for _, p, v in room.each("Position, Velocity") do
    p.x = p.x + v.x * dt
    p.y = p.y + v.y * dt
  end
end

-- Makes a table for each entity, to show that garbage would be noticed.
function loops.litter(k)
  for _, p in room.each("Position") do
    local moved = { x = p.x + k, y = p.y + k }
    p.x, p.y = moved.x, moved.y
  end
end

room.system("move", function(dt) loops[room.context.loop](dt) end)

-- The collector rests until the heap has doubled, so with this in it garbage piles up in sight.
local ballast = {}
room.action("take_ballast", { bytes = "u32" }, function(_, args)
  ballast[#ballast + 1] = string.rep("x", args.bytes)
  return #ballast
end)
