local check = require("check")
local equal, fails = check.equal, check.fails
require("kit")
room.component("All", {
  bool = "bool", i8 = "i8", i16 = "i16", i32 = "i32", i64 = "i64", u8 = "u8", u16 = "u16",
  u32 = "u32", f32 = "f32", f64 = "f64", string = "string", json = "json",
})

---@return table
local function stored() return room.command("context.get").values end

room.action("every type goes there and back", function()
  local all = room.get(room.spawn { All = true }, "All")
  local given = {
    bool = true, i8 = -128, i16 = 32767, i32 = -2147483648, i64 = (1 << 53) - 1, u8 = 255,
    u16 = 65535, u32 = 4294967295, f32 = 0.5, f64 = 0.1, string = "Ünal", json = { 1, { a = "b" } },
  }
  equal({ all.bool, all.i8, all.f32, all.string, all.json }, { false, 0, 0.0, "" })
  for field, value in pairs(given) do all[field] = value end
  local read = {}
  for field, value in pairs(all) do read[field] = value end
  equal(read, given)
end)

room.action("a name is not cut short at a zero byte", function()
  local bob = room.spawn { name = "bob", Health = { hp = 5 } }
  local health = room.get(bob, "Health")
  fails("zero byte", function() return health["hp\0x"] end)
  fails("zero byte", function() health["hp\0x"] = 1 end)
  fails("zero byte", function() room.lookup("bob\0x") end)
  fails("zero byte", function() room.get(bob, "Health\0x") end)
  fails("zero byte", function() return room["dt\0x"] end)
end)

room.action("a bad write is an error at its line", function()
  local bob = room.spawn { Health = { hp = 5 }, All = true, Position = true }
  local health, all = room.get(bob, "Health"), room.get(bob, "All")
  local position = room.get(bob, "Position")
  fails('did you mean "hp"', function() return health.hpp end)
  fails('did you mean "hp"', function() health.hpp = 1 end)
  fails("Health", function() return health[{}] end)
  for _, bad in ipairs { 1.5, 1 << 31, "5", true, {} } do
    fails("Health.hp", function() health.hp = bad end)
  end
  fails("Health.hp", function() health.hp = nil end)
  fails("NaN", function() position.x = 0 / 0 end)
  fails("Position.x", function() position.x = 1e39 end)
  fails("All.i64", function() all.i64 = 1 << 53 end)
  fails("All.string", function() all.string = 5 end)
  fails("All.bool", function() all.bool = 1 end)
  health.hp = health.hp + 1.0
  equal(health.hp, 6)
end)

room.action("a live value follows its entity", function()
  local bob = room.spawn { Position = { x = 1 }, Label = { text = "a" } }
  local position, label = room.get(bob, "Position"), room.get(bob, "Label")
  room.set(bob, { Goblin = true, Position = { y = 2 } })
  for _ = 1, 1000 do room.spawn { Position = position, Label = label, Goblin = true } end
  label.size = 3
  equal({ position.x, position.y, label.text, label.size }, { 1.0, 2.0, "a", 3 })
  equal(room.count("Position.y == 2"), 1001)
  room.remove(bob, "Position")
  fails("no longer has this Position", function() return position.x end)
  room.delete(bob)
  room.spawn { Label = true }
  fails("is not alive", function() label.text = "b" end)
end)

room.action("an edge is a live value too", function()
  local ann, bob = room.spawn(), room.spawn()
  room.relate(bob, "Likes", ann, { amount = 1 })
  local edge = room.get(bob, "Likes", ann)
  edge.amount = edge.amount + 1
  room.get(ann, "LikedBy", bob).amount = edge.amount * 10
  room.relate(ann, "Likes", bob, edge)
  equal(room.get(ann, "Likes", bob).amount, 20)
  room.unrelate(bob, "Likes", ann)
  fails("no longer has this Likes", function() edge.amount = 1 end)
end)

room.action("the context holds any JSON", function()
  room.context.a, room.context.b, room.context.c = 1, 2.5, { x = { true, "y" } }
  room.context.big = math.maxinteger
  equal({ room.context.a, room.context.b, room.context.big }, { 1, 2.5, math.maxinteger })
  room.context.big = nil
  local listed = {}
  for key, value in pairs(room.context) do listed[key] = value end
  equal(listed, { a = 1, b = 2.5, c = { x = { true, "y" } } })
  equal(stored(), listed)
  fails("strings, not numbers", function() room.context[1] = 1 end)
  fails("a function cannot", function() room.context.f = print end)
end)

