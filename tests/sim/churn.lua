-- A world whose every frame depends on the order of iteration, and which keeps emptying tables,
-- making new ones, reusing handles and reordering edges.
room.options { tick_rate = 10, empty_ttl = 0.001 }
room.defaults {
  size = 30,
  trail = 0,
  sim_samples = { "things=count() of Thing", "trail=context.trail" },
}

local tags = { "A", "B", "C", "D" }
for _, tag in ipairs(tags) do room.component(tag) end
room.component("Thing", { heat = "f32" })
room.relation("Likes", { fields = { amount = "i32" } })
room.relation("Near", { symmetric = true })
room.relation("Paired", { symmetric = true, exclusive = true })
room.relation("Owns", { inverse = "OwnedBy", exclusive = true })

local function note(number)
  room.context.trail = (room.context.trail * 31 + number % 1000) % 1000003
end

local function pick(list) return list[math.random(#list)] end

room.system("churn", function()
  for _ = room.count("Thing"), room.context.size do
    room.spawn { Thing = {}, [pick(tags)] = true }
  end
  local things = room.find("Thing")
  room.set(pick(things), pick(tags))
  room.remove(pick(things), pick(tags), pick(tags))
  room.relate(pick(things), "Likes", pick(things), { amount = math.random(9) })
  for _, relation in ipairs { "Near", "Paired", "Owns" } do
    room.relate(pick(things), relation, pick(things))
    room.relate(pick(things), relation, pick(things))
    room.unrelate(pick(things), relation, "*")
  end
  room.relate(room.spawn { Thing = {} }, "ChildOf", pick(things))
  for _ = 1, 6 do room.relate(things[math.random(3)], "Likes", pick(things)) end
  room.unrelate(things[math.random(12)], "Likes", "*")
  room.after(math.random(), "delete", pick(things))
end)

room.system("warm", { query = "Thing", set = { ["Thing.heat"] = "Thing.heat * 0.9 + random()" } })

room.system("look", function()
  local queries = {
    "A, !B", "A || D", "Likes($x), C($x)", "ChildOf+($x), D($x)", "OwnedBy", "Owns -> (A)",
    "Near", "Paired", "Near($x), Paired($x, *)", "Likes", "Likes(*, $this)",
  }
  for _, query in ipairs(queries) do
    for thing in room.each(query) do note(thing) end
  end
  local some = pick(room.find("Thing"))
  for _, other in ipairs(room.sources(some, "Likes")) do note(other) end
  for _, other in ipairs(room.targets(some, "Near")) do note(other) end
  for key in pairs { north = 1, south = 2, east = 3, up = 4 } do note(#key) end
end)

room.timer("delete", function(thing)
  if room.alive(thing) then note(room.delete(thing) + math.random(100)) end
end)

room.on_remove("Thing", note)
room.on_remove("Paired", note)
room.on_set("Likes", note)
room.on_target_removed("Near", note)
