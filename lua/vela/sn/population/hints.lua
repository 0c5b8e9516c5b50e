-- Advice on how to search a mixture's parameters: typical values, and coordinates that straighten its ridge. The data
-- fix the extinction that dust adds beyond intrinsic colour, about (R_B − beta) tau, and its scatter, sigma_R_B tau,
-- far better than either factor. Moving in those products triples the effective draws that a gradient buys.

local Expression = require "vela.model.expression"
local Population = require("vela.sn.population.population").Population

local TYPICAL_TAU = 0.07
local FAINT_TAU = 0.02 -- with less dust than this the priors of R_B take over, and the bend fades

---@param p table<string, any> bound slots
---@return table<string, vela.Bend> bends by slot
local function bends_of(p)
  if not Expression.of(p.tau).varies then return {} end
  local thinness = TYPICAL_TAU ^ 2 / (p.tau ^ 2 + FAINT_TAU ^ 2)
  -- The reddest supernovae weigh most, which steepens R_B's power of 1 / tau from 1 to 1.3.
  return { R_B = { origin = p.beta, scale = thinness ^ 0.65 }, sigma_R_B = { origin = 0, scale = thinness ^ 0.5 } }
end

---@param components table<string, any>[]
---@return table<vela.Expression, vela.Hint>
local function hints_of(components)
  local hints = {}
  for _, component in ipairs(components) do
    local bends = bends_of(component)
    for _, slot in ipairs(Population._filled(component)) do
      local value = Expression.of(component[slot.name])
      value = value.op == "gather" and value.args[1] or value -- a vector, of which each row takes a member
      local before = hints[value] or {}
      hints[value] = { typical = before.typical or slot.typical, bend = before.bend or bends[slot.name] }
    end
  end
  return hints
end

return hints_of
