-- A sampler's draws as the model's quantities. Each is converted once, however often convergence is checked.

local column = require "vela.core.column"
local list = require "vela.base.list"

---@class vela.Harvest
---@field run vela.Run
---@field steps integer of each chain, converted so far
---@field before integer those of them that an earlier process took
---@field divergences integer
---@field too_deep integer draws whose trajectory was cut short
---@field chains table[][] for each chain, its batches: columns by quantity index, `log_posterior` and `mode`
local Harvest = {}
Harvest.__index = Harvest

local BATCH_DRAWS = 2000 -- at most, which bounds the copies alive at once

---@param run vela.Run
---@return vela.Harvest
function Harvest.new(run)
  local model, earlier = run.model, run.earlier
  local before = earlier and earlier.run or { draws = 0, divergences = 0, too_deep = 0 }
  local chains = list.generate(run.plan.chains, function(chain)
    if not earlier or before.draws == 0 then return {} end
    local rows = list.generate(before.draws, function(draw) return (chain - 1) * before.draws + draw end)
    local batch = model.joint:compile(model.joint.expressions):map(earlier:_columns(model, rows)) ---@type table
    batch.log_posterior = earlier:draws("log_posterior"):take(rows)
    return { batch }
  end)
  local steps = before.draws // run.sampler:width()
  return setmetatable({ run = run, steps = steps, before = steps, chains = chains,
    divergences = before.divergences, too_deep = before.too_deep }, Harvest)
end

---Takes in the draws that are new, up to `steps` of each chain.
---@param steps integer
function Harvest:reach(steps)
  while self.steps < steps do
    local last = math.min(steps, self.steps + BATCH_DRAWS // self.run.sampler:width() + 1)
    for chain, batches in ipairs(self.chains) do
      local coordinates, log_density, diverged, too_deep = self.run.sampler:draws(chain, self.steps - self.before,
        last - self.before)
      batches[#batches + 1] = self.run.landscape:record(coordinates, log_density)
      self.divergences = self.divergences + math.tointeger(diverged:sum())
      self.too_deep = self.too_deep + math.tointeger(too_deep:sum())
    end
    self.steps = last
  end
end

---@param key integer|"log_posterior"|"mode" a quantity's index
---@return any column its draws, chain after chain
function Harvest:gather(key)
  if self.steps == 0 then return column.new({}, { kind = "number" }) end
  local pieces = {}
  for _, batches in ipairs(self.chains) do
    for _, batch in ipairs(batches) do
      local model = self.run.model -- an earlier process's draws have no modes yet
      batch[key] = batch[key] or self.run.landscape:modes_of(model.space:inverse():map(batch))
      pieces[#pieces + 1] = batch[key]
    end
  end
  return column.concat(pieces)
end

return Harvest
