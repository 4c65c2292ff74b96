room.action("draw", function() return { room.random(1000000), room.random(1000000) } end)

---@param bits integer
---@param shift integer
---@return integer
local function unshift(bits, shift) return bits ~ (bits >> shift) ~ (bits >> 2 * shift) end

-- Takes a number back through SplitMix64's mixing, to the counter that it would have come from.
---@return integer
local function counter()
  local bits = unshift(room.random(0) - math.mininteger, 31) * 0x319642b2d24d8ec3
  return unshift(unshift(bits, 27) * 0x96de1b173f119089, 30)
end

room.action("one number gives the next", function()
  local first = counter()
  return counter() == first + 0x9e3779b97f4a7c15
end)
