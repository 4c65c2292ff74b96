-- Two teams fly out for gems, and race to bring them home. A ship that is shot spills its cargo.
-- Players only send what they would like to do; everything that happens is decided here.

room.options { tick_rate = 30, max_seats = 12, seat_grace = 60, empty_ttl = 300 }
room.defaults { goal = 100, sight = 760, loot = 30 }

-- src/rules.ts has the first three too, to predict a ship's flight.
local ARENA_RADIUS, SHIP_RADIUS, STEP = 1300, 20, 10
local SPARE_STEPS = 8
local FULL_HULL, HOLD_SIZE, REACH = 4, 8, 46
local BOLT_SPEED, BOLT_SECONDS, RELOAD_SECONDS = 900, 0.7, 0.25
local WORTH = { gem = 1, star = 5 }
local CALL_SIGNS = { "Kestrel", "Heron", "Magpie", "Osprey", "Plover", "Raven", "Swift", "Wren" }

-- The world ---------------------------------------------------------------------------------------

room.component("Position", { x = "f32", y = "f32", angle = "f32" })
room.component("Circle", { x = "f32", y = "f32", radius = "f32" }) -- a rock, or a team's base
room.component("Rock")
room.component("Team", { points = "u32" })
room.component("Winner")
room.component("Pilot", { name = "string" })
room.component("Score", { points = "u32", wrecks = "u32" })
room.component("Hull", { left = "u8" })
room.component("Engine", { steps = "u8" })
room.component("Reloading")
room.component("Wrecked")
room.component("Away")
room.component("Bolt")
room.component("Item", { kind = "string" })

room.relation("MemberOf", { exclusive = true, inverse = "Crew" })
room.relation("HitBy", { exclusive = true })
-- A pilot who leaves takes their cargo and their bolts along, with no code to tidy up.
room.relation("HeldBy", { exclusive = true, on_delete_target = "delete" })
room.relation("FiredBy", { exclusive = true, on_delete_target = "delete" })

-- What a player is sent. A held item has no Position, so it is in its holder's cargo view alone.
room.view("map", "Circle, ?Rock")
room.view("cargo", "Item, HeldBy($me)")
room.view("scoreboard", "Team, ?Winner, ?Crew -> (Pilot, Score, ?Away)")
room.view("nearby", "Position, ?Pilot, ?Hull, ?Wrecked, ?Away, ?Bolt, ?Item, ?MemberOf, "
  .. "distance(Position, Position($me)) < context.sight")

local function around(centre, nearest, farthest)
  local angle = room.random() * 2 * math.pi
  local distance = nearest + (farthest - nearest) * math.sqrt(room.random())
  return { x = centre.x + math.cos(angle) * distance, y = centre.y + math.sin(angle) * distance }
end

-- The nearest place to (x, y) that is inside the arena and clear of the rocks.
local function clear_place(x, y)
  for _, rock in room.each("Circle, Rock") do
    local dx, dy = x - rock.x, y - rock.y
    local distance, least = math.sqrt(dx * dx + dy * dy), rock.radius + SHIP_RADIUS
    if distance > 0 and distance < least then
      x, y = rock.x + dx / distance * least, rock.y + dy / distance * least
    end
  end
  local excess = math.max(1, math.sqrt(x * x + y * y) / (ARENA_RADIUS - SHIP_RADIUS))
  return { x = x / excess, y = y / excess }
end

local function scatter(item, centre, nearest, farthest)
  local place = around(centre, nearest, farthest)
  room.set(item, "Position", clear_place(place.x, place.y))
end

local function team_of(entity)
  return room.name(room.target(entity, "MemberOf"))
end

-- An effect gives away where it is, so it goes only to those who can see that far.
local function show(effect, entity)
  local at = room.get(entity, "Position")
  local witnesses = room.find("Pilot, distance(Position, Position($it)) < context.sight",
    { it = entity })
  room.emit("effect", { kind = effect, x = at.x, y = at.y, team = team_of(entity) }, witnesses)
end

local function announce(pilot, deed)
  room.emit("news", { who = room.get(pilot, "Pilot").name, team = team_of(pilot), deed = deed })
end

