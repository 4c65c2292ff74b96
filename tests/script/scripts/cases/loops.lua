local check = require("check")
local equal, fails = check.equal, check.fails
require("kit")

--- Entities 1 to `count`, each with its number as its hp.
---@param count integer
local function populate(count)
  for hp = 1, count do room.spawn { Health = { hp = hp }, Goblin = true } end
end

room.action("each gives a value for each bare component with fields", function()
  local cave = room.spawn()
  room.spawn { Goblin = true, Health = { hp = 3 }, Position = { x = 4 }, ChildOf = cave }
  local step = room.each("Goblin, Position, ChildOf, ?Label, !Bag, Health.hp > 0, ?Health")
  local row = table.pack(step())
  equal({ row.n, row[1], row[2].x, row[3], row[4].hp }, { 4, 2, 4.0, nil, 3 })
  equal({ step() }, {})
end)

room.action("queries take args and options", function()
  populate(5)
  local options = { order_by = "Health.hp desc", offset = 1, limit = 2 }
  equal(room.find("Health.hp > $n", { n = 1 }, options), { 4, 3 })
  equal(room.first("Health", nil, options), 4)
  equal({ room.first("Label"), room.first("Health", nil, { limit = 0 }) }, {})
  equal({ room.count("Health"), room.count("Health", {}, { limit = 2 }) }, { 5, 2 })
  equal(room.select("Health", { "$this", "Health.hp / 2" }, nil, options), { { 4, 2 }, { 3, 1.5 } })
  equal(room.value("Health.hp < $n", "avg(Health.hp)", { n = 3 }), 1.5)
  equal(room.value("Label", "Label.text"), nil)
  fails('did you mean "Health"', function() room.each("Helth") end)
  fails('did you mean "limit"', function() room.find("Health", nil, { limt = 1 }) end)
  fails("$n", function() room.count("Health.hp > $n") end)
  fails("query", function() room.first() end)
  fails("an expression", function() room.select("Health") end)
end)

room.action("options may stand among the args", function()
  populate(5)
  equal(room.first("Health", { order_by = "Health.hp desc" }), 5)
  equal(room.find("Health.hp > $n", { n = 1, order_by = "-Health.hp", offset = 1, limit = 2 }),
    { 4, 3 })
  equal(room.value("Health", "Health.hp * $n", { n = 2, order_by = { "Health.hp desc" } }), 10)
  equal(room.count("Health.hp < $limited", { limited = 5, limit = 2 }), 2)
  fails("is not used", function() room.find("Health", { limit = 1 }, {}) end)
end)

room.action("a variable may have the name of an option", function()
  populate(5)
  equal(room.count("Health.hp > $limit", { limit = 1 }), 4)
  equal(room.value("Health", "sum(Health.hp) + $offset", { offset = 1 }), 16)
  equal(room.first("Health", { offset = 3, order_by = { "abs(Health.hp - $offset)" } }), 3)
  equal(room.count("Health.hp > $limit", { limit = 1 }, { limit = 2 }), 2)
end)

