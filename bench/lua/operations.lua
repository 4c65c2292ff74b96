-- Most of these actions repeat one operation for the entities 1 to `count`, and give a checksum.
room.component("Position", { x = "f32", y = "f32" })
room.component("Health", { hp = "i32" })
room.component("Shield", { hp = "i32" })
room.relation("Likes")

local function repeated(name, operation)
  room.action(name, { count = "u32" }, function(_, args)
    local count, sum = args.count, 0
    for entity = 1, count do
      sum = sum + operation(entity, count)
    end
    return sum
  end)
end

repeated("spawn", function(number)
  return room.spawn { Position = { x = number }, Health = { hp = 100 } } == number and 1 or 0
end)

-- Every fourth entity is liked by four.
repeated("relate", function(entity, count)
  room.relate(entity, "Likes", entity * 7919 % count // 4 * 4 + 1)
  return 1
end)

repeated("get", function(entity)
  return room.get(entity, "Position").x == entity and 1 or 0
end)

repeated("query", function(entity)
  return #room.find("Likes($idol), Health.hp > 0", { idol = (entity - 1) // 4 * 4 + 1 }) // 4
end)

repeated("delete", function(entity) return room.delete(entity) end)

-- These two differ only in that Shield has a hook.
for name, component in pairs { set = "Health", set_hooked = "Shield" } do
  repeated(name, function(entity)
    room.set(entity, component, { hp = 50 })
    return 1
  end)
end

-- The count is only a checksum, so it need not be stored.
local heard = { count = 0 }
room.on_set("Shield", function(_, shield)
  if shield.hp == 50 then heard.count = heard.count + 1 end
end)
room.action("heard", function() return heard.count end)

room.action("nudge", { entity = "entity", dy = "f32" }, function(_, args)
  local position = room.get(args.entity, "Position")
  position.y = position.y + args.dy
end)
