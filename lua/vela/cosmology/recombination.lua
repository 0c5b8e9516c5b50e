-- The sound horizon and the redshift of last scattering, from a cubic in ln ω_b and ln ω_bc that is fitted to CAMB.
-- That is for a universe of matter and radiation. Dark energy and curvature add to the expansion rate, which leaves
-- sound less time to travel, and makes recombination earlier just as more dark matter would.

local Expression = require "vela.model.expression"
local background = require "vela.cosmology.background"
local column = require "vela.core.column"
local functions = require "vela.model.functions"
local limits = require "vela.model.limits"
local list = require "vela.base.list"
local vector = require "vela.model.vector"
local constants = require "vela.cosmology.constants"

local recombination = {}

local COEFFICIENTS = {}
for name, row in pairs(require "vela.cosmology.recombination_fit") do COEFFICIENTS[name] = Expression.of(row) end

local RANGES = { omega_b = { 0.018, 0.026 }, omega_bc = { 0.08, 0.22 } }
local CENTRE = { omega_b = 0.022, omega_bc = 0.14 }
-- D_M is straight to 3e-6 between these redshifts, which hold every z* of the range without early dark energy.
local BEFORE, AFTER = 1075, 1105
local CLEARANCE = 2.5 -- standard deviations
-- The redshifts are fitted for ω_bc from 0.04 to 7, so the rest may add this many times the matter.
local LEAST_SHARE, MOST_SHARE = -0.5, 30
local RECOMBINING = Expression.of(1 / 1090) -- the scale factor at which that share is taken

-- Gauss's rule on (0, 1). The integrals are in the root of the scale factor, where dark energy is smooth enough.
local NODES = column.new { 0.0198550718, 0.1016667613, 0.2372337950, 0.4082826788,
  0.5917173212, 0.7627662050, 0.8983332387, 0.9801449282 }
local WEIGHTS = column.new { 0.0506142681, 0.1111905172, 0.1568533229, 0.1813418917,
  0.1813418917, 0.1568533229, 0.1111905172, 0.0506142681 }
local FRACTIONS, STEPS = Expression.of(NODES ^ 2), Expression.of(2 * NODES * WEIGHTS)

---@param omega_b vela.Value
---@param omega_bc vela.Value
---@return vela.Expression terms of the cubic, which the fitted coefficients multiply
function recombination.terms(omega_b, omega_bc)
  local x, y = functions.log(omega_b / CENTRE.omega_b), functions.log(omega_bc / CENTRE.omega_bc)
  local xx, yy = x ^ 2, y ^ 2
  return vector.stack { 1, x, y, xx, x * y, yy, xx * x, xx * y, x * yy, yy * y }
end

---@param value vela.Value
---@param least number
---@param most number
---@return vela.Expression
local function clamped(value, least, most) return Expression.apply("min", Expression.apply("max", value, least), most) end

---@param name "z_star"|"r_star"|"r_d"|"wide_z_star"|"wide_z_drag"
---@param omega_b vela.Value
---@param omega_bc vela.Value
---@return vela.Expression
local function fitted(name, omega_b, omega_bc)
  return functions.exp(functions.sum(COEFFICIENTS[name] * recombination.terms(omega_b, omega_bc)))
end

---@param z vela.Expression
---@param omega_b vela.Value
---@param matter_at fun(a: vela.Expression): vela.Value the density of all but radiation, as Ω h² of matter
---@return vela.Expression horizon ∫ c_s da / (a² H) up to that redshift, but for a constant factor
local function sound_horizon(z, omega_b, matter_at)
  local last = 1 / (1 + z)
  local a = last * FRACTIONS
  local inertia = 1 + 0.75 / background.PHOTONS * omega_b * a
  local rate_squared = background.EARLY_RADIATION + matter_at(a) * a
  return last * functions.sum(STEPS / functions.sqrt(inertia * rate_squared))
end

---@param values table<string, vela.Value>
---@param held table<string, vela.Value> ω_b and ω_bc
---@param share vela.Expression what dark energy and curvature add to the matter at recombination
---@param epoch "wide_z_star"|"wide_z_drag"
---@return vela.Expression horizon the factor by which they change the sound horizon
---@return vela.Expression redshift and that for the epoch's redshift
local function early_factors(values, held, share, epoch)
  local omega_b, omega_bc = held.omega_b, held.omega_bc
  local z_plain, z = fitted(epoch, omega_b, omega_bc), fitted(epoch, omega_b, omega_bc * (1 + share))
  local plain = sound_horizon(z_plain, omega_b, function() return omega_bc end)
  local horizon = sound_horizon(z, omega_b, function(a)
    return Expression.apply("max", omega_bc + background.as_matter(values, a), 0)
  end)
  return horizon / plain, z / z_plain
end

---@class (private) vela.Recombination
---@field densities table<string, vela.Value> ω_b and ω_bc
---@field limits vela.Limit[] within which it holds
---@field r_d vela.Expression in Mpc; like θ*, infinite outside those limits
---@field theta_star vela.Expression

---@param values table<string, vela.Value> a cosmology's, with `H0` and `omega_b`
---@param edition integer the first leaves out dark energy and curvature before recombination
---@return vela.Recombination
function recombination.of(values, edition)
  local densities = { omega_b = values.omega_b, omega_bc = background.omega_bc(values) }
  local bounds, held = {}, {}
  -- As an expression and not a bare parameter, a value may have a prior that reaches further.
  local function limit(value, name, ...)
    bounds[#bounds + 1] = limits.new(Expression.total { value }, "for r_d and theta_star, " .. name, ...)
  end
  for _, name in ipairs(list.keys(densities)) do
    local least, most = table.unpack(RANGES[name])
    limit(densities[name], name, least, most)
    held[name] = clamped(densities[name], least, most)
  end
  limit((values.w or values.w0 or -1) + (values.wa or 0), "w0 + wa", -math.huge, 0)
  local function cubic(name) return fitted(name, held.omega_b, held.omega_bc) end
  local z_star, r_star, r_d = cubic "z_star", cubic "r_star", cubic "r_d"
  -- Flat ΛCDM has no Omega_k, and its dark energy is then 1e-9 of the matter.
  if edition > 1 and values.Omega_k then
    local share = background.as_matter(values, RECOMBINING) / held.omega_bc
    limit(share, "the ratio of dark energy to matter at recombination", LEAST_SHARE, MOST_SHARE)
    share = clamped(share, LEAST_SHARE, MOST_SHARE)
    local horizon, redshift = early_factors(values, held, share, "wide_z_star")
    z_star, r_star = z_star * redshift, r_star * horizon
    r_d = r_d * early_factors(values, held, share, "wide_z_drag")
  end
  local outside = -Expression.total(list.flatten(list.map(bounds, limits.barriers)))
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