room.on_create(function()
  room.spawn { name = "round" }
  room.spawn { name = "ember", Team = {}, Circle = { x = -900, y = 0, radius = 150 } }
  room.spawn { name = "tide", Team = {}, Circle = { x = 900, y = 0, radius = 150 } }
  for _, rock in ipairs {
    { 250, 190, 74 }, { 190, -300, 52 }, { 560, -130, 60 }, { 600, 400, 96 }, { 60, 640, 80 },
    { 480, -660, 110 }, { 900, -480, 56 }, { 420, 900, 58 }, { 960, 520, 44 }, { 90, -1000, 66 },
  } do
    local x, y, radius = table.unpack(rock)
    room.spawn { Rock = true, Circle = { x = x, y = y, radius = radius } }
    room.spawn { Rock = true, Circle = { x = -x, y = -y, radius = radius } }
  end
end)

-- Pilots ------------------------------------------------------------------------------------------

local function launch(pilot)
  local base = room.get(room.target(pilot, "MemberOf"), "Circle")
  room.set(pilot, { Position = around(base, 50, base.radius - 40), Hull = { left = FULL_HULL } })
  room.remove(pilot, "Wrecked")
end

room.on_join(function(seat)
  local is_ember_larger = #room.targets("ember", "Crew") > #room.targets("tide", "Crew")
  local name = ("%s %d"):format(CALL_SIGNS[room.random(#CALL_SIGNS)], room.random(10, 99))
  room.set(seat, { Pilot = { name = name }, Score = {}, Engine = {} })
  room.relate(seat, "MemberOf", is_ember_larger and "tide" or "ember")
  launch(seat)
end)

room.on_disconnect(function(seat) room.set(seat, "Away") end)
room.on_reconnect(function(seat) room.remove(seat, "Away") end)

room.action("rename", { name = "string" }, function(seat, args)
  if utf8.len(args.name) > 16 or not args.name:find("%S") or args.name:find("%c") then
    room.refuse("a name is 1 to 16 characters, on one line")
  end
  room.get(seat, "Pilot").name = args.name
end)

-- A ship earns one step a frame, and an input spends one, so sending more of them is no faster.
-- It can save a few, for the inputs that the network delivers in a bunch.
room.system("recharge", {
  query = "Engine.steps < $spare",
  set = { ["Engine.steps"] = "Engine.steps + 1" },
  args = { spare = SPARE_STEPS },
})

room.action("steer", { x = "f32", y = "f32", angle = "f32" }, function(seat, args)
  local engine, at = room.get(seat, "Engine"), room.get(seat, "Position")
  if engine.steps == 0 or room.has(seat, "Wrecked") then return end
  engine.steps = engine.steps - 1
  local step = STEP / math.max(1, math.sqrt(args.x * args.x + args.y * args.y))
  room.set(seat, "Position", clear_place(at.x + args.x * step, at.y + args.y * step))
  at.angle = args.angle % (2 * math.pi)
end)

-- Fighting ----------------------------------------------------------------------------------------

room.action("fire", function(seat)
  if room.has(seat, "Reloading") or room.has(seat, "Wrecked") then return end
  local bolt = room.spawn {
    Bolt = true,
    Position = room.get(seat, "Position"),
    FiredBy = seat,
    MemberOf = room.target(seat, "MemberOf"),
  }
  room.set(seat, "Reloading")
  room.after(RELOAD_SECONDS, "reload", seat)
  room.after(BOLT_SECONDS, "fade", bolt)
end)

-- A timer may outlive the entity that it was set for.
local function entity_timer(name, handler)
  room.timer(name, function(entity)
    if room.alive(entity) then handler(entity) end
  end)
end

entity_timer("reload", function(pilot) room.remove(pilot, "Reloading") end)
entity_timer("fade", room.delete)
entity_timer("relaunch", launch)

room.system("fly", {
  query = "Bolt, Position",
  set = {
    ["Position.x"] = "Position.x + cos(Position.angle) * $speed * dt",
    ["Position.y"] = "Position.y + sin(Position.angle) * $speed * dt",
  },
  args = { speed = BOLT_SPEED },
})

-- Rocks stop bolts, and so does the other team's base.
room.system("shelter", function()
  for bolt in room.each("Bolt, Circle($c), !MemberOf($c), "
    .. "distance(Position, Circle($c)) < Circle($c).radius") do
    show("spark", bolt)
    room.delete(bolt)
  end
end)

room.system("strike", function()
  for bolt in room.each("Bolt") do
    local victim = room.first([[
      Hull.left > 0, !Away, target(MemberOf) != target(MemberOf, $bolt),
      distance(Position, Position($bolt)) < $range]], { bolt = bolt, range = SHIP_RADIUS + 8 })
    if victim then
      local hull = room.get(victim, "Hull")
      hull.left = hull.left - 1
      room.relate(victim, "HitBy", room.target(bolt, "FiredBy"))
      show("hit", victim)
      room.delete(bolt)
    end
  end
end)

room.on_set("Hull", function(pilot, hull)
  if hull.left == 0 then room.set(pilot, "Wrecked") end
end)

room.on_add("Wrecked", function(pilot)
  for _, item in ipairs(room.sources(pilot, "HeldBy")) do
    room.unrelate(item, "HeldBy")
    scatter(item, room.get(pilot, "Position"), 30, 110)
  end
  show("wreck", pilot)
  room.after(3, "relaunch", pilot)

  local attacker = room.target(pilot, "HitBy")
  if attacker then
    local score = room.get(attacker, "Score")
    score.wrecks = score.wrecks + 1
    announce(attacker, "wrecked " .. room.get(pilot, "Pilot").name)
  end
end)

-- Cargo -------------------------------------------------------------------------------------------

room.every("restock", 0.3, function()
  if room.count("Item, Position") < room.context.loot then
    local luck = room.random()
    local kind = luck < 0.08 and "star" or luck < 0.16 and "patch" or "gem"
    local item = room.spawn { Item = { kind = kind }, ChildOf = "round" }
    scatter(item, { x = 0, y = 0 }, 0, kind == "star" and 200 or 560)
  end
end)

-- A ship carries one patch at most, so that its hold cannot fill up with what it cannot unload.
room.system("collect", function()
  for pilot in room.each("Pilot, !Wrecked, !Away") do
    local item = #room.sources(pilot, "HeldBy") < HOLD_SIZE and room.first([[
      Item, distance(Position, Position($pilot)) < $reach,
      !(Item.kind == 'patch', HeldBy($other, $pilot), Item($other).kind == 'patch')]],
      { pilot = pilot, reach = REACH })
    if item then
      room.remove(item, "Position")
      room.relate(item, "HeldBy", pilot)
    end
  end
end)

