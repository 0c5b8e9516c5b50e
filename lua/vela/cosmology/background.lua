-- The expansion history, as expressions of a cosmology's values. Distances are in units of c / H0.

local Expression = require "vela.model.expression"
local column = require "vela.core.column"
local compile = require "vela.model.compile"
local custom = require "vela.cosmology.custom"
local distance = require "vela.core.distance"
local functions = require "vela.model.functions"
local list = require "vela.base.list"
local vector = require "vela.model.vector"
local constants = require "vela.cosmology.constants"

local background = {}

-- Densities today, as Ω h², for T_CMB = 2.7255 K and a neutrino of 0.06 eV.
local PHOTONS, NEUTRINO = 2.4729753e-5, 6.448666e-4
local CELLS_PER_E_FOLD, FEWEST_CELLS = 128, 7

background.PHOTONS = PHOTONS

---@param values table<string, vela.Value> with `H0`
---@return vela.Value omega_bc the density of baryons and cold dark matter, as Ω h²
function background.omega_bc(values) return values.Omega_m * (values.H0 / 100) ^ 2 - NEUTRINO end

---@param values table<string, vela.Value> with `H0`
---@param a vela.Expression scale factors before recombination
---@return vela.Value densities of matter, as Ω h², that would add as much to H² there as all but the radiation does
function background.as_matter(values, a)
  local matter, Omega_k = background.omega_bc(values), values.Omega_k
  if not Omega_k then return matter end -- flat ΛCDM, whose dark energy is then 1e-9 of it
  local h2, w0, wa = (values.H0 / 100) ^ 2, values.w or values.w0 or -1, values.wa or 0
  local growth = functions.exp(-3 * (w0 + wa) * functions.log(a) - 3 * wa * (1 - a))
  return matter + (1 - values.Omega_m - Omega_k) * h2 * growth + Omega_k * h2 * a
end

---@param values table<string, vela.Value>
---@param kind "D_M"|"D_H"
---@param z number[]|vela.Column
---@return vela.Expression distances infinite where there is no such universe
function background.distances(values, kind, z)
  if values.E then return custom.distances(values, kind, z) end
  if values.q0 then
    local q0, x = values.q0, Expression.of(z)
    local series = 1 + (1 - q0) * (x / 2) - (1 - q0 - 3 * q0 ^ 2 + values.j0) * (x ^ 2 / 6)
    return x / (1 + x) / Expression.apply("max", 1 / series, 0)
  end
  local over_h2 = values.omega_b and (100 / values.H0) ^ 2 or 0
  return Expression.node(distance.friedmann(kind, z), { values.Omega_m - NEUTRINO * over_h2, values.Omega_k or 0,
    values.w or values.w0 or -1, values.wa or 0, PHOTONS * over_h2 }, #z)
end

---@param a vela.Column scale factors before recombination
---@return vela.Column densities of photons and neutrinos there, as Ω h² a⁴
function background.early_radiation(a)
  local no_matter = { H0 = 100, Omega_m = NEUTRINO, omega_b = 0 }
  return (a ^ 2 / compile.column(background.distances(no_matter, "D_H", 1 / a - 1))) ^ 2
end

Expression.operations.from_grid = { internal = true, is_linear = true,
  length = function(_, detail) return detail.length end, node = function(detail) return detail.node end }

---This is zero at x = 0, and smooth but where a custom expansion has a break. So many redshifts take it from grids that
---are even between the breaks, and the nearest are as exact as any.
---@param values table<string, vela.Value>
---@param x vela.Column ln (1 + z)
---@return vela.Expression logarithms of D_M / x
local function log_distance_ratios(values, x)
  local ends, grid, firsts = custom.ends(values.E, x:max()), {}, { 1 }
  for k = 2, #ends do
    local cells = math.max(FEWEST_CELLS, math.ceil((ends[k] - ends[k - 1]) * CELLS_PER_E_FOLD))
    grid = list.join(grid, list.slice(list.even_edges(ends[k - 1], ends[k], cells), 2))
    firsts[k] = #grid + 1
  end
  local at = #x > #grid and column.new(grid) or x
  local z = compile.column(Expression.apply("expm1", at))
  local logs = functions.log(background.distances(values, "D_M", z) / Expression.of(at))
  if #x <= #grid then return logs end
  local heights, ratios = vector.stack { 0, logs }, nil
  for k = 1, #ends - 1 do
    local cells = firsts[k + 1] - firsts[k]
    local node = distance.interpolation((x - ends[k]) * (cells / (ends[k + 1] - ends[k])), cells + 1)
    local own = Expression.make("from_grid", { vector.slice(heights, firsts[k], cells + 1) },
      { node = node, length = #x })
    ratios = ratios and functions.ifelse(Expression.of(x):gt(ends[k]), own, ratios) or own
  end
  return ratios
end

---@param values table<string, vela.Value>
---@param z vela.Expression constant, and positive
---@param z_hel vela.Expression constant; the kinematic series has no use for it
---@return vela.Expression moduli at H0 = 1 km/s/Mpc
function background.moduli(values, z, z_hel)
  local x = Expression.apply("log1p", z)
  local fixed = 5 * functions.log10(constants.LIGHT_SPEED * (1 + (values.q0 and z or z_hel)) * x) + 25
  return fixed + constants.MAGNITUDES_PER_E_FOLD * log_distance_ratios(values, compile.column(x))
end

return background
