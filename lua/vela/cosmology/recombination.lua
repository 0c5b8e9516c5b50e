-- The sound horizons, as integrals over the expansion up to last scattering and to the drag epoch. The redshifts of
-- those are fitted to CAMB. Recombination feels all but the baryons only through the expansion rate, so dark energy and
-- curvature move them just as more dark matter would.

local Expression = require "vela.model.expression"
local background = require "vela.cosmology.background"
local column = require "vela.core.column"
local functions = require "vela.model.functions"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local vector = require "vela.model.vector"
local constants = require "vela.cosmology.constants"

local recombination = {}

local RANGES = { omega_b = { 0.018, 0.026 }, omega_bc = { 0.03, 7 }, first_omega_bc = { 0.08, 0.22 } }
local CENTRE = { omega_b = 0.022, omega_bc = 0.14 }
local RECOMBINING = 1 / 1090 -- about the scale factor then
local RADIATION_AS_MATTER = 0.0456 -- then, as Ω h²
-- D_M is straight to 3e-6 between these redshifts, which hold every z* that the CMB allows.
local BEFORE, AFTER = 1075, 1105
local CLEARANCE = 2.5 -- standard deviations

-- Gauss's rule on (0, 1). The integrals are in the root of the scale factor, where dark energy is smooth enough.
local NODES = column.new { 0.0198550718, 0.1016667613, 0.2372337950, 0.4082826788,
  0.5917173212, 0.7627662050, 0.8983332387, 0.9801449282 }
local WEIGHTS = column.new { 0.0506142681, 0.1111905172, 0.1568533229, 0.1813418917,
  0.1813418917, 0.1568533229, 0.1111905172, 0.0506142681 }
local FRACTIONS = NODES ^ 2 -- of the last scale factor
local STEPS = 2 * NODES * WEIGHTS * (constants.LIGHT_SPEED / 100 / math.sqrt(3)) -- Mpc

---@param omega_b vela.Value
---@param omega_bc vela.Value
---@return vela.Expression terms of a cubic in their logarithms, which the fitted coefficients multiply
function recombination.terms(omega_b, omega_bc)
  local x, y = functions.log(omega_b / CENTRE.omega_b), functions.log(omega_bc / CENTRE.omega_bc)
  local xx, yy = x ^ 2, y ^ 2
  return vector.stack { 1, x, y, xx, x * y, yy, xx * x, xx * y, x * yy, yy * y }
end

---The redshifts are smoothest in the logarithm of the whole density, whose wide range needs a fourth power.
---@param omega_b vela.Value
---@param matter vela.Value all but the radiation at recombination, as Ω h² of matter
---@return vela.Expression terms
function recombination.epoch_terms(omega_b, matter)
  local cubic = recombination.terms(omega_b, matter + RADIATION_AS_MATTER)
  return vector.stack { cubic, cubic:at(3) * vector.slice(cubic, 9, 2) }
end

---@param name string
---@param terms vela.Expression
---@return vela.Expression
local function fitted(name, terms)
  return functions.exp(functions.sum(require("vela.cosmology.recombination_fit")[name] * terms))
end

---@param values table<string, vela.Value>
---@param omega_b vela.Value
---@param z vela.Expression
---@return vela.Expression horizon ∫ c_s da / (a² H) up to that redshift, in Mpc
local function sound_horizon(values, omega_b, z)
  local last = 1 / (1 + z)
  local a = last * FRACTIONS
  local inertia = 1 + 0.75 / background.PHOTONS * omega_b * a
  local matter = Expression.apply("max", background.as_matter(values, a), 0)
  -- The neutrino's mass hardly shows yet, so the radiation may be that of fixed scale factors.
  local rate_squared = background.early_radiation(FRACTIONS * RECOMBINING) + matter * a
  return last * functions.sum(STEPS / functions.sqrt(inertia * rate_squared))
end

---@alias vela.Hold fun(value: vela.Value, name: string, range: number[]): vela.Expression limits it, and clamps it

---@param values table<string, vela.Value>
---@param hold vela.Hold
---@return vela.Expression z_star
---@return vela.Expression r_star
---@return vela.Expression r_d
local function integrated(values, hold)
  local omega_b = hold(values.omega_b, "omega_b", RANGES.omega_b)
  local matter = hold(background.omega_bc(values), "omega_bc", RANGES.omega_bc)
  if values.Omega_k then
    matter = hold(background.as_matter(values, Expression.of(RECOMBINING)),
      "omega_bc with the dark energy at recombination", RANGES.omega_bc)
  end
  local terms = recombination.epoch_terms(omega_b, matter)
  local z_star, z_drag = fitted("z_star", terms), fitted("z_drag", terms)
  return z_star, sound_horizon(values, omega_b, z_star), sound_horizon(values, omega_b, z_drag)
end

---Saved models of the first edition fitted the horizons themselves, as if there were only matter and radiation.
---@param values table<string, vela.Value>
---@param hold vela.Hold
---@return vela.Expression z_star
---@return vela.Expression r_star
---@return vela.Expression r_d
local function first_edition(values, hold)
  local terms = recombination.terms(hold(values.omega_b, "omega_b", RANGES.omega_b),
    hold(background.omega_bc(values), "omega_bc", RANGES.first_omega_bc))
  return fitted("first_z_star", terms), fitted("first_r_star", terms), fitted("first_r_d", terms)
end

---@class (private) vela.Recombination
---@field densities table<string, vela.Value> ω_b and ω_bc
---@field limits vela.Limit[] within which it holds
---@field r_d vela.Expression in Mpc; like θ*, infinite outside those limits
---@field theta_star vela.Expression

---@param values table<string, vela.Value> a cosmology's, with `H0` and `omega_b`
---@param edition integer
---@return vela.Recombination
function recombination.of(values, edition)
  local bounds = {}
  local function hold(value, name, range)
    -- As an expression and not a bare parameter, a value may have a prior that reaches further.
    bounds[#bounds + 1] = limits.new(Expression.total { value }, "for r_d and theta_star, " .. name, range[1], range[2])
    return Expression.apply("min", Expression.apply("max", value, range[1]), range[2])
  end
  hold((values.w or values.w0 or -1) + (values.wa or 0), "w0 + wa", { -math.huge, 0 })
  local z_star, r_star, r_d = (edition == 1 and first_edition or integrated)(values, hold)
  local outside = -Expression.total(list.flatten(list.map(bounds, limits.barriers)))
  local ends, along = background.distances(values, "D_M", { BEFORE, AFTER }), (z_star - BEFORE) / (AFTER - BEFORE)
  local distance = (1 - along) * ends:at(1) + along * ends:at(2)
  local densities = { omega_b = values.omega_b, omega_bc = background.omega_bc(values) }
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