room.action("a loop gives what it selects, once for each binding", function()
  populate(4)
  for _, edge in ipairs { { 1, 2 }, { 1, 3 }, { 2, 4 } } do
    room.relate(edge[1], "Likes", edge[2])
  end
  room.relate(2, "Targeting", 1)
  local seen = {}
  local options = { select = { "$friend", "target(Targeting)" }, order_by = "$friend" }
  for entity, health, friend, victim in room.each("Likes($friend), Health", options) do
    seen[#seen + 1] = { entity, health.hp, friend, victim }
  end
  equal(seen, { { 1, 1, 2 }, { 1, 1, 3 }, { 2, 2, 4, 1 } })
  options.offset, options.limit = 1, 1
  local step = room.each("Likes($friend)", nil, options)
  equal({ { step() }, { step() } }, { { 1, 3 }, {} })
  equal(room.count_sources(1, "LikedBy"), 2)
  equal({ room.count_sources(4, "Likes"), room.count_sources(99, "Likes") }, { 1, 0 })
end)

room.action("a loop passes over a selected entity that has died", function()
  populate(5)
  for hunter, prey in ipairs { 4, 4, 5 } do room.relate(hunter, "Targeting", prey) end
  local seen = {}
  for hunter, prey in room.each("Targeting($prey)", { select = "$prey", order_by = "$this" }) do
    seen[#seen + 1] = hunter
    room.delete(prey)
  end
  equal(seen, { 1, 3 })
end)

room.action("a loop selects any number of entities, and nothing else", function()
  populate(1)
  local many = {}
  for i = 1, 100 do many[i] = "$this" end
  equal(select("#", room.each("Health", { select = many })()), 102)
  fails("only entities", function() room.each("Health", { select = "Health.hp" }) end)
  fails("select[1]", function() room.each("Health", { select = "Helth.hp" }) end)
  fails("select", function() room.each("Health", { select = true }) end)
  fails("is for room.each", function() room.find("Health", { select = "$this" }) end)
end)

room.action("a loop passes over what its body has taken away", function()
  populate(6)
  room.relate(4, "ChildOf", 1)
  local seen = {}
  for entity, health in room.each("Health, Goblin", nil, { order_by = "Health.hp" }) do
    seen[#seen + 1] = health.hp
    if entity == 1 then
      room.delete(1)
      room.remove(2, "Health")
      room.remove(3, "Goblin")
      room.set(5, { Position = true, Health = { hp = 50 } })
    end
  end
  equal(seen, { 1, 50, 6 })
end)

room.action("a loop does not meet what its body spawns", function()
  populate(500)
  for entity in room.each("Goblin") do
    room.delete(entity)
    room.spawn { Goblin = true }
    room.spawn { Goblin = true }
  end
  equal(room.count("Goblin"), 1000)
end)

room.action("loops nest, and end in any way", function()
  populate(30)
  local function first_above(hp)
    for entity in room.each("Health.hp > $hp", { hp = hp }) do return entity end -- luacheck: ignore
  end
  local pairs_seen, sum = 0, 0
  for outer in room.each("Goblin") do
    for inner in room.each("Goblin") do
      if inner == outer then break end
      pairs_seen = pairs_seen + 1
    end
    pcall(function() for _ in room.each("Health") do error("out") end end)
    equal(first_above(outer - 1), outer)
    equal(#room.find("Goblin"), 30)
    sum = sum + outer
  end
  equal({ pairs_seen, sum }, { 435, 465 })
end)

room.action("loops can be stepped by hand, in turns", function()
  populate(3)
  local one = room.each("Goblin")
  equal(one(), 1)
  local other = room.each("Health.hp > 1")
  equal({ one(), one(), one() }, { 2, 3 })
  equal(room.find("Health.hp == 1"), { 1 })
  equal({ other(), (other()) }, { 2, 3 })
  local step, _, _, closer = room.each("Goblin")
  for _ in step, nil, nil, closer do break end -- luacheck: ignore
  fails("this loop is over", function() step() end)
end)

room.action("a loop outlasts the definition of its component", function()
  populate(3)
  local turns = 0
  for _, health in room.each("Health") do
    turns = turns + 1
    room.command("component.delete", { name = "Health" })
    fails("no longer has", function() return health.hp end)
  end
  equal(turns, 1)
end)

room.action("a loop agrees with a model while its body moves values about", function()
  populate(400)
  local model = {}
  for entity = 1, 400 do model[entity] = entity end
  local upsets = {
    function(other) room.set(other, "Position") end,
    function(other) room.remove(other, "Position") end,
    function(other)
      room.delete(other)
      model[other] = nil
    end,
    function() model[room.spawn { Health = { hp = 7 }, Goblin = true }] = 7 end,
  }
  local queries = { "Health, Goblin, ?Position", "Health, Health.hp % 3 != 1, ?Position" }
  for round = 1, 24 do
    local options = round % 3 == 0 and { order_by = "Health.hp desc" } or nil
    for entity, health, position in room.each(queries[round % 2 + 1], nil, options) do
      equal({ health.hp, position }, { model[entity], room.get(entity, "Position") })
      health.hp, model[entity] = health.hp + 1, model[entity] + 1
      local other = room.random(1, 400)
      if room.random(1, round * 4) == 1 and model[other] then upsets[room.random(1, 4)](other) end
    end
  end
  for entity, hp in pairs(model) do equal(room.get(entity, "Health").hp, hp) end
end)

room.action("the values of a loop stay right when they are kept", function()
  populate(200)
  local kept = {}
  for entity, health in room.each("Health") do
    kept[entity] = health
    health.hp = kept[entity // 2 + entity % 2].hp + 1
    fails("whole numbers", function() health.hp = 0.5 end)
    fails("cannot hold", function() health.hp = "1" end)
  end
  equal({ kept[1].hp, kept[2].hp, kept[128].hp, kept[200].hp }, { 2, 3, 9, 10 })
end)

room.action("a loop follows a wide entity that gains and loses components in place", function()
  populate(1)
  for i = 1, 80 do room.component("Part" .. i, { n = "i32" }) end
  for i = 1, 40 do room.set(1, "Part" .. i, { n = i }) end
  for entity, health, part in room.each("Health, Part40") do
    for i = 1, 39 do
      room.remove(entity, "Part" .. i)
      health.hp = health.hp + 1
      room.set(entity, "Part" .. 40 + i, { n = i })
      for _, same in room.each("Part40") do same.n = part.n + 1 end
    end
  end
  equal({ room.get(1, "Health").hp, room.get(1, "Part40").n }, { 40, 79 })
  equal(room.get(1, "Part79").n, 39)
end)

room.action("a loop keeps its writes around commands that are rolled back", function()
  populate(300)
  local good = { components = { Health = { hp = 1 }, Goblin = {} } }
  local bad = { components = { Health = { hp = "x" } } }
  for entity, health in room.each("Health") do
    health.hp = health.hp + 1
    if entity % 100 == 0 then
      fails("cannot hold", function() room.command("spawn", { entities = { good, bad } }) end)
    end
    health.hp = health.hp + 1
  end
  equal(room.count("Health"), 300)
  for entity = 1, 300 do equal(room.get(entity, "Health").hp, entity + 2) end
end)
