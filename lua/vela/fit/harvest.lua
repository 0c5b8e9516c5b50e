-- A sampler's draws as the model's quantities. Each is converted once, however often convergence is checked.

local column = require "vela.core.column"

---@class vela.Harvest
---@field model vela.Model
---@field sampler vela.core.Sampler
---@field steps integer of each chain, converted so far
---@field divergences integer
---@field too_deep integer draws whose trajectory was cut short
---@field chains table[][] for each chain, its batches: columns by quantity index, and `log_posterior`
local Harvest = {}
Harvest.__index = Harvest

local BATCH_DRAWS = 2000 -- at most, which bounds the copies alive at once

---@param model vela.Model
---@param sampler vela.core.Sampler
---@param chains integer
---@return vela.Harvest
function Harvest.new(model, sampler, chains)
  local harvest = { model = model, sampler = sampler, steps = 0, divergences = 0, too_deep = 0, chains = {} }
  for chain = 1, chains do harvest.chains[chain] = {} end
  return setmetatable(harvest, Harvest)
end

---Takes in the draws that are new, up to `steps` of each chain.
---@param steps integer
function Harvest:reach(steps)
  while self.steps < steps do
    local last = math.min(steps, self.steps + BATCH_DRAWS // self.sampler:width() + 1)
    for chain, batches in ipairs(self.chains) do
      local coordinates, log_density, diverged, too_deep = self.sampler:draws(chain, self.steps, last)
      local columns, log_jacobian = self.model:_quantity_columns(coordinates)
      batches[#batches + 1] = table.move(columns, 1, #columns, 1, { log_posterior = log_density - log_jacobian })
      self.divergences = self.divergences + math.tointeger(diverged:sum())
      self.too_deep = self.too_deep + math.tointeger(too_deep:sum())
    end
    self.steps = last
  end
end

---@param key integer|"log_posterior" a quantity's index
---@return any column its draws, chain after chain
function Harvest:gather(key)
  if self.steps == 0 then return column.new({}, { kind = "number" }) end
  local pieces = {}
  for _, batches in ipairs(self.chains) do
    for _, batch in ipairs(batches) do pieces[#pieces + 1] = batch[key] end
  end
  return column.concat(pieces)
end

return Harvest
