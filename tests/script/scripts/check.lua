-- Assertions and notes, for the scripts of the tests.
local check = {}

---@param value any
---@return string
local function show(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = key .. "=" .. show(item) end
  return "{" .. table.concat(parts, ",") .. "}"
end

--- Tables are compared by what they hold, and 1 differs from 1.0.
---@param actual any
---@param expected any
---@param label? string
function check.equal(actual, expected, label)
  if show(actual) ~= show(expected) then
    error(("%s is %s, not %s"):format(label or "it", show(actual), show(expected)), 2)
  end
end

--- The function must raise an error that has this part, and names the line of this call.
---@param part string
---@param body function
function check.fails(part, body)
  local _, place = pcall(error, "", 3)
  local succeeded, message = pcall(body)
  if succeeded or message:sub(1, #place) ~= place or not message:find(part, 1, true) then
    error(("it should fail here with %q, but gave %s"):format(part, show(message)), 2)
  end
end

--- Leaves a note for assert_notes().
---@param ... any
function check.note(...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = tostring(parts[i]) end
  local notes = room.context.notes
  room.context.notes = (notes and notes .. "; " or "") .. table.concat(parts, " ")
end

return check
