-- Random searches, and what each gives. The tests also run this on Lua's own library.
local search = {}

local pieces = {
  "a", "b", "a", " ", ".", "%a", "%s", "%W", "[ab]", "[^a]", "[]]", "[a-c]", "[%d%]]", "%.", "\0",
  "*", "+", "-", "?", "*", "+", "-", "(", ")", "(a*)", "(.)", "()", "%1", "%2", "%0",
  "%b()", "%bab", "%f[%w]", "%f[%W]", "%f", "%b", "^", "$", "[", "%", "]",
}
local letters = { "a", "a", "a", "b", " ", "(", ")", "1", ".", "]", "\0", "^" }

---@param ... any
---@return string
local function joined(...)
  local parts = table.pack(...)
  for i = 1, parts.n do parts[i] = tostring(parts[i]) end
  return table.concat(parts, "|")
end

---@return string
local function all_matches(...)
  local found = {}
  for first, second in string.gmatch(...) do found[#found + 1] = joined(first, second) end
  return table.concat(found, ";")
end

---@param seed integer
---@return string
function search.outcome(seed)
  local function below(bound)
    seed = seed * 6364136223846793005 + 1442695040888963407
    return (seed >> 33) % bound
  end
  local function some(parts, count)
    local chosen = {}
    for i = 1, count do chosen[i] = parts[below(#parts) + 1] end
    return table.concat(chosen)
  end
  local subject = some(letters, below(120))
  -- This ending matches wherever it is reached, but makes the pattern look costly.
  local pattern = some(pieces, below(6)) .. (below(4) > 0 and "z*z*z*" or "")
  local start = below(3) == 0 and below(300) - 150 or nil
  local outcomes = {
    ("%q %q %s"):format(subject, pattern, start),
    joined(pcall(string.find, subject, pattern, start)),
    joined(pcall(string.find, subject, some(letters, below(3)), start, true)),
    joined(pcall(string.match, subject, pattern, start)),
    joined(pcall(string.gsub, subject, pattern, "<%0>", start)),
    joined(pcall(all_matches, subject, pattern, start)),
  }
  return (table.concat(outcomes, "\n"):gsub("\0", "~"):gsub("[%w/.-]*search.lua:", ""))
end

if room then
  room.action("outcome", { seed = "i32" }, function(_, args) return search.outcome(args.seed) end)
end
return search
