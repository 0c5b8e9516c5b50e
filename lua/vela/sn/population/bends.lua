-- Coordinates that straighten a population's ridge. The data fix the extinction that dust adds beyond
-- intrinsic colour, about (R_B − beta) tau, and its scatter, sigma_R_B tau, far better than either
-- factor. Moving in those products triples the effective draws that a gradient buys.

local Expression = require "vela.model.expression"

local TYPICAL_TAU = 0.07
local FAINT_TAU = 0.02 -- with less dust than this the priors of R_B take over, and the bend fades

---@param components table<string, any>[] bound slots
---@return table<vela.Expression, vela.Bend>
local function bends(components)
  local found = {}
  for _, p in ipairs(components) do
    if Expression.of(p.tau).varies then
      local thinness = TYPICAL_TAU ^ 2 / (p.tau ^ 2 + FAINT_TAU ^ 2)
      -- The reddest supernovae weigh most, which steepens R_B's power of 1 / tau from 1 to 1.3.
      for value, bend in pairs { [p.R_B] = { origin = p.beta, scale = thinness ^ 0.65 },
        [p.sigma_R_B] = { origin = 0, scale = thinness ^ 0.5 } } do
        if Expression.is(value) then found[value] = found[value] or bend end
      end
    end
  end
  return found
end

return bends
