-- The profile of a parameter: how much worse the best fit is with it held at each of some values.

local Expression = require "vela.model.expression"
local Table = require "vela.table.table"
local check = require "vela.base.check"
local compile = require "vela.model.compile"
local fail = require "vela.base.fail"
local fix = require "vela.model.fix"
local list = require "vela.base.list"

---@param model vela.Model
---@param place string for an error
---@return number height ln of likelihood times priors at the best fit
local function height_of(model, place)
  if model.dimension == 0 then return model:log_likelihood {} end
  local best = model:optimize()
  if not best.converged then fail("profile found no best fit %s: the search did not converge", place) end
  local values = list.merged(model.space:values(model.space:start()), best.values) -- hidden ones are not used
  return best.log_likelihood + list.sum(model.joint.declared, function(whole)
    return whole.latent and 0 or model.joint:evaluate(whole.prior:log_density(whole), values)
  end)
end

---How χ² rises with one parameter held at each value of a grid, and all the others fitted again:
---`model:profile("H0", { 68, 70, 72, 74 })`. As in `optimize`, a prior that is not flat counts as a measurement.
---@param self vela.Model
---@param name string
---@param grid number[]|vela.Column
---@return vela.Table profile with the columns `name` and `delta_chi2`, which is 0 at the best fit
local function profile(self, name, grid)
  local member = list.find(self.parameters, function(own) return own.name == name end)
    or check.unknown("parameter", name, list.map(self.parameters, function(own) return own.name end))
  grid = compile.column(Expression.of(grid, "the grid of profile"))
  local heights = grid:map(function(value)
    -- A prior that holds other parameters stays in the fixed model, and any other is counted here.
    local density = member.prior:log_density(Expression.of(value))
    density = density.varies and 0 or compile.evaluate(density)
    if density == -math.huge then fail("%g is outside the prior of %s", value, member) end
    return density + height_of(fix(self, { [name] = value }), ("at %s = %g"):format(name, value))
  end)
  local rises = 2 * (math.max(height_of(self, "of the whole model"), heights:max()) - heights)
  return Table.new({ name, "delta_chi2" }, { [name] = grid, delta_chi2 = rises }, { marks = self.marks })
end

return profile
