-- A small but whole game, for the memory that a room's script takes.
room.options { max_seats = 8, seat_grace = 30 }
room.defaults { damage = 10, reach = 40, wave = 0, scores = {} }

room.component("Position", { x = "f32", y = "f32" })
room.component("Velocity", { x = "f32", y = "f32" })
room.component("Health", { hp = "i32", max = "i32" })
room.component("Item", { kind = "string", count = "u16" })
room.component("Player", { name = "string" })
room.component("Monster")
room.component("InCombat")
room.relation("Targeting", { exclusive = true })

room.view("nearby", "Position, ?Health, ?Player, distance(Position, Position($me)) < 200")
room.view("inventory", "Item, ChildOf($me)")

local function anywhere()
  return { x = room.random() * 1000, y = room.random() * 1000 }
end

local function send_wave()
  room.context.wave = room.context.wave + 1
  for _ = 1, 4 + room.context.wave do
    room.spawn { Monster = true, Position = anywhere(), Health = { hp = 30, max = 30 } }
  end
  room.emit("wave", { number = room.context.wave })
  room.after(60, "wave")
end

room.on_create(send_wave)
room.timer("wave", send_wave)

room.on_join(function(seat, subject)
  room.set(seat, {
    Player = { name = subject },
    Position = anywhere(),
    Velocity = {},
    Health = { hp = 100, max = 100 },
  })
  room.spawn { Item = { kind = "potion", count = 3 }, ChildOf = seat }
end)

room.on_disconnect(function(seat) room.set(seat, "Velocity", { x = 0, y = 0 }) end)
room.on_leave(function(_, subject) room.context.scores[subject] = nil end)

room.action("steer", { x = "f32", y = "f32" }, function(seat, args)
  local scale = 60 / math.max(1, math.sqrt(args.x ^ 2 + args.y ^ 2))
  room.set(seat, "Velocity", { x = args.x * scale, y = args.y * scale })
end)

room.action("attack", { target = "entity" }, function(seat, args)
  if not room.has(args.target, "Monster") then room.refuse("that is no monster") end
  room.relate(seat, "Targeting", args.target)
  room.set(seat, "InCombat")
end)

room.action("drink", { item = "entity" }, function(seat, args)
  if not room.has(args.item, "ChildOf", seat) then room.refuse("that is not yours") end
  local item, health = room.get(args.item, "Item"), room.get(seat, "Health")
  health.hp = health.max
  item.count = item.count - 1
  if item.count == 0 then room.delete(args.item) end
end)

room.system("move", {
  query = "Position, Velocity",
  set = {
    ["Position.x"] = "clamp(Position.x + Velocity.x * dt, 0, 1000)",
    ["Position.y"] = "clamp(Position.y + Velocity.y * dt, 0, 1000)",
  },
})

room.every("hunt", 0.5, function()
  for monster in room.each("Monster, !Targeting") do
    local prey = room.first("Player, Position", { me = monster },
      { order_by = "distance(Position, Position($me))" })
    if prey then room.relate(monster, "Targeting", prey) end
  end
end)

room.system("fight", function()
  for fighter, position in room.each("Position, Targeting") do
    local victim = room.target(fighter, "Targeting")
    local there, health = room.get(victim, "Position"), room.get(victim, "Health")
    if (there.x - position.x) ^ 2 + (there.y - position.y) ^ 2 < room.context.reach ^ 2 then
      health.hp = health.hp - room.context.damage
    end
  end
end)

room.on_set("Health", function(entity, health)
  if health.hp > 0 then return end
  if room.has(entity, "Player") then
    room.set(entity, { Position = anywhere(), Health = { hp = health.max } })
  else
    room.delete(entity)
  end
end)

room.on_target_removed("Targeting", function(fighter)
  local player = room.get(fighter, "Player")
  if not player then return end
  room.remove(fighter, "InCombat")
  room.context.scores[player.name] = (room.context.scores[player.name] or 0) + 1
end)
