-- Finds the host masses that stand in for a measurement, such as the 7 of Pantheon+.

local list = require "vela.base.list"

local LEAST_COUNT, LEAST_EXCESS = 5, 3

---A placeholder is a multiple of 0.5 that is several times as common as any value that is not.
---@param masses vela.Column one value a supernova
---@return number[] placeholders the commonest first
local function placeholders(masses)
  local counts, commonest_measured = {}, 0
  for _, mass in pairs(masses:list()) do
    counts[mass] = (counts[mass] or 0) + 1
    if mass % 0.5 ~= 0 then commonest_measured = math.max(commonest_measured, counts[mass]) end
  end
  if commonest_measured == 0 then return {} end
  local least = math.max(LEAST_COUNT, LEAST_EXCESS * commonest_measured)
  local found = list.filter(list.keys(counts), function(mass) return counts[mass] >= least end)
  return list.sorted_by(found, function(mass) return -counts[mass] end)
end

return placeholders
