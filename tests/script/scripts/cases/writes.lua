local check = require("check")
local equal, fails = check.equal, check.fails
require("kit")

room.action("spawn takes every sort of part", function()
  local cave, ann, eve = room.spawn { name = "cave" }, room.spawn(), room.spawn {}
  local bob = room.spawn {
    name = "bob", Position = { x = 1 }, Goblin = true, Health = false, Label = {}, ChildOf = cave,
    Likes = { ann, { target = eve, data = { amount = 5 } } }, Targeting = false, Guards = {},
  }
  equal(bob, 4)
  equal(room.command("get", { entity = "bob" }).components,
    { Position = { x = 1, y = 0 }, Goblin = {}, Label = { text = "", size = 0 } })
  equal(room.target(bob, "ChildOf"), cave)
  equal(room.targets(bob, "Likes"), { ann, eve })
  equal(room.get(bob, "Likes", eve).amount, 5)
  equal(room.target(room.spawn { ChildOf = "cave" }, "ChildOf"), cave)
  local fan = room.spawn { Likes = { target = ann, data = { amount = 2 } } }
  equal(room.get(fan, "Likes", ann).amount, 2)
end)

room.action("spawn copies an entity as the handler has left it", function()
  local ann = room.spawn()
  local base = room.spawn { name = "base", Goblin = true, Bag = { items = { 1 } }, Likes = ann }
  room.get(base, "Bag").items[2] = 2
  local copy = room.spawn { from = "base", without = { "Goblin" }, Bag = { size = 3 } }
  equal(room.command("get", { entity = copy }).components, { Bag = { items = { 1, 2 }, size = 3 } })
  equal(room.targets(copy, "Likes"), { ann })
  equal(room.has(room.spawn { from = base, without = {} }, "Goblin"), true)
  fails("not alive", function() room.spawn { from = 99 } end)
end)

room.action("a spawn that fails leaves nothing", function()
  room.spawn { name = "bob" }
  fails('did you mean "Position"', function() room.spawn { Positon = {} } end)
  fails("bob", function() room.spawn { name = "bob" } end)
  fails("hp", function() room.spawn { Goblin = true, Health = { hp = 1.5 } } end)
  fails("not alive", function() room.spawn { ChildOf = 99 } end)
  fails("table", function() room.spawn("bob") end)
  fails("a table of names", function() room.spawn { "Goblin" } end)
  fails("name", function() room.spawn { name = 5 } end)
  equal(room.count(""), 1)
end)

room.action("set adds and overwrites, and remove takes away", function()
  local bob = room.spawn { name = "bob", Position = { x = 1, y = 2 } }
  room.set(bob, "Position", { y = 3 })
  room.set("bob", "Goblin")
  room.set(bob, { Health = { hp = 7 }, Label = true, Bag = false })
  equal(tostring(room.get(bob, "Position")), 'Position{"x":1,"y":3}')
  equal(room.count("Goblin, Label, !Bag, Health.hp == 7"), 1)
  room.remove(bob, "Goblin", "Label", "Bag")
  equal(room.count("Goblin || Label"), 0)
  fails("room.remove", function() room.set(bob, "Health", nil) end)
  fails("room.remove", function() room.set(bob, "Health", false) end)
  fails('did you mean "hp"', function() room.set(bob, "Health", { hpp = 1 }) end)
  fails("entity", function() room.set(nil, "Goblin") end)
  fails("not alive", function() room.set(99, "Goblin") end)
  fails("string expected", function() room.remove(bob) end)
end)

room.action("relate and unrelate follow the traits", function()
  local a, b, c = room.spawn(), room.spawn(), room.spawn()
  room.relate(a, "Likes", b, { amount = 1 })
  room.relate(c, "LikedBy", a)
  room.relate(a, "Targeting", b)
  room.relate(a, "Targeting", c)
  equal({ room.targets(a, "Likes"), room.targets(a, "Targeting") }, { { b, c }, { c } })
  room.unrelate(a, "Likes", b)
  room.unrelate(a, "Targeting")
  equal({ room.targets(a, "Likes"), room.targets(a, "Targeting") }, { { c }, {} })
  fails("target", function() room.unrelate(a, "Likes") end)
  room.unrelate(a, "Likes", "*")
  equal(room.has(a, "Likes"), false)
  room.relate(a, "ChildOf", b)
  fails("cycle", function() room.relate(b, "ChildOf", a) end)
  fails("target", function() room.relate(a, "Likes") end)
end)

room.action("delete counts its cascade", function()
  local root = room.spawn { name = "root" }
  room.spawn { ChildOf = room.spawn { ChildOf = root } }
  local guard = room.spawn { Guards = root }
  fails("Guards", function() room.delete(root) end)
  equal(room.delete { guard, "root" }, 4)
  equal(room.delete {}, 0)
  equal(room.delete(room.find("Goblin")), 0)
  fails("not alive", function() room.delete(root) end)
  fails("an entity, or a list", function() room.delete(nil) end)
end)

