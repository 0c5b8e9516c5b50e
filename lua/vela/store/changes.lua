-- Says how two descriptions of a piece of work differ.

local list = require "vela.base.list"

---@alias vela.store.Identity table<string, string|number|boolean> facts, each under a phrase such as "the seed"

---@param value any
---@return boolean
local function is_digest(value) return type(value) == "string" and #value == 64 and not value:find "%X" end

---@param before vela.store.Identity
---@param now vela.store.Identity
---@return string? sentence nil when nothing differs
local function changes(before, now)
  local found = {}
  for _, fact in ipairs(list.keys(list.positions(list.join(list.keys(before), list.keys(now))))) do
    local old, new = before[fact], now[fact]
    if old == nil then
      found[#found + 1] = fact .. " is new"
    elseif new == nil then
      found[#found + 1] = fact .. " is gone"
    elseif old ~= new then
      found[#found + 1] = is_digest(old) and fact .. " changed" or ("%s was %s and is now %s"):format(fact, old, new)
    end
  end
  return found[1] and list.some(found, nil, "; ")
end

return changes
