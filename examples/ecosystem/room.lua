-- Grass feeds sheep, and sheep feed wolves. Nothing is spawned after on_create except by birth, and
-- the two populations chase each other up and down for as long as it runs:
--
--   ecsd sim examples/ecosystem --frames 10000 --seed 1 --every 10 --output ecosystem.csv
--
-- What happens to every animal in every frame is a declared update, which runs at C speed. Lua
-- makes the decisions.

room.options { tick_rate = 10 }

-- Food and energy share one unit, which is what a birth costs. Rates are for a second.
room.defaults {
  sheep = 100,       -- at the start
  wolves = 15,
  regrowth = 1,      -- of a meadow's grass
  appetite = 0.1,    -- the most grass that a sheep eats
  upkeep = 0.04,     -- what it costs any animal to live
  meal = 0.35,       -- what a wolf gets from a sheep
  scent = 0.002,     -- the chance that a prowling wolf notices a given sheep
  small_game = 0.2,  -- mice and carrion, which the wolves share: enough for a few, in a famine
  sim_samples = {
    "sheep=count() of Sheep",
    "wolves=count() of Wolf",
    "herds=count() of Herd",
    "grass=round(sum(Meadow.grass)) of Meadow",
  },
}

local MEADOWS_ACROSS, MEADOW_WIDTH = 4, 25
local LARGEST_HERD, NEW_HERD = 40, 20
local HIDDEN = 2 -- so many of a herd can stay out of sight
local WEANING, DIGESTION = 4, 2 -- seconds

room.component("Position", { x = "f32", y = "f32" })
room.component("Energy", { level = "f32" })
room.component("Meadow", { grass = "f32" })
room.component("Herd", { size = "i32", ration = "f32" })
room.component("Sheep")
room.component("Wolf")
room.component("Prowling")

-- Each has one target at a time, so relating to a new one lets go of the old. A lamb is also the
-- ChildOf its mother until it is weaned, and dies with her.
room.relation("Grazing", { exclusive = true, acyclic = true })   -- a herd, on a meadow
room.relation("MemberOf", { exclusive = true, acyclic = true })  -- a sheep, of a herd
room.relation("Targeting", { exclusive = true, acyclic = true }) -- a wolf, after a sheep

---- Moving ----

-- An update that closes some of the distance to a relation's target, and strays a little.
local function follow(relation, pace, straying)
  local set = {}
  for _, axis in ipairs { "x", "y" } do
    local own, goal = "Position." .. axis, ("up(%s, Position).%s"):format(relation, axis)
    set[own] = ("lerp(%s, %s, %g * dt) + (random() - 0.5) * %g"):format(own, goal, pace, straying)
  end
  return { query = ("up(%s, Position)"):format(relation), set = set }
end

room.system("migrate", follow("Grazing", 0.2, 0))
room.system("flock", follow("MemberOf", 0.3, 1))
room.system("chase", follow("Targeting", 2, 0))

---- Grass and herds ----

room.system("grow", {
  query = "Meadow",
  set = { ["Meadow.grass"] = "min(Meadow.grass + context.regrowth * dt, 20)" },
})

local function greenest_free_meadow()
  return room.first("Meadow, !Grazing(*, $this)", { order_by = "Meadow.grass desc" })
end

local function found_herd(meadow, position)
  return room.spawn { Herd = {}, Position = position, Grazing = meadow }
end

room.every("graze", 1, function(dt)
  for herd, state in room.each("Herd, Herd.size > 0") do
    local meadow = room.get(room.target(herd, "Grazing"), "Meadow")
    local wanted = state.size * room.context.appetite * dt
    local eaten = math.min(wanted, meadow.grass)
    meadow.grass = meadow.grass - eaten
    state.ration = eaten / state.size / dt

    local greener = eaten < wanted and greenest_free_meadow()
    if greener then room.relate(herd, "Grazing", greener) end
  end
end)

room.every("split", 1, function()
  for herd, position in room.each("Position, Herd.size > $most", { most = LARGEST_HERD }) do
    local meadow = greenest_free_meadow()
    if not meadow then return end
    local offshoot = found_herd(meadow, position)
    for sheep in room.each("MemberOf($herd), !ChildOf", { herd = herd, limit = NEW_HERD }) do
      room.relate(sheep, "MemberOf", offshoot)
    end
  end
end)

