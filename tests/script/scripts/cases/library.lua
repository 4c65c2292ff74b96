local check = require("check")
local equal, fails = check.equal, check.fails

room.action("nothing reaches outside the room", function()
  local names = {}
  for name in pairs(_G) do names[#names + 1] = name end
  equal(table.concat(names, " "),
    "_G _VERSION assert error getmetatable ipairs math next pairs pcall print rawequal rawget " ..
    "rawlen rawset require room select setmetatable string table tonumber tostring type " ..
    "utf8 xpcall")
  equal({ string.dump, ("").dump }, {})
end)

room.action("a handler can assign no global, built in or not", function()
  for name, value in pairs(_G) do
    fails("would not be saved", function() _G[name] = 1 end)
    equal(rawequal(_G[name], value), true, name)
  end
  fails("the global room would", function() room = nil end) -- luacheck: ignore
  fails("the global novel would", function() novel = 1 end) -- luacheck: ignore
end)

room.action("nothing runs when memory is collected", function()
  fails("__gc is not allowed", function() setmetatable({}, { __gc = print }) end)
  fails("__mode is not allowed", function() setmetatable({}, { __mode = "k" }) end)
  for _, sealed in ipairs { room, room.context, room.array(), room.find(""), _G } do
    equal(getmetatable(sealed), false)
  end
end)

room.action("pairs and next go in order of key", function()
  local order = { 1, 2, 3, 10, -4, 0, -0.5, 2.5, "", "A", "a", "a\0", "ab", "é", false, true }
  local keys = {}
  for i = #order, 1, -1 do keys[order[i]] = i end
  local by_pairs, by_next = {}, {}
  for key in pairs(keys) do by_pairs[#by_pairs + 1] = key end
  for key in next, keys do by_next[#by_next + 1] = key end
  equal({ by_pairs, by_next }, { order, order })
  equal({ next({}) }, {})
  fails("tables have no order", function() for _ in pairs { [{}] = 1 } do end end)
  fails("functions have no order", function() next { [print] = 1 } end)
end)

room.action("keys may be cleared during a traversal", function()
  for _, traverse in ipairs { pairs, function(t) return next, t end } do
    local keys, seen = { 1, 2, a = 3, b = 4, c = 5 }, {}
    for key, value in traverse(keys) do
      seen[#seen + 1] = value
      keys[key], keys.b = nil, nil
    end
    equal(seen, { 1, 2, 3, 5 })
  end
end)

room.action("sort is stable", function()
  for count = 0, 70 do
    local items = {}
    for i = 1, count do items[i] = { key = math.random(5), position = i } end
    table.sort(items, function(a, b) return a.key < b.key end)
    equal(#items, count)
    for i = 2, count do
      local a, b = items[i - 1], items[i]
      assert(a.key < b.key or (a.key == b.key and a.position < b.position))
    end
  end
  local words = { "b", "c", "a" }
  table.sort(words)
  equal(words, { "a", "b", "c" })
end)

room.action("random numbers fill their range", function()
  local seen = {}
  for _ = 1, 200 do
    local fraction = room.random()
    assert(fraction >= 0 and fraction < 1)
    seen[room.random(-1, 1)], seen[math.random(2) + 10] = true, true
  end
  equal(seen, { [-1] = true, [0] = true, true, [11] = true, [12] = true })
  assert(math.random(0) ~= math.random(math.mininteger, math.maxinteger))
  fails("interval is empty", function() math.random(2, 1) end)
  fails("two at most", function() math.random(1, 2, 3) end)
  fails("the room's seed", function() math.randomseed(1) end)
end)

room.action("pcall and xpcall give their usual results", function()
  equal({ pcall(math.max, 1, 2) }, { true, 2 })
  equal({ pcall(error, { 7 }) }, { false, { 7 } })
  equal({ xpcall(table.unpack, error, { 1, 2 }) }, { true, 1, 2 })
  equal({ xpcall(error, function(text) return text .. "!", 2 end, "no") }, { false, "no!" })
  equal(select("#", xpcall(error, function() end)), 2)
  pcall(function() room.spawn() error("after the write") end)
  equal(room.count(""), 1)
end)

room.action("the guarded functions still do their work", function()
  local items = { 1, 2, 3 }
  table.insert(items, 4)
  table.insert(items, 1, 0)
  equal({ table.remove(items), table.remove(items, 1) }, { 4, 0 })
  equal(table.move(items, 1, 3, 2), { 1, 1, 2, 3 })
  equal({ table.concat(items, "-", 2), table.concat(items) }, { "1-2-3", "1123" })
  equal({ table.unpack(items, 3) }, { 2, 3 })
  equal({ ("ab"):rep(2, ","), (""):rep(5) }, { "ab,ab", "" })
  equal({ utf8.len("é"), utf8.offset("éa", 2) }, { 1, 3 })
  fails("out of bounds", function() table.insert(items, 9, 0) end)
end)

room.action("a cheap search of a long text is not refused", function()
  local text = "ab" .. ("a"):rep(2000000) .. " needle 42"
  for _ = 1, 100 do equal(text:find("needle"), 2000004) end
  equal(text:match("(%d+)$"), "42")
  equal(text:match("^%s*(.-)%s*$"), text)
  equal(select(2, text:gsub("a*b", "", 1)), 1)
  equal(text:find(("a"):rep(1000000) .. "c", 1, true), nil)
  local words = 0
  for _ in ("word "):rep(100000):gmatch("%w+") do words = words + 1 end
  equal(words, 100000)
end)