room.action("repair", function(seat)
  local patch = room.first("HeldBy($me), Item.kind == 'patch'", { me = seat })
  local hull = room.get(seat, "Hull")
  if not patch then room.refuse("you have no patch") end
  if hull.left == FULL_HULL then room.refuse("your hull is whole") end
  room.delete(patch)
  hull.left = FULL_HULL
  show("repair", seat)
end)

room.system("unload", function()
  for pilot, score in room.each([[
    Score, MemberOf($team), !Winner(ember), !Winner(tide),
    distance(Position, Circle($team)) < Circle($team).radius]]) do
    local points = 0
    for item, cargo in room.each("Item, HeldBy($me), Item.kind != 'patch'", { me = pilot }) do
      points = points + WORTH[cargo.kind]
      room.delete(item)
    end
    if points > 0 then
      local team = room.get(room.target(pilot, "MemberOf"), "Team")
      team.points, score.points = team.points + points, score.points + points
      show("unload", pilot)
      announce(pilot, "brought home " .. points)
    end
  end
end)

-- Rounds ------------------------------------------------------------------------------------------

room.on_set("Team", function(team, tally)
  if tally.points >= room.context.goal and room.count("Winner") == 0 then
    room.set(team, "Winner")
    room.after(6, "next_round", team)
  end
end)

room.timer("next_round", function(winner)
  room.delete("round") -- and with it every item, loose or held
  room.spawn { name = "round" }
  room.remove(winner, "Winner")
  room.update("Team", { ["Team.points"] = 0 })
  room.update("Score", { ["Score.points"] = 0, ["Score.wrecks"] = 0 })
  for pilot in room.each("Pilot, !Wrecked") do launch(pilot) end
end)
