-- The sound horizon and the redshift of last scattering, from a cubic in ln ω_b and ln ω_bc that is fitted to CAMB.

local Expression = require "vela.model.expression"
local background = require "vela.cosmology.background"
local column = require "vela.core.column"
local functions = require "vela.model.functions"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local matrix = require "vela.core.matrix"
local vector = require "vela.model.vector"
local constants = require "vela.cosmology.constants"

local recombination = {}

local RANGES = { omega_b = { 0.018, 0.026 }, omega_bc = { 0.08, 0.22 } }
local CENTRE = { omega_b = 0.022, omega_bc = 0.14 }
-- D_M is straight to 3e-6 between these redshifts, which hold every z* of the range.
local BEFORE, AFTER = 1075, 1105
local CLEARANCE = 2.5 -- standard deviations

---@param omega_b vela.Value
---@param omega_bc vela.Value
---@return vela.Expression terms of the cubic, which the fitted coefficients multiply
function recombination.terms(omega_b, omega_bc)
  local x, y = functions.log(omega_b / CENTRE.omega_b), functions.log(omega_bc / CENTRE.omega_bc)
  local xx, yy = x ^ 2, y ^ 2
  return vector.stack { 1, x, y, xx, x * y, yy, xx * x, xx * y, x * yy, yy * y }
end

---@class (private) vela.Recombination
---@field densities table<string, vela.Value> ω_b and ω_bc
---@field limits vela.Limit[] within which it holds
---@field r_d vela.Expression in Mpc; like θ*, infinite outside those limits
---@field theta_star vela.Expression

---@param values table<string, vela.Value> a cosmology's, with `H0` and `omega_b`
---@return vela.Recombination
function recombination.of(values)
  local densities = { omega_b = values.omega_b, omega_bc = background.omega_bc(values) }
  local bounds, held = {}, {}
  -- As an expression and not a bare parameter, a value may have a prior that reaches further.
  local function limit(value, name, ...)
    bounds[#bounds + 1] = limits.new(Expression.total { value }, "for r_d and theta_star, " .. name, ...)
  end
  for _, name in ipairs(list.keys(densities)) do
    local least, most = table.unpack(RANGES[name])
    limit(densities[name], name, least, most)
    held[name] = Expression.apply("min", Expression.apply("max", densities[name], least), most)
  end
  limit((values.w or values.w0 or -1) + (values.wa or 0), "w0 + wa", -math.huge, 0)
  local outside = -Expression.total(list.flatten(list.map(bounds, limits.barriers)))
  local fitted = functions.exp(matrix.from(require "vela.cosmology.recombination_fit")
    * recombination.terms(held.omega_b, held.omega_bc))
  local z_star, r_star, r_d = fitted:at(1), fitted:at(2), fitted:at(3)
  local ends, along = background.distances(values, "D_M", { BEFORE, AFTER }), (z_star - BEFORE) / (AFTER - BEFORE)
  local distance = (1 - along) * ends:at(1) + along * ends:at(2)
  return { densities = densities, limits = bounds, r_d = r_d + outside,
    theta_star = r_star * values.H0 / (constants.LIGHT_SPEED * distance)
      + (outside - Expression.apply("barrier", Expression.finite_margin(distance))) }
end

---The limits act as a prior that nobody asked for, so a fit must keep clear of them.
---@param state { early: vela.Recombination? }
---@param reviewed vela.Reviewed
---@return string[] problems
function recombination.review(state, reviewed)
  if not state.early then return {} end
  local problems = {}
  for _, limit in ipairs(list.filter(state.early.limits, function(own) return limits.barriers(own)[1] end)) do
    local draws = column.new(reviewed.at_some(limit.value))
    if math.min(draws:mean() - limit.least, limit.most - draws:mean()) < CLEARANCE * (draws:sd() or 0) then
      problems[#problems + 1] = ("The limits of vela's recombination shape the result: %s %s, and the posterior "
        .. "reaches that. Add data that hold it, or give bao an r_d of its own."):format(limit.what, limits.rule(limit))
    end
  end
  return problems
end

return recombination