-- However a sheep comes or goes, be it born, eaten, orphaned or led away, these two hear of it.
local function count_heads(_, herd)
  if not room.alive(herd) then return end
  local size = room.count_sources(herd, "MemberOf")
  if size > 0 then room.get(herd, "Herd").size = size else room.delete(herd) end
end

room.on_add("MemberOf", count_heads)
room.on_remove("MemberOf", count_heads)

---- Wolves ----

room.every("prowl", 1, function()
  for wolf in room.each("Prowling") do
    local herd = room.first(
      "Herd, random() < (Herd.size - $hidden) * context.scent",
      { hidden = HIDDEN, wolf = wolf, order_by = "distance(Position, Position($wolf))" })
    local straggler = herd and room.first(
      "MemberOf($herd), !Targeting(*, $this)",
      { herd = herd, order_by = "distance(Position, Position($herd)) desc" })
    if straggler then
      room.relate(wolf, "Targeting", straggler)
      room.remove(wolf, "Prowling")
    end
  end
end)

room.system("pounce", function()
  local in_reach = "Energy, Targeting($prey), distance(Position, Position($prey)) < 1"
  for _, energy, prey in room.each(in_reach, { select = "$prey" }) do
    room.delete(prey) -- and any lamb of hers, which the loop then passes over
    energy.level = energy.level + room.context.meal
  end
end)

-- The hunt is over when the prey is gone, whether or not this wolf had it.
room.on_target_removed("Targeting", function(wolf)
  room.after(DIGESTION, "wake", wolf)
end)

room.timer("wake", function(wolf)
  if room.alive(wolf) then room.set(wolf, "Prowling") end
end)

---- Life and death ----

room.every("live", 1, function(dt)
  room.update("Sheep", {
    ["Energy.level"] = "Energy.level + (up(MemberOf, Herd).ration - context.upkeep) * $dt",
  }, { dt = dt })
  room.update("Wolf", {
    ["Energy.level"] = "Energy.level + (context.small_game / $pack - context.upkeep) * $dt",
  }, { dt = dt, pack = room.count("Wolf") })
end)

-- The weakest are the likeliest to go, which leaves more food for the rest.
room.every("starve", 1, function()
  room.delete(room.find("Energy.level < 0, random() < -Energy.level"))
end)

local function spawn_sheep(herd, position, energy, mother)
  return room.spawn {
    Sheep = true, Position = position, Energy = { level = energy },
    MemberOf = herd, ChildOf = mother,
  }
end

local function spawn_wolf(position, energy)
  room.spawn { Wolf = true, Prowling = true, Position = position, Energy = { level = energy } }
end

room.every("breed", 1, function()
  for parent, energy, position in room.each("Energy, Position, Energy.level > 1.5") do
    energy.level = energy.level - 1
    if room.has(parent, "Wolf") then
      spawn_wolf(position, 0.5)
    else
      local lamb = spawn_sheep(room.target(parent, "MemberOf"), position, 0.5, parent)
      room.after(WEANING, "wean", lamb)
    end
  end
end)

room.timer("wean", function(lamb)
  if room.alive(lamb) then room.unrelate(lamb, "ChildOf") end
end)

---- In the beginning ----

room.on_create(function()
  for row = 1, MEADOWS_ACROSS do
    for column = 1, MEADOWS_ACROSS do
      local centre = { x = (column - 0.5) * MEADOW_WIDTH, y = (row - 0.5) * MEADOW_WIDTH }
      room.spawn { Meadow = { grass = room.random(10, 20) }, Position = centre }
    end
  end

  local herd
  for i = 0, room.context.sheep - 1 do
    local meadow = i % NEW_HERD == 0 and greenest_free_meadow()
    if meadow then herd = found_herd(meadow, room.get(meadow, "Position")) end
    spawn_sheep(herd, room.get(herd, "Position"), 0.5 + room.random())
  end

  local width = MEADOWS_ACROSS * MEADOW_WIDTH
  for _ = 1, room.context.wolves do
    spawn_wolf({ x = room.random() * width, y = room.random() * width }, 0.5 + room.random())
  end
end)