room.action("update counts its matches", function()
  for hp = 1, 3 do room.spawn { Health = { hp = hp } } end
  equal(room.update("Health.hp > $least", { ["Health.hp"] = "Health.hp * 10" }, { least = 1 }), 2)
  equal(room.value("Health", "sum(Health.hp)"), 51)
  fails("Helth", function() room.update("Helth", { ["Health.hp"] = 1 }) end)
end)

room.action("command runs any read or write", function()
  equal(room.command("spawn", { count = 2 }).entities, { 1, 2 })
  equal(room.command("delete", { entity = 1, dry_run = true }).deleted, 1)
  local commands = {
    { method = "spawn", as = "it" },
    { method = "delete", params = { entity = "$it" } },
  }
  equal(room.command("transaction", { commands = commands }).results[2].deleted, 1)
  equal(room.count(""), 2)
  room.command("room.reset")
  equal(room.count(""), 0)
  fails('did you mean "spawn"', function() room.command("spwan") end)
  for _, method in ipairs { "room.list", "room.step", "room.reload", "leave", "observe" } do
    fails("a script cannot call", function() room.command(method) end)
  end
  fails("a script cannot call", function() room.command("call", { action = "x" }) end)
end)

room.action("the dead have nothing to read", function()
  local ann = room.spawn { name = "ann" }
  local bob = room.spawn { name = "bob", Goblin = true, Likes = ann, Targeting = ann }
  equal({ room.lookup("bob"), room.name(bob), room.alive("bob") }, { bob, "bob", true })
  assert(room.has(bob, "Goblin") and room.has(bob, "Likes") and room.has(bob, "Likes", "ann"))
  equal({ room.has(bob, "Likes", bob), room.has(bob, "Likes", "nobody") }, { false, false })
  equal({ room.sources(ann, "Likes"), room.targets(ann, "LikedBy") }, { { bob }, { bob } })
  assert(room.get(bob, "Targeting") and not room.get(ann, "Targeting"))
  room.delete(bob)
  for _, gone in ipairs { bob, "bob", 0, -1, math.maxinteger } do
    equal({ room.get(gone, "Goblin"), room.get(gone, "Likes", ann), room.name(gone) }, {})
    assert(not (room.alive(gone) or room.has(gone, "Likes") or room.target(gone, "Targeting")))
    equal({ room.targets(gone, "Likes"), room.sources(gone, "Likes") }, { {}, {} })
  end
  equal({ room.alive(nil), room.lookup("bob") }, { false })
end)

room.action("reads name their mistakes", function()
  local bob = room.spawn()
  fails("entity expected, got nil", function() room.get(nil, "Health") end)
  fails("entity expected", function() room.get(1.5, "Health") end)
  fails('did you mean "Health"', function() room.get(bob, "Helth") end)
  fails("entity expected", function() room.get(bob, "Likes") end)
  fails("a component has no target", function() room.has(bob, "Health", bob) end)
  fails("not a relation", function() room.target(bob, "Health") end)
  fails('did you mean "spawn"', function() room.spwan() end)
  fails("cannot be assigned", function() room.frame = 3 end) -- luacheck: ignore
  fails("the global score would not be saved", function() score = 1 end) -- luacheck: ignore
end)

room.action("a handler declares nothing", function()
  fails("declaration", function() room.system("late", print) end)
  fails("declaration", function() room.every("late", 1, print) end)
  fails("declaration", function() room.timer("late", print) end)
  fails("declaration", function() room.action("late", { x = "f32" }, print) end)
  fails("declaration", function() room.on_add("Goblin", print) end)
  fails("declaration", function() room.on_join(print) end)
  fails("declaration", function() room.view("late", "Goblin") end)
  fails("declaration", function() room.defaults { late = true } end)
  fails("top level", function() require("cases.loops") end)
end)

room.action("only JSON is stored or sent", function()
  local ring = {}
  ring.next = ring
  fails("holds itself", function() room.emit("x", ring) end)
  fails("a function cannot", function() room.emit("x", { print }) end)
  fails("keys 1 to n", function() room.emit("x", { [2] = true }) end)
  fails("keys 1 to n", function() room.emit("x", { 1, a = 2 }) end)
  for _, key in ipairs { 0, -1, 1.5, 40, true } do
    for letter in ("abcdefgh"):gmatch(".") do -- so that each sort of key is met first
      fails("keys 1 to n", function() room.emit("x", { [key] = 1, [letter] = 2 }) end)
    end
  end
  for _, text in ipairs { "plain\xff", "plain\0", "é\0", "é\xc3" } do
    fails("UTF-8", function() room.emit("x", { text }) end)
    fails("UTF-8", function() room.emit("x", { [text] = true }) end)
  end
  fails("NaN", function() room.emit("x", 0 / 0) end)
  fails("infinite", function() room.emit("x", math.huge) end)
  fails("UTF-8", function() room.emit("x", "\xff") end)
  fails("UTF-8", function() room.emit("x", { ["a\0b"] = 1 }) end)
  fails("the seat is nil", function() room.emit("x", 1, nil) end)
  fails("not alive", function() room.emit("x", 1, 99) end)
end)
