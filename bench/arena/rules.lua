-- The arena of rules.mjs, for ecsd, all but the creatures' movement.
local MAP_SIZE, SPEED, SIGHT, ITEMS = 1000, 40, 178, 5
local MODULUS, MULTIPLIER = 2147483647, 48271

room.options { max_seats = 8 }

room.component("Position", { x = "f32", y = "f32" })
room.component("Velocity", { x = "f32", y = "f32" })
room.component("Health", { hp = "u16" })
room.component("Item", { kind = "string", count = "u16" })
room.component("Player")

room.view("everything", "Position, Health")
-- These two are faster than one view with `||`.
room.view("nearby", "Position, Health, !Player, distance(Position, Position($me)) < " .. SIGHT)
room.view("players", "Position, Health, has(Player)")
room.view("inventory", "Item, has(ChildOf($me))")

room.on_create(function()
  local state = room.context.seed
  local function draw()
    state = state * MULTIPLIER % MODULUS
    return state / MODULUS
  end

  for number = 1, room.context.creatures do
    local x, y, dx, dy = draw() * MAP_SIZE, draw() * MAP_SIZE, draw() - 0.5, draw() - 0.5
    local scale = SPEED / math.sqrt(dx * dx + dy * dy)
    room.spawn {
      Position = { x = x, y = y },
      Health = { hp = 100 },
      Velocity = number <= room.context.movers and { x = dx * scale, y = dy * scale },
    }
  end
end)

room.on_join(function(seat, subject)
  local offset = 50 * tonumber(subject)
  room.set(seat, {
    Player = {},
    Position = { x = 300 + offset, y = 650 - offset },
    Health = { hp = 100 },
  })
  for _ = 1, ITEMS do
    room.spawn { Item = { kind = "potion", count = 1 }, ChildOf = seat }
  end
end)

local function limit(step)
  return math.max(-1, math.min(1, step))
end

room.action("move", { dx = "f32", dy = "f32" }, function(seat, args)
  local position = room.get(seat, "Position")
  position.x = position.x + limit(args.dx)
  position.y = position.y + limit(args.dy)
end)

return { MAP_SIZE = MAP_SIZE }