room.action("a table of the context is changed in place", function()
  local scores = { red = 0 }
  room.context.scores = scores
  scores.red = 1
  room.context.scores.blue = 2
  assert(room.context.scores == scores)
  room.spawn { Health = { hp = 2 } }
  equal(room.count("Health.hp == context.scores.blue"), 1)
  equal(stored().scores, { red = 1, blue = 2 })
  room.context.scores = 5
  scores.red = 9
  equal(stored().scores, 5)
end)

room.action("a table of a field is changed in place", function()
  local bob = room.spawn { Bag = { items = room.array() } }
  local bag = room.get(bob, "Bag")
  table.insert(bag.items, "axe")
  table.insert(room.get(bob, "Bag").items, "rope")
  bag.size = 2
  local twin = room.spawn { Bag = bag }
  equal(room.get(twin, "Bag").items, { "axe", "rope" })
  bag.items[3] = bag
  equal(room.command("get", { entity = bob }).components.Bag.items[3].size, 2)
  bag.items[1] = "lost"
  room.delete(bob)
end)

room.action("a write outlasts an earlier change in place", function()
  local ann = room.spawn()
  local bob = room.spawn { Bag = { items = {} }, Likes = { target = ann, data = { memo = {} } } }
  room.get(bob, "Bag").items.axe = 1
  room.get(bob, "Likes", ann).memo.met = true
  room.set(bob, "Bag", { size = 1 })
  equal(room.get(bob, "Bag").items, { axe = 1 })
  room.set(bob, "Bag", { items = {} })
  room.relate(bob, "Likes", ann, { memo = {} })
  equal({ room.get(bob, "Bag").items, room.get(bob, "Likes", ann).memo }, { {}, {} })
end)

room.action("live values agree with a model through any mix of writes", function()
  ---@type { entity: integer, position: any, x: number }[]
  local model = {}
  room.spawn { name = "anchor" }
  local moves = {
    function(it, x) it.position.x, it.x = x, x end,
    function(it) it.position.x, it.x = it.position.x + 1, it.x + 1 end,
    function(it, x) room.set(it.entity, "Position", { x = x }) it.x = x end,
    function(it) room.set(it.entity, "Goblin") end,
    function(it) room.remove(it.entity, "Goblin") end,
    function(it) room.relate(it.entity, "Likes", "anchor") end,
    function(it) pcall(room.set, it.entity, { Position = { x = -1 }, Health = { hp = 0.5 } }) end,
    function(it) pcall(function() it.position.x = "bad" end) end,
    function() room.after(1, "unheard") end,
    function()
      room.update("Position", { ["Position.x"] = "Position.x + 1" })
      for _, other in ipairs(model) do other.x = other.x + 1 end
    end,
    function(it)
      room.delete(it.entity)
      it.entity = room.spawn { Position = { x = it.x } }
      it.position = room.get(it.entity, "Position")
    end,
  }
  for i = 1, 6 do
    local entity = room.spawn { Position = true }
    model[i] = { entity = entity, position = room.get(entity, "Position"), x = 0.0 }
  end
  for _ = 1, 3000 do
    moves[math.random(#moves)](model[math.random(#model)], math.random(1000) + 0.0)
    local it = model[math.random(#model)]
    assert(it.position.x == it.x)
  end
  for _, it in ipairs(model) do
    assert(room.command("get", { entity = it.entity }).components.Position.x == it.x)
  end
end)
room.timer("unheard", error)

room.action("a key means the field of that name, whatever had its address or its place", function()
  local values = {}
  for i = 1, 20 do -- more than are remembered at once, each with its `shared` in another place
    room.component("Wide" .. i, { shared = "i32", [(i % 2 == 0 and "a" or "z") .. i] = "i32" })
    values[i] = room.get(room.spawn { ["Wide" .. i] = { shared = i } }, "Wide" .. i)
  end
  for _ = 1, 3 do
    for i, value in ipairs(values) do
      local own = (i % 2 == 0 and "a" or "z") .. i
      value[own] = value[own] + 1
      equal(value.shared, i)
      fails("has no field", function() return value[#own] end)
      local _ = ("x"):rep(100000)
    end
  end
  equal({ values[1].z1, values[20].a20 }, { 3, 3 })

  local entity = room.spawn { Wide1 = true }
  equal(room.get(entity, "Wide1").shared, 0)
  room.command("component.delete", { name = "Wide1" })
  room.component("Wide1", { other = "i32" })
  room.set(entity, "Wide1")
  fails("has no field", function() return room.get(entity, "Wide1").shared end)
end)
