-- Each writer appends its own digit to Trail.digits.
room.component("Trail", { digits = "i64" })

---@param digit integer
---@return function
local function append(digit)
  return function()
    local trail = room.get("it", "Trail")
    trail.digits = trail.digits * 10 + digit
  end
end

room.on_create(function()
  room.spawn { name = "it", Trail = true }
  room.after(0, "soon")
end)
room.system("z", append(2))
room.system("a", {
  query = "Trail", set = { ["Trail.digits"] = "Trail.digits * 10 + $d" }, args = { d = 3 },
})
room.system("broken", function() append(9)() error("worn out") end)
room.every("m", 0, append(4))
room.timer("soon", append(1))
room.on_set("Trail", function(_, trail) room.context.heard = trail.digits end)
